// Using a tool, a prompt or a resource: each is checked against the live list first.
import { RPC_CODES, ServerFailure } from '../../connector/failure.js';
import { type Fields, hasFields, type Result } from '../../connector/messages.js';
import type { Offer } from '../../offers/forms.js';
import type { Desk } from '../endpoint.js';
import { CallError, invalidParams, NotConnected, Refusal } from '../errors.js';
import { placeholderName } from '../lists.js';
import { type Exchange, isModern } from '../protocol/request.js';
import { type Owned, ownerOf, reachOf, withOwnLinks, withUri } from '../resources.js';
import type { Link } from '../upstream/upstream.js';
import { type Passing, relay } from './relay.js';

type Named = 'tools' | 'prompts';

const LEGACY_NOT_FOUND = -32002;

/** A client gets it as a JSON-RPC error. From the gateway's own tools it is a result, so that a model can read it. */
export class NoSuchOffer extends Refusal {
  constructor(kind: Named) {
    super(`There is no such ${kind.slice(0, -1)} now. It may be unapproved, or its server disabled or revoked.`);
  }
}

export function textIn(fields: Fields, name: string): string {
  const value = fields[name];
  if (typeof value !== 'string') throw invalidParams(`${name}: must be a text`);
  return value;
}

export async function pass({ confirm }: Desk, link: Link, exchange: Exchange, passing: Passing): Promise<Result> {
  await confirm?.(link, exchange, passing);
  return relay(link, exchange, passing);
}

export async function linkWith({ links, isTransparent }: Desk, kind: Named, shown: string): Promise<Link> {
  const candidates = links.filter(({ settings }) => isTransparent || shown.startsWith(`${settings.prefix}__`));
  // Several servers can match, as `a__b__c` does both `a` and `a__b`. The one that lists the name wins.
  for (const link of candidates.length > 1 ? candidates : [])
    if ((await link.glance(kind)).offers.has(shown) || shown === placeholderName(link)) return link;
  if (candidates[0]) return candidates[0];
  throw new NoSuchOffer(kind);
}

/** `find` picks from the admitted offers, by the names that the client knows. `vet` may refuse its pick. */
export function useOffer(
  desk: Desk,
  link: Link,
  exchange: Exchange,
  kind: Named,
  find: (offers: Map<string, Offer>) => string | undefined,
  vet?: (offer: Offer) => void,
): Promise<Result> {
  return desk.guard(link, exchange, async (use) => {
    const startedAt = performance.now();
    const { offers, withheld } = await link.fresh(kind, exchange.signal);
    const shown = find(offers) ?? '';
    const offer = offers.get(shown);
    use.name = (offer ?? withheld.find(({ name }) => [name, `${link.settings.prefix}__${name}`].includes(shown)))?.name;
    if (!offer) throw new NoSuchOffer(kind);
    vet?.(offer);
    const { params, method } = exchange;
    const named =
      method === 'completion/complete' ? { ref: { type: 'ref/prompt', name: offer.name } } : { name: offer.name };
    const result = await pass(desk, link, exchange, {
      params: { ...params, ...named },
      subject: offer.name,
      uses: [kind, shown],
      inputSchema: offer.inputSchema as Fields | undefined,
      spentMs: performance.now() - startedAt,
    }).catch((error) => withSignIn(link, error));
    if (method === 'tools/call' && !result.isError && result.resultType !== 'input_required')
      desk.onServed(link.serverId);
    return withOwnLinks(desk.links, link, result);
  });
}

/** Where the server lacks its credential, the person is offered a sign-in. */
async function withSignIn(link: Link, error: unknown): Promise<never> {
  throw (error instanceof NotConnected && (await link.settings.signIn?.(link))) || error;
}

export const requireConnected = (link: Link, signal?: AbortSignal): Promise<unknown> =>
  link.fresh('tools', signal).catch((error) => withSignIn(link, error));

function noSuchResource({ client }: Exchange, uri: string): CallError {
  const code = isModern(client) ? RPC_CODES.invalidParams : LEGACY_NOT_FOUND;
  return new CallError({ code, message: 'Resource not found', data: { uri } });
}

export async function useResource(
  desk: Desk,
  exchange: Exchange,
  asked: string,
  work: (owned: Owned) => Promise<Result>,
): Promise<Result> {
  const owned = await ownerOf(desk.links, asked);
  if (!owned) throw noSuchResource(exchange, asked);
  return desk.guard(owned.link, exchange, async () => {
    // If the templates cannot be listed, we cannot tell which URIs are withheld. Then only listed resources are read.
    await owned.link.fresh('resourceTemplates', exchange.signal).catch(async (error) => {
      const isBroken = error instanceof ServerFailure && ['invalid', 'down'].includes(error.kind);
      if (!isBroken || !(await owned.link.glance('resources')).offers.has(owned.uri)) throw error;
    });
    if (!(await reachOf(owned.link))(owned.uri)) throw noSuchResource(exchange, asked);
    return withUri(await work(owned), owned.uri, asked);
  });
}

export async function complete(desk: Desk, exchange: Exchange): Promise<Result> {
  const { params } = exchange;
  const ref = hasFields(params.ref) ? params.ref : {};
  // The gateway announces completions for all its servers, and not each of them has any.
  const orNone = (error: unknown): Result => {
    if (desk.isTransparent || !(error instanceof CallError) || error.fault.code !== RPC_CODES.methodNotFound)
      throw error;
    return { completion: { values: [] } };
  };
  if (ref.type === 'ref/prompt') {
    const name = textIn(ref, 'name');
    return useOffer(desk, await linkWith(desk, 'prompts', name), exchange, 'prompts', () => name).catch(orNone);
  }
  return useResource(desk, exchange, textIn(ref, 'uri'), ({ link, uri }) =>
    pass(desk, link, exchange, { params: { ...params, ref: { ...ref, uri } }, subject: 'The completion' }),
  ).catch(orNone);
}
