// Requests that stay open for a server's notices: a legacy client's GET, and a modern one's `subscriptions/listen`.
import type { Message } from '../../connector/messages.js';
import { Stopper } from '../../connector/stopper.js';
import { RegistryError } from '../../domain/errors.js';
import { Refusal } from '../errors.js';
import type { Audience, Exchange } from '../protocol/request.js';
import { route } from '../router.js';
import { whenAborted } from '../subscription.js';
import type { Link } from '../upstream/upstream.js';
import { ignore } from '../waiting.js';
import { deskFor, exchangeOf, linksOf } from './endpoint.js';
import type { Hub } from './gateway.js';
import { stop, type Visit } from './http-request.js';
import { Listener } from './watcher.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Holds the request open until its signal, within the limits on streams. */
export function asStream<T>(hub: Hub, visit: Visit, work: () => Promise<T>): Promise<T> {
  const { throttles, registry } = hub;
  const held = async (): Promise<T> => {
    if (registry.stopping.aborted)
      throw new RegistryError('unavailable', 'The replica is stopping', { retryAfterSeconds: 1 });
    let expiry: NodeJS.Timeout | undefined;
    visit.watchExpiry = () => {
      clearTimeout(expiry);
      const leftMs = Math.min(visit.expiresAt() - Date.now(), LONGEST_TIMER_MS);
      expiry = setTimeout(stop, leftMs, visit, new Refusal('The key or token has ended.')).unref();
    };
    visit.watchExpiry();
    registry.metrics.gatewayStreams.inc();
    return work().finally(() => {
      clearTimeout(expiry);
      visit.listener?.close();
      registry.metrics.gatewayStreams.dec();
    });
  };
  return throttles.callerStreams.within(visit.caller.id, () => throttles.streams.within('', held));
}

export async function attend(
  hub: Hub,
  visit: Visit,
  { client, signal }: Exchange,
  audience: Audience,
  links: Link[],
): Promise<{ ended: Promise<unknown> }> {
  visit.listener = new Listener(audience, () => linksOf(hub, visit, client));
  await visit.listener.open(links);
  // A revocation may have come before there was a listener to tell.
  await visit.listener.sync();
  return { ended: whenAborted(signal) };
}

/** A legacy client's stream for what servers say unasked. */
export async function streamSession(hub: Hub, visit: Visit): Promise<void> {
  const running = new Stopper();
  const exchange = exchangeOf(hub, { ...visit, headers: {} }, {}, running.signal);
  visit.running.set(undefined, running);
  visit.onClose(() => running.abort());
  const links = await linksOf(hub, visit, exchange.client);
  await asStream(hub, visit, async () => {
    const { ended } = await attend(hub, visit, exchange, exchange, links);
    visit.reply.stream();
    for (const uri of hub.sessions.peek(visit.session?.id ?? '')?.uris ?? [])
      applySessionNews(hub, visit, { method: 'resources/subscribe', params: { uri } }).catch(ignore);
    await ended;
  });
  visit.reply.stream();
  visit.reply.end();
}

/** Applies what a client has set in its session to the stream that it has open here. */
export async function applySessionNews(hub: Hub, visit: Visit, news: Message): Promise<unknown> {
  const exchange = exchangeOf(hub, { ...visit, headers: {} }, news, new AbortController().signal);
  return route(deskFor(hub, visit, exchange.client, await linksOf(hub, visit, exchange.client)), exchange);
}
