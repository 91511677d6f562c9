// One of the hosted gateway's three endpoints, as one request has it.
import { enabledBy, type NamesKey } from '../../db/enabled.js';
import type { Collection } from '../../domain/catalogue/collection.js';
import { expectedIn } from '../../domain/errors.js';
import { approvalFor, callableIn, standingOf } from '../../registry/gateway/approval.js';
import type {
  CallLimits,
  CallRecord,
  Directory,
  Endpoint,
  RuleServices,
  RunningCall,
  Server,
  Tasks,
  UriStore,
} from '../endpoint.js';
import type { Mailbox } from '../protocol/mailbox.js';
import type { ClientRequest } from '../protocol/request.js';
import { ignore } from '../waiting.js';
import { directoryOf } from './directory.js';
import type { Names } from './given-names.js';
import type { HttpRequest } from './http-request.js';
import { beginRecord } from './record.js';
import { ruleServicesOf } from './rules.js';
import { asWithdrawal, type Client, HostedServer } from './server.js';
import type { GatewayState } from './state.js';
import { tasksOf } from './tasks.js';
import { callerKey, type Opener, termsKey } from './upstream-pool.js';

export const sessionKey = (sessionId: string): string => `session ${sessionId}`;

export class HostedEndpoint implements Endpoint, Client {
  readonly only?: Server;
  readonly opener: Opener;
  /** What the caller had enabled when this endpoint last read that. */
  enabled: Set<string> | undefined;
  readonly #namesKey: NamesKey;
  #counting: Promise<void> | undefined;
  #rules: RuleServices | undefined;

  constructor(
    readonly gateway: GatewayState,
    readonly http: HttpRequest,
    { codec, terms }: Pick<ClientRequest, 'codec' | 'terms'>,
    logLevel?: string,
  ) {
    const { caller, session, address } = http;
    const clientKey = session
      ? sessionKey(session.id)
      : `${address.path} ${termsKey({ codec, terms })} ${callerKey(caller)}`;
    this.opener = { userId: caller.id, clientKey, codec, terms, session: session?.server, logLevel };
    this.only = address.server === undefined ? undefined : new HostedServer(this, address.server);
    this.#namesKey = { userId: caller.id, collection: address.collection ?? '' };
  }

  get directory(): Directory | undefined {
    return this.only || this.http.address.collection !== undefined ? undefined : directoryOf(this);
  }

  get mailbox(): Mailbox {
    return this.gateway.bus.mailboxOf(this.http.caller.id);
  }

  get tasks(): Tasks {
    return tasksOf(this);
  }

  get rules(): RuleServices {
    this.#rules ??= ruleServicesOf(this.gateway, this.http);
    return this.#rules;
  }

  get uris(): UriStore {
    const store = this.gateway.names.urisOf(this.#namesKey);
    return { ...store, read: (isFresh) => (isFresh ? this.count().then(() => store.read(true)) : store.read()) };
  }

  get limits(): CallLimits {
    return this.gateway.limiters.forCaller(this.http.caller.id, () => this.count());
  }

  /**
   * Counts the request towards its caller's rate, once. A name or a URI that is not known here is counted before it is
   * looked for, since it may never become a call.
   */
  count(): Promise<void> {
    this.#counting ??= this.gateway.limiters.callers.count(this.http.caller.id);
    return this.#counting;
  }

  /** Throws the registry's refusal if the caller may not use the endpoint at all. */
  async requireAccess(): Promise<void> {
    if (this.only) await approvalFor(this.gateway.registry, this.http.caller, this.only.id);
    else if (this.http.address.collection !== undefined) await this.#members(new Set());
  }

  async includes(serverId: string): Promise<boolean> {
    return this.only ? this.only.id === serverId : (await this.#members(new Set([serverId]))).length > 0;
  }

  async toolsOf(serverId: string): Promise<string[] | undefined> {
    return (await this.#collection())?.tools?.[serverId];
  }

  async servers(among?: ReadonlySet<string>): Promise<Server[]> {
    if (this.only) return [this.only];
    if (!among) this.enabled = undefined;
    const { registry, names } = this.gateway;
    const members = await this.#members(among);
    const standings = await Promise.all(members.map((name) => standingOf(registry, this.http.caller, name)));
    const usable = members.filter((_, index) => standings[index]?.approval);
    const { prefixes } = await names.withPrefixes(this.#namesKey, usable, (await this.#collection())?.prefixes);
    return usable.map((name) => new HostedServer(this, name, prefixes.get(name)));
  }

  async server(serverId: string): Promise<Server> {
    const { names } = this.gateway;
    const prefixIn = async (isFresh: boolean): Promise<string | undefined> =>
      (await names.read(this.#namesKey, isFresh)).prefixes.get(serverId);
    return new HostedServer(this, serverId, (await prefixIn(false)) ?? (await prefixIn(true)));
  }

  async serversWithPrefix(fits: (prefix: string) => boolean): Promise<Server[]> {
    const { names } = this.gateway;
    const fitting = ({ prefixes }: Names): Server[] =>
      [...prefixes].flatMap(([name, prefix]) => (fits(prefix) ? new HostedServer(this, name, prefix) : []));
    const known = fitting(await names.read(this.#namesKey));
    if (known.length > 0) return known;
    await this.count();
    // A program may call a tool without having listed any.
    await this.servers();
    return fitting(await names.read(this.#namesKey, true));
  }

  async setLogLevel(logLevel: string): Promise<void> {
    const { gateway, http, opener, only } = this;
    if (http.session) await gateway.sessions.change(http.session, { logLevel });
    // The server's session may have been opened by another replica.
    await only
      ?.approval()
      .then(() => only.upstream('call').reconnector.open())
      .catch(ignore);
    await gateway.upstreams.setLogLevel(opener.userId, opener.clientKey, logLevel);
    if (http.session)
      await gateway.bus.announce(opener.userId, { type: 'session', sessionId: http.session.id, change: { logLevel } });
  }

  beginRecord(...call: Parameters<Endpoint['beginRecord']>): CallRecord {
    return beginRecord(this.gateway.registry, this.http, ...call);
  }

  track(call: RunningCall): () => void {
    return this.gateway.calls.add(this.http.caller.id, call);
  }

  /** Ask for the members first, which refuses a collection that is gone. */
  async #collection(): Promise<Collection | undefined> {
    const id = this.http.address.collection;
    return id === undefined ? undefined : (await this.gateway.parts.cache.collection(id)).collection;
  }

  async #members(among?: ReadonlySet<string>): Promise<string[]> {
    const { registry } = this.gateway;
    const { caller, address } = this.http;
    if (address.collection !== undefined)
      return callableIn(registry, caller, address.collection, among).catch((error) => {
        const refusal = expectedIn(error);
        throw refusal?.code === 'not_found' ? asWithdrawal(refusal, 'not_enabled') : error;
      });
    const enabled = this.enabled ?? new Set(await enabledBy(registry.database.db, caller.id));
    this.enabled = enabled;
    return [...(among ?? enabled)].filter((name) => enabled.has(name));
  }
}
