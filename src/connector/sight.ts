// Reads all that a server offers, and calls none of it. This is what the validator and `inspect` see.
import { z } from 'zod';
import type { Schemas } from '../generated/api.js';
import { type Connecting, speaksSse } from './connect.js';
import type { Connection, Identity } from './connection.js';
import { failureOfNetwork, RPC_CODES, RpcFailure, ServerFailure } from './failure.js';
import { type Listing, offersList, readList, requireModestShape } from './lists.js';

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

/** Every failure is a part of the result. */
export async function lookAtServer(
  connect: (connecting: Connecting) => Promise<Connection>,
  { name, ...listing }: Listing & { name: string },
): Promise<Sight> {
  const sight: Sight = { seen: {}, sent: [], unlisted: [] };
  const onRequest: Connecting['onRequest'] = async (method) => {
    if (method === 'roots/list') return { roots: [] };
    throw new RpcFailure({ code: RPC_CODES.invalidRequest, message: 'This client only reads lists' });
  };
  let connection: Connection | undefined;
  try {
    connection = await connect({ name, capabilities: EVERY_CAPABILITY, onRequest, ...listing });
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
