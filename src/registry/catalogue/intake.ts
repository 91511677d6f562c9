// Reads an entry that comes from outside, by import or from an upstream: unwraps it, repairs it, checks and scans it.
import { declaredBehind } from '../../domain/catalogue/content.js';
import { checkJsonSafety, checkSchema } from '../../domain/contract.js';
import { type Submission, SYNOPSIS_KEY } from '../../domain/document/check.js';
import { OFFICIAL_KEY } from '../../domain/document/declared.js';
import { fault } from '../../domain/document/issues.js';
import { isObject, type JsonObject } from '../../domain/document/json.js';
import { type Issue, invalid } from '../../domain/errors.js';
import type { Finding } from '../../domain/scan/scan.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { examine, findingsInStatusMessage, findingsInSubmission } from '../scan.js';

export interface IncomingEntry {
  submission: Submission;
  findings: Finding[];
  repairs: Schemas['Repair'][];
  /** What the registry that it comes from says of it. */
  official: Partial<Schemas['OfficialMeta']>;
}

export const objectAt = (parent: unknown, key: string): JsonObject | undefined =>
  isObject(parent) && isObject(parent[key]) ? parent[key] : undefined;

/** The server.json of an entry, which may be bare or stand beside its `_meta`. */
export const documentIn = (entry: unknown): unknown => objectAt(entry, 'server') ?? entry;

/** A tombstone has no date of publication, and its "Removed" is no text of the version. */
export function isTombstone(entry: unknown): boolean {
  const official = objectAt(objectAt(entry, '_meta'), OFFICIAL_KEY);
  return official?.status === 'deleted' && (official.publishedAt ?? official.published_at) === undefined;
}

/** The synopsis that another Lookout serves beside a document. */
export const servedSynopsisIn = (entry: unknown): JsonObject | undefined =>
  objectAt(entry, 'server') && objectAt(objectAt(entry, '_meta'), SYNOPSIS_KEY);

export function requireValid(issues: Issue[]): void {
  if (issues.length > 0) throw invalid(issues);
}

/** In UTC, with every digit of the fraction kept. */
const inUtc = (time: string | undefined): string | undefined =>
  time && `${new Date(time).toISOString().slice(0, 19)}${/\.\d+/.exec(time)?.[0] ?? ''}Z`;

function officialIn(entry: unknown): IncomingEntry['official'] {
  const block = objectAt(objectAt(entry, '_meta'), OFFICIAL_KEY) ?? {};
  const document = documentIn(entry);
  // The first forms kept the status in the document, and wrote the block in snake_case.
  const official = {
    status: block.status ?? (isObject(document) ? document.status : undefined) ?? 'active',
    statusMessage: block.statusMessage || undefined,
    statusChangedAt: block.statusChangedAt ?? undefined,
    publishedAt: block.publishedAt ?? block.published_at ?? undefined,
    updatedAt: block.updatedAt ?? block.updated_at ?? undefined,
    isLatest: false,
  } as Schemas['OfficialMeta'];
  const path = `_meta["${OFFICIAL_KEY}"]`;
  requireValid(checkSchema('OfficialMeta', official, path));
  for (const field of ['publishedAt', 'statusChangedAt', 'updatedAt'] as const)
    official[field] = inUtc(official[field]);
  // An offset can carry a time out of the years that RFC 3339 has.
  requireValid(checkSchema('OfficialMeta', official, path));
  return official;
}

/** Another Lookout serves the synopsis beside the document. What its publisher declared goes back into it. */
function withServedSynopsis(entry: unknown, categories: Schemas['Category'][], repairs: Schemas['Repair'][]): unknown {
  const server = objectAt(entry, 'server');
  const served = servedSynopsisIn(entry);
  if (!server || !served || checkSchema('Synopsis', served).length > 0) return documentIn(entry);
  const declared = declaredBehind(served as Schemas['Synopsis'], server.description);
  if (!declared) return server;
  // The other registry may have a category list of its own.
  const known = declared.capabilityCategories?.filter((category) =>
    categories.some(({ id }) => `${category}.`.startsWith(`${id}.`)),
  );
  if (known && known.length !== declared.capabilityCategories?.length) {
    declared.capabilityCategories = known;
    repairs.push({ path: 'capabilityCategories', message: 'dropped the categories that this registry does not have' });
  }
  return { ...server, _meta: { ...objectAt(server, '_meta'), [SYNOPSIS_KEY]: declared } };
}

/** Throws a RegistryError whose issues name each place that is wrong. */
export async function takeIn(registry: Registry, entry: unknown, mostBytes = Infinity): Promise<IncomingEntry> {
  const { categories } = registry.policy;
  requireValid(checkJsonSafety(documentIn(entry)));
  requireValid(checkJsonSafety({ _meta: objectAt(entry, '_meta') }));
  if (mostBytes < Infinity && Buffer.byteLength(JSON.stringify(documentIn(entry) ?? null)) > mostBytes)
    throw invalid([fault('too-large', '', `The document is over the limit of ${mostBytes / 2 ** 20} MiB`)]);
  const repairs: Schemas['Repair'][] = [];
  const examined = await examine(registry, withServedSynopsis(entry, categories, repairs), true);
  if (!examined.valid) throw invalid(examined.issues.filter(({ severity }) => severity === 'error'));
  const { submission } = examined.valid;

  const official = officialIn(entry);
  const message = official.statusMessage;
  if (
    message &&
    (message.length > 500 || (await findingsInStatusMessage(registry, submission.server.name, message)).length > 0)
  ) {
    official.statusMessage = undefined;
    repairs.push({
      path: 'statusMessage',
      message: 'dropped a message that is over 500 characters or did not pass the scan',
    });
  }
  return {
    submission,
    official,
    repairs: [...examined.repairs, ...repairs],
    findings: await findingsInSubmission(registry, examined.valid),
  };
}
