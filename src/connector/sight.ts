// Reads all that a server offers, and calls none of it. This is what the validator and `inspect` see.

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Schemas } from '../generated/api.js';
import { APP_MIME_TYPE, APPS, metaOf, TASKS, usesApps, wholeDefinitionOf, withMetaOf } from '../offers/extensions.js';
import { normalFormOf, OFFER_KINDS, type OfferKind } from '../offers/forms.js';
import { type Connecting, speaksSse } from './connect.js';
import type { Connection, Identity } from './connection.js';
import { failureOfNetwork, RPC_CODES, RpcFailure, ServerFailure } from './failure.js';
import { type Listing, offersList, readList, requireModestShape } from './lists.js';
import type { Fields } from './messages.js';

type Offer = Schemas['Offer'];

export interface Sight {
  seen: Schemas['Observation'];
  /** What the server calls itself. It is no part of an observation. */
  identity?: Identity;
  overSse?: boolean;
  /** The tools as they came, also where their list failed. */
  sent: unknown[];
  /** The announced lists that it failed to give. */
  unlisted: Schemas['OfferKind'][];
  /** What stopped it from showing the rest. */
  failure?: ServerFailure;
}

const OTHER_LIST_MS = 5000;
/** Some servers list a tool only to a client that can answer its questions, and a reviewer must see that tool too. */
const EVERY_CAPABILITY = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };
const EVERY_EXTENSION = { [APPS]: { mimeTypes: [APP_MIME_TYPE] }, [TASKS]: {} };

const anyObject = z.looseObject({}).optional();
const offerShape = z.looseObject({
  name: z.string(),
  title: z.string().optional(),
  description: z.string().optional(),
});
const toolShape = offerShape.extend({
  name: z.string().min(1),
  inputSchema: anyObject,
  outputSchema: anyObject,
  annotations: anyObject,
});

const inNameOrder = (offers: unknown[]): Offer[] =>
  (offers as Offer[]).toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));

function checkedTools(sent: unknown[]): Offer[] {
  if (sent.some((tool) => !toolShape.safeParse(tool).success))
    throw new ServerFailure('invalid', 'A tool definition is not valid');
  const tools = inNameOrder(sent);
  // If two tools share a name, clients differ on which one they use, so the list is refused.
  if (tools.some(({ name }, index) => name === tools[index + 1]?.name))
    throw new ServerFailure('invalid', 'The server lists two different tools under one name');
  return tools;
}

async function readOffers(connection: Connection, sight: Sight, listing: Listing): Promise<void> {
  const tools = await readList(connection, 'tools', listing, sight.sent).catch((failure) => {
    // A fault in what came is more telling than that the list went on.
    checkedTools(sight.sent);
    throw failure;
  });
  sight.seen.tools = checkedTools(tools);
  for (const kind of ['prompts', 'resourceTemplates'] as const) {
    if (!offersList(connection, kind)) continue;
    try {
      const offers = await readList(connection, kind, { ...listing, timeoutMs: OTHER_LIST_MS });
      sight.seen[kind] = inNameOrder(offers.filter((offer) => offerShape.safeParse(offer).success));
    } catch {
      listing.signal?.throwIfAborted();
      sight.unlisted.push(kind);
    }
  }
}

type Connect = (connecting: Connecting) => Promise<Connection>;
type Looking = Listing & { name: string };

async function lookAs(offered: Fields, connect: Connect, { name, ...listing }: Looking): Promise<Sight> {
  const sight: Sight = { seen: {}, sent: [], unlisted: [] };
  const onRequest: Connecting['onRequest'] = async (method) => {
    if (method === 'roots/list') return { roots: [] };
    throw new RpcFailure({ code: RPC_CODES.invalidRequest, message: 'This client only reads lists' });
  };
  let connection: Connection | undefined;
  try {
    connection = await connect({ name, capabilities: offered, onRequest, ...listing });
    const { supportedVersions, capabilities, instructions, identity } = connection.greeting;
    requireModestShape(capabilities);
    sight.seen = {
      supportedVersions: [...new Set(supportedVersions)].sort().reverse(),
      capabilities,
      ...(instructions && { instructions }),
    };
    Object.assign(sight, { identity, overSse: speaksSse(connection) });
    await readOffers(connection, sight, listing);
  } catch (error) {
    sight.failure = failureOfNetwork(listing.signal?.aborted ? listing.signal.reason : error);
  }
  await connection?.close();
  return sight;
}

/** One offer a name, which holds what clients are shown without extensions and with them. */
function joined(kind: OfferKind, plain: Offer[], extended: Offer[]): Offer[] {
  const keyOf = ({ name, uriTemplate }: Offer): string => JSON.stringify([name, uriTemplate]);
  const others = new Map(extended.map((offer) => [keyOf(offer), offer]));
  const known = new Set(plain.map(keyOf));
  const common = plain.map((offer) => {
    const other = others.get(keyOf(offer));
    if (!other) return offer;
    const isSame = isDeepStrictEqual(normalFormOf(kind, offer), normalFormOf(kind, other));
    if (!isSame) return { ...offer, withExtensions: wholeDefinitionOf(kind, other) };
    return metaOf(other) ? withMetaOf(offer, other._meta as Fields) : offer;
  });
  const added = extended.filter((offer) => !known.has(keyOf(offer)));
  return inNameOrder([...common, ...added.map((offer) => ({ ...offer, onlyWithExtensions: true }))]);
}

/** Every failure is a part of the result. A server that uses an extension is also looked at by a client without any. */
export async function lookAtServer(connect: Connect, looking: Looking): Promise<Sight> {
  const extended = await lookAs({ ...EVERY_CAPABILITY, extensions: EVERY_EXTENSION }, connect, looking);
  const { capabilities, tools = [] } = extended.seen;
  const announced = Object.keys(capabilities?.extensions ?? {});
  if (extended.failure || !(announced.some((id) => id in EVERY_EXTENSION) || tools.some(usesApps))) return extended;
  const plain = await lookAs(EVERY_CAPABILITY, connect, looking);
  // Some servers turn away a client that lacks their extension.
  if (plain.failure instanceof RpcFailure && plain.failure.fault.code === RPC_CODES.missingCapability) return extended;
  if (plain.failure) return plain;
  plain.unlisted = [...new Set([...plain.unlisted, ...extended.unlisted])];
  for (const kind of OFFER_KINDS) {
    const others = extended.seen[kind];
    if (plain.unlisted.includes(kind)) delete plain.seen[kind];
    else if (others) plain.seen[kind] = joined(kind, plain.seen[kind] ?? [], others);
  }
  return plain;
}
