// Checking a server's live tools against what the registry approved, and naming tools for a model.

import canonicalize from 'canonicalize';
import type { Schemas } from '../generated/api.js';
import { hidingMetaOf, isForModel, metaOf, normalMetaOf, usesApps, withMetaOf } from '../offers/extensions.js';

import {
  DIGEST_FIELDS,
  definitionOf as definitionOfKind,
  normalFormOf,
  type Offer,
  type OfferKind,
  shapeOf,
} from '../offers/forms.js';
import type { CallOptions } from './calls.js';
import type { Reader } from './reader.js';

type Tool = Schemas['Tool'];

/** What model providers accept as the name of a tool. */
const LONGEST_NAME = 64;
const MOST_SHAPES = 3000;
const UNFIT_FOR_NAMES = /[^\w-]/g;

async function sha256(text: string): Promise<string> {
  const bytes = new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text)));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** The fields that a digest covers. No other may reach a model, since nobody approved it. */
export const definitionOf = (tool: Tool): Tool => JSON.parse(JSON.stringify(definitionOfKind('tools', tool)));

const digestOf = async (value: unknown): Promise<string> => `sha256:${await sha256(canonicalize(value) ?? '')}`;

/** A tool's digest, as in the `toolDigests` of a discovery. */
export const toolDigest = async (tool: Tool): Promise<string> => digestOf(definitionOf(tool));

/** A definition that has no canonical form, such as one with half a surrogate pair, was never approved. */
async function digestsOf(kind: OfferKind, offers: Offer[], formOf: typeof shapeOf): Promise<string[]> {
  const digest = async (offer: Offer): Promise<string> => digestOf(formOf(kind, offer));
  return Promise.all(offers.map((offer) => digest(offer).catch(() => '')));
}

/** For each live offer, its definition if that is approved. */
async function matching(kind: OfferKind, live: Offer[], digests: string[]): Promise<(Offer | undefined)[]> {
  const approved = new Set(digests);
  const [exact, normal] = [await digestsOf(kind, live, definitionOfKind), await digestsOf(kind, live, normalFormOf)];
  return live.map((offer, index) =>
    approved.has(exact[index] ?? '') || approved.has(normal[index] ?? '') ? definitionOfKind(kind, offer) : undefined,
  );
}

const keyOf = ({ name, uriTemplate }: Offer): string => JSON.stringify([name, uriTemplate]);

/** Clients differ on which of two tools of one name they call, so a name that has an unapproved form is left out. */
function unambiguous(live: Offer[], approved: (Offer | undefined)[]): Offer[] {
  const doubtful = new Set(live.filter((_, index) => !approved[index]).map(({ name }) => name));
  const usable = approved.flatMap((offer) => (offer && !doubtful.has(offer.name) ? offer : []));
  return [...new Map(usable.map((offer) => [keyOf(offer), offer])).values()];
}

/** The tools that are as approved and meant for a model, cut down to the approved fields. `usableOffers` also keeps the reworded ones. */
export const approvedOnly = async (tools: Tool[], toolDigests: string[]): Promise<Tool[]> => {
  const approved = await matching('tools', tools, toolDigests);
  return unambiguous(
    tools,
    tools.map((tool, index) => (isForModel(tool) ? approved[index] : undefined)),
  );
};

export interface OfferCheck extends CallOptions {
  serverId: string;
  /** The remote or package of the discovery that `live` was listed from. */
  source: Schemas['DiscoveredSource'];
  live: Offer[];
  /** `tools` unless given. */
  kind?: OfferKind;
  /** For a host of MCP Apps: with the approved `_meta`, and with the tools that only an app may call. */
  withMeta?: boolean;
}

/** The live `_meta` if that is approved, and otherwise the approved one. A server may keep its app from a client. */
async function approvedMeta(
  live: Offer,
  approved: Schemas['OfferMeta'][],
): Promise<Record<string, unknown> | undefined> {
  const own = metaOf(live) && (await digestOf(normalMetaOf(live)).catch(() => ''));
  if (approved.some(({ digest }) => digest === own)) return metaOf(live);
  const _meta = approved.findLast(({ meta }) => meta)?.meta;
  // Until a review has seen a tool's app, the server's word is enough to keep it from the model.
  if (!usesApps({ _meta })) return metaOf({ _meta: { ..._meta, ...hidingMetaOf(live) } });
  if (usesApps(live)) return _meta;
  const others = Object.entries(_meta ?? {}).filter(([key]) => key.startsWith('anthropic/'));
  return metaOf({ _meta: { ...Object.fromEntries(others), ...hidingMetaOf({ _meta }) } });
}

/** Those that are as approved, and as they were approved those that differ only in wording or in `_meta`. */
export async function usableOffers(
  client: Pick<Reader, 'getApprovedWording'>,
  { withMeta, ...check }: OfferCheck,
): Promise<Offer[]> {
  const { source, live, kind = 'tools' } = check;
  const definitions = await usableDefinitions(client, check);
  if (!source.offerMeta && live.every(isForModel)) return definitions;
  const byShape = new Map<string, Schemas['OfferMeta'][]>();
  for (const one of source.offerMeta ?? [])
    byShape.set(one.shapeDigest, [...(byShape.get(one.shapeDigest) ?? []), one]);
  const shapes = await digestsOf(kind, definitions, shapeOf);
  const liveByKey = new Map(live.map((offer) => [keyOf(offer), offer]));
  const whole = await Promise.all(
    definitions.map(async (offer, index) => {
      const approved = byShape.get(shapes[index] ?? '') ?? [];
      return withMetaOf(offer, await approvedMeta(liveByKey.get(keyOf(offer)) ?? offer, approved));
    }),
  );
  return withMeta ? whole : whole.filter(isForModel).map((offer) => definitionOfKind(kind, offer));
}

async function usableDefinitions(
  client: Pick<Reader, 'getApprovedWording'>,
  { serverId, source, live, kind = 'tools', ...call }: OfferCheck,
): Promise<Offer[]> {
  const approved = await matching(kind, live, source[DIGEST_FIELDS[kind]] ?? []);
  const others = await withoutWithheld(
    live.filter((_, index) => !approved[index]),
    source,
    kind,
  );
  if (others.length === 0) return unambiguous(live, approved);
  const shapes = await digestsOf(kind, others, shapeOf);
  const request = { url: source.url, shapeDigests: [...new Set(shapes)].sort().slice(0, MOST_SHAPES) };
  const wording: Offer[] = (await client.getApprovedWording(serverId, request, call))[kind] ?? [];
  const byShape = new Map((await digestsOf(kind, wording, shapeOf)).map((shape, index) => [shape, wording[index]]));
  const reworded = new Map(others.map((offer, index) => [offer, byShape.get(shapes[index] ?? '')]));
  return unambiguous(
    live,
    live.map((offer, index) => approved[index] ?? reworded.get(offer)),
  );
}

/** Leaves out what is blocked, or limited to other groups, and checks nothing else. */
export async function withoutWithheld(
  live: Offer[],
  source: Schemas['DiscoveredSource'],
  kind: OfferKind = 'tools',
): Promise<Offer[]> {
  const withheld = new Set(source.withheldNameDigests);
  if (withheld.size === 0) return live;
  const digests = await Promise.all(live.map(({ name }) => digestOf([kind, name]).catch(() => '')));
  return live.filter((_, index) => !withheld.has(digests[index] ?? ''));
}

/** A name that models accept. Where the text had to change, a hash of it keeps the name apart from all others. */
export async function toolName(text: string, longest = LONGEST_NAME): Promise<string> {
  const fit = text.replace(UNFIT_FOR_NAMES, '_');
  if (fit === text && text.length <= longest) return text;
  return `${fit.slice(0, longest - 9)}_${(await sha256(text)).slice(0, 8)}`;
}
