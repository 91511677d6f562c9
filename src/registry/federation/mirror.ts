// Stores a page of an upstream's entries, and a reviewer's synopsis for one of its names.

import { z } from 'zod';
import { namesMirroredFrom } from '../../db/oversight.js';
import { loadNeighbours, loadSubmission } from '../../db/records.js';
import { strikeOff } from '../../db/unlisted-versions.js';
import { type Caller, requireWriter } from '../../domain/access/caller.js';
import { selects } from '../../domain/catalogue/collection.js';
import { type Declared, outlineOf } from '../../domain/catalogue/content.js';
import { applyCopy, applyRemoval, type Copy, type Outcome } from '../../domain/catalogue/mirroring.js';
import { note, requireStored } from '../../domain/catalogue/record.js';
import { SYNOPSIS_KEY } from '../../domain/document/check.js';
import { OFFICIAL_KEY } from '../../domain/document/declared.js';
import { fault } from '../../domain/document/issues.js';
import { quote } from '../../domain/document/json.js';
import { invalid, RegistryError, rootMessageOf } from '../../domain/errors.js';
import { inHalves, isFaultOfData, putAside, type SetAside, takeBack } from '../../domain/set-aside.js';
import { storable } from '../../domain/text.js';
import { replaceContent } from '../../domain/trust/publishing.js';
import type { Schemas } from '../../generated/api.js';
import type { Lookup, Upstream } from '../../outbound/upstream.js';
import { documentIn, isTombstone, objectAt, servedSynopsisIn, takeIn } from '../catalogue/intake.js';
import type { Registry } from '../registry.js';
import { approveByRule } from '../review/approval-rules.js';
import { examine, findingsInSubmission } from '../scan.js';
import { partsOf, yieldToRequests } from '../workload.js';
import { changeName, changeNames } from '../write.js';

const PROBLEMS_KEPT = 20;

const identity = z.object({ name: z.string().regex(/^[\w./-]{3,200}$/), version: z.string() });

type Report = Schemas['SyncReport'];
type Key = z.infer<typeof identity>;
type Item = Key & { copy?: Omit<Copy, 'neighbours'> };

const labelOf = (item: Item | undefined): string => (item ? `${item.name} ${quote(item.version)}` : 'An entry');

const isDeleted = (entry: unknown): boolean => objectAt(objectAt(entry, '_meta'), OFFICIAL_KEY)?.status === 'deleted';

/** As much as can be told of which version an entry is, however invalid the rest of it. */
const listing = identity.extend({ version: z.string().transform(storable).optional().catch(undefined) });

/** An item without a copy is a removal. */
async function read(registry: Registry, entry: unknown, item: Item, chosen: boolean): Promise<Item | undefined> {
  const deleted = isDeleted(entry);
  if (!chosen || isTombstone(entry)) return deleted ? item : undefined;
  try {
    const incoming = await takeIn(registry, entry);
    const { remotes, packages } = incoming.submission.server;
    const isStub = servedSynopsisIn(entry)?.detailsRestricted === true && !remotes && !packages;
    return { ...item, copy: { ...incoming, isStub } };
  } catch (error) {
    if (deleted && error instanceof RegistryError) return item;
    throw error;
  }
}

/** One transaction. A rule's refusal comes before any change to the record, so it need not undo the others. */
function store(registry: Registry, upstream: Upstream, items: Item[]): Promise<Map<Item, Outcome | RegistryError>> {
  return changeNames(
    registry,
    items.map(({ name }) => name),
    async (recordOf, tx) => {
      const neighbours = await loadNeighbours(
        tx,
        [...new Set(items.map(({ name }) => recordOf(name)))],
        items.flatMap(({ copy }) => copy?.submission ?? []),
      );
      const outcomes = new Map<Item, Outcome | RegistryError>();
      for (const item of items) {
        const [record, { name, version, copy }] = [recordOf(item.name), item];
        try {
          const outcome = copy
            ? await applyCopy(record, { ...copy, neighbours }, upstream, (stored) => loadSubmission(tx, name, stored))
            : applyRemoval(record, version, upstream);
          await approveByRule(tx, registry, record, version);
          outcomes.set(item, outcome);
        } catch (error) {
          if (!(error instanceof RegistryError) || error.code === 'unavailable') throw error;
          outcomes.set(item, error);
        }
      }
      return outcomes;
    },
  );
}

/** Adds what it has committed to `report`, and what it refused to `aside` as well. */
export async function mirrorPage(
  registry: Registry,
  upstream: Upstream,
  entries: unknown[],
  report: Report,
  aside: SetAside,
): Promise<void> {
  function refuse(item: Item | undefined, error: unknown): void {
    if (!isFaultOfData(error)) throw error;
    putAside(aside, labelOf(item), error);
    report.refused += 1;
    if (report.problems.length < PROBLEMS_KEPT)
      report.problems.push(storable(`${labelOf(item)}: ${rootMessageOf(error)}`));
  }
  const identified = entries.map((entry) => ({ entry, item: identity.safeParse(documentIn(entry)).data }));
  // A name that the patterns no longer choose gets nothing new, but its removals still follow.
  const known = await namesMirroredFrom(
    registry.database.db,
    upstream.name,
    identified.flatMap(({ item }) => item?.name ?? []),
  );
  const items: Item[] = [];
  for (const { entry, item } of identified) {
    try {
      if (!item) throw new RegistryError('invalid', 'it has no valid name and version');
      const chosen = selects(upstream, item.name);
      const ready = chosen || known.includes(item.name) ? await read(registry, entry, item, chosen) : undefined;
      if (ready) items.push(ready);
    } catch (error) {
      refuse(item, error);
    }
    await yieldToRequests();
  }
  async function storeAndCount(part: Item[]): Promise<void> {
    for (const [item, outcome] of await store(registry, upstream, part)) {
      if (outcome instanceof RegistryError) refuse(item, outcome);
      else {
        report[outcome] += 1;
        takeBack(aside, [labelOf(item)]);
      }
    }
  }
  for (const { names } of await partsOf(registry.database.db, [...new Set(items.map(({ name }) => name))])) {
    await inHalves(
      items.filter(({ name }) => names.includes(name)),
      storeAndCount,
      refuse,
    );
  }
  const listed = entries.flatMap((entry) => listing.safeParse(documentIn(entry)).data ?? []);
  await strikeOff(registry.database.db, upstream.name, listed);
}

/** Throws where the upstream's answer for this version alone says neither that it is there nor that it is not. */
export function hasVanished(key: Key, lookup: Lookup): boolean {
  if (lookup.isAbsent) return true;
  const shown = identity.safeParse(documentIn(lookup.entry)).data;
  if (shown?.name !== key.name || shown.version !== key.version) throw new Error('Its answer is not that version');
  return isDeleted(lookup.entry);
}

/** Takes the versions that a full read did not meet, and removes those that have vanished. */
export async function settleUnlisted(
  registry: Registry,
  upstream: Upstream,
  versions: (Key & { isGone: boolean })[],
  report: Report,
): Promise<void> {
  const gone = versions.filter(({ isGone }) => isGone);
  for (const { names } of await partsOf(registry.database.db, [...new Set(gone.map(({ name }) => name))])) {
    const outcomes = await changeNames(registry, names, (recordOf) =>
      gone
        .filter(({ name }) => names.includes(name))
        .map(({ name, version }) => applyRemoval(recordOf(name), version, upstream, 'Its upstream no longer lists it')),
    );
    report.removed = (report.removed ?? 0) + outcomes.filter((outcome) => outcome === 'updated').length;
  }
  await strikeOff(registry.database.db, upstream.name, versions);
}

async function checkAttached(registry: Registry, synopsis: Declared): Promise<Declared> {
  const carrier = {
    name: 'internal.lookout/attached',
    description: 'A synopsis',
    version: '1.0.0',
    _meta: { [SYNOPSIS_KEY]: synopsis },
  };
  const { issues, valid } = await examine(registry, carrier);
  if (!valid) throw invalid(issues.map((issue) => ({ ...issue, path: issue.path.replace(/^_meta\[.*?\]\.?/, '') })));
  // It is served at once, with nobody else to review it.
  const findings = await findingsInSubmission(registry, valid);
  if (findings.length > 0)
    throw invalid(findings.map(({ rule, path }) => fault(rule, path, `the scan reports ${rule}`)));
  return valid.submission.declared ?? {};
}

export async function attachSynopsis(
  registry: Registry,
  caller: Caller,
  name: string,
  synopsis: Declared,
): Promise<Declared> {
  requireWriter(caller, 'reviewer');
  const declared = await checkAttached(registry, synopsis);
  await changeName(registry, name, async (record, tx) => {
    const { state, versions } = record;
    requireStored(record);
    if (state.upstream === null)
      throw new RegistryError('conflict', 'This name is not mirrored: its publisher declares its synopsis');
    note(record, { type: 'synopsis', actor: caller, before: state.attached, after: declared });
    state.attached = declared;
    for (const version of versions) {
      replaceContent(version, { ...(await loadSubmission(tx, name, version)), declared });
      if (!version.revision) continue;
      const submission = { ...version.revision.submission, declared };
      version.revision = { ...version.revision, submission, outline: outlineOf(submission) };
    }
  });
  return declared;
}
