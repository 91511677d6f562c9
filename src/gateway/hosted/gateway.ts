// What all requests at one replica's gateway share, and how it is kept in step with the registry and the other replicas.
import type { Message } from '../../connector/messages.js';
import { eventHeadsAfter } from '../../db/events.js';
import { isWithdrawal } from '../../registry/gateway/approval.js';
import { type GatewayParts, gatewayOf } from '../../registry/gateway/parts.js';
import type { Registry } from '../../registry/registry.js';
import { type Task, taskStore } from '../call/steps/track-tasks.js';
import { Refusal } from '../errors.js';
import { type Found, RecentGoals } from '../recent-goals.js';
import { ignore } from '../waiting.js';
import { stop, type Visit } from './http-request.js';
import { PostOffice } from './replica-bus.js';
import { Sessions } from './sessions.js';
import { applySessionNews } from './streams.js';
import { Throttle } from './throttle.js';
import { Links } from './upstream-pool.js';

const EVENTS_A_ROUND = 1000;
const MOST_STREAMS = 20_000;

export class Hub {
  readonly parts: GatewayParts;
  readonly links: Links;
  readonly sessions: Sessions;
  readonly post: PostOffice;
  readonly goals = new RecentGoals();
  readonly tasks = taskStore();
  readonly visits = new Set<Visit>();
  readonly throttles: Record<'caller' | 'server' | 'callerStreams' | 'streams', Throttle>;
  #seq: number;

  constructor(
    readonly registry: Registry,
    readonly version: string,
  ) {
    this.parts = gatewayOf(registry);
    const { limits, sealer } = this.parts;
    this.links = new Links(registry);
    this.sessions = new Sessions(sealer);
    this.post = new PostOffice(registry, (userId, news) => this.hear(userId, news));
    this.throttles = {
      caller: new Throttle('calls', limits.callerCallsAtOnce, limits.callerCallsAMinute),
      server: new Throttle('calls to this server', limits.serverCallsAtOnce, limits.serverCallsAMinute),
      callerStreams: new Throttle('open streams', limits.callerStreams),
      streams: new Throttle('open streams on this replica', MOST_STREAMS),
    };
    this.#seq = registry.head.seq;
  }

  /** Applies a change by a caller, such as a new log level, on this replica and then on the others. */
  async spread(userId: string, news: Message): Promise<void> {
    this.hear(userId, news);
    // Messages to other replicas are stored for some seconds. `found` holds a search goal, so it is sent only if the
    // policy allows keeping goals.
    if (news.method !== 'found' || this.registry.policy.search.keepsGoals) await this.post.announce(userId, news);
  }

  /** `news.id` is the session that it is about. */
  hear(userId: string, news: Message): void {
    const { id, method, params = {} } = news;
    if (method === 'found') this.goals.note(userId, params.found as Found);
    if (method === 'task') this.tasks.set(JSON.stringify([userId, params.taskId]), params.task as Task);
    const visits = [...this.visits].filter(({ caller }) => caller.id === userId);
    if (method === 'switched') for (const visit of visits) void this.#sync(visit).catch(ignore);
    const own = visits.filter(({ session }) => session?.id === (id ?? undefined));
    if (method === 'notifications/cancelled') for (const { running } of own) running.get(params.requestId)?.abort();
    if (typeof id !== 'string' || method === 'notifications/cancelled') return;
    const [state, links] = [this.sessions.stateOf(id), this.links.where(({ session }) => session?.id === id)];
    if (method === 'ended') {
      state.isEnded = true;
      for (const visit of own) stop(visit, new Refusal('The session has ended.'));
      void this.links.end(links, { endsSession: true });
    }
    if (method === 'notifications/roots/list_changed') for (const link of links) link.tellRootsChanged();
    if (method === 'logging/setLevel') state.logLevel = String(params.level);
    if (method === 'logging/setLevel') for (const { line } of links) void line.setLogLevel(String(params.level));
    if (method === 'resources/subscribe' || method === 'resources/unsubscribe') {
      state.uris[method === 'resources/subscribe' ? 'add' : 'delete'](String(params.uri));
      for (const visit of own) if (visit.listener) applySessionNews(this, visit, news).catch(ignore);
    }
  }

  /** Waits for the event log to move, and then ends or changes whatever the new events concern. */
  async followLog(waitMs: number): Promise<void> {
    const { head, database, stopping } = this.registry;
    await head.movedFrom(this.#seq, waitMs, stopping);
    const target = head.seq;
    if (target === this.#seq || stopping.aborted) return;
    const events = await eventHeadsAfter(database.db, this.#seq, EVENTS_A_ROUND);
    const isEverything = events.length === EVENTS_A_ROUND || target < this.#seq;
    const [names, userIds] = [new Set(events.map(({ name }) => name)), new Set(events.map(({ userId }) => userId))];
    const has = (pattern: RegExp): boolean => isEverything || events.some(({ type }) => pattern.test(type));
    const [ofKeys, ofCollections] = [has(/^key_(?:deleted|rotated)$/), has(/^collection$/)];
    const links = this.links.where(({ caller }, name) => isEverything || names.has(name) || userIds.has(caller.id));
    // A server may have just become available, so each listening client that is not tied to one server is refreshed.
    const isConcerned = ({ endpoint: { server } }: Visit): boolean =>
      server === undefined ? ofCollections || events.some(({ name }) => name) : isEverything || names.has(server);
    await Promise.all([
      ...links.map((link) => this.links.confirm(link).catch((error) => isWithdrawal(error) || Promise.reject(error))),
      ofKeys && this.links.endUnidentified(),
      ...[...this.visits].map(async (visit) => {
        if (ofKeys) await this.#identify(visit);
        if (isConcerned(visit)) await this.#sync(visit);
      }),
    ]);
    this.#seq = isEverything ? target : Math.max(target, events.at(-1)?.seq ?? 0);
  }

  tidy(): void {
    this.links.closeIdle();
    for (const { reply } of this.visits) reply.keepAlive();
  }

  /** Calls under way may finish. */
  endStreams(): void {
    for (const visit of this.visits) if (visit.listener) stop(visit, new Refusal('The replica is stopping.'));
  }

  async close(): Promise<void> {
    await this.links.end(this.links.where(() => true));
    await this.parts.close();
  }

  async #identify(visit: Visit): Promise<void> {
    await visit.identify().then(visit.watchExpiry, (error) => {
      if (!isWithdrawal(error)) throw error;
      stop(visit, new Refusal('The key or token has ended.'));
    });
  }

  async #sync(visit: Visit): Promise<void> {
    await visit.listener?.sync().catch((error) => {
      stop(visit, new Refusal('The server is no longer available.'));
      if (!isWithdrawal(error)) throw error;
    });
  }
}
