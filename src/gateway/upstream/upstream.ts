// One server as one caller has it: what the registry approved, what the server lists now, and the calls under way.
import type { Schemas } from '../../client/index.js';
import type { Connection } from '../../connector/connection.js';
import { RPC_CODES, RpcFailure, ServerFailure, timedOut } from '../../connector/failure.js';
import { LISTS, type ListKind, readList } from '../../connector/lists.js';
import type { Params, Result } from '../../connector/messages.js';
import type { Stopper } from '../../connector/stopper.js';
import { Mishap, NotConnected, Refusal } from '../errors.js';
import {
  type Ask,
  type Audience,
  type ClientTerms,
  isModern,
  narrowed,
  type Question,
  takesQuestion,
} from '../protocol/request.js';
import { withoutSecrets } from '../redact.js';
import { ignore, waitFor } from '../waiting.js';
import {
  type Admitted,
  type Admitting,
  admit,
  EMPTY_LIST,
  type LiveList,
  liveListOf,
  NOTHING_ADMITTED,
} from './approved-list.js';
import { Line, type Route } from './reconnector.js';
import { Refresher } from './refresher.js';

/** What the registry has approved of a server, for this caller. */
export type Approval = Pick<Schemas['Discovery'], 'serverId' | 'remotes' | 'packages'>;

export interface Limits {
  timeoutSeconds: number;
  longestCallSeconds: number;
  maxResultBytes: number;
}

export interface LinkSettings extends Admitting {
  /** Throws a Refusal where the server cannot be reached. */
  routeTo(approval: Approval): Route;
  limits: Limits;
  /** What the server may ask of the client. */
  allow: readonly Question[];
  /** Begins a sign-in, where a person can make one. It returns what to tell them. */
  signIn?(link: Link): Promise<NotConnected | undefined>;
  /** If it returns a promise, the client's list waits for that. */
  onListed?(link: Link, kind: ListKind, list: LiveList): unknown;
}

/** A request that a server is working on. */
export interface Call {
  /** The offer that it uses, by the name that the client knows. */
  uses?: [kind: ListKind, key: string];
  stop: Stopper;
  ask: Ask;
  log(params: Params): void;
}

interface List {
  refresher: Refresher;
  live: LiveList;
  view?: { live: LiveList; approval: Approval; admitted: Promise<Admitted> };
  /** The digest of what clients were last told. */
  announced?: string;
}

const PASSED_NOTICES = /^notifications\/(?:message|resources\/updated|elicitation\/complete|tasks\/status)$/;
export const KINDS = Object.keys(LISTS) as ListKind[];

export const defaultPrefixOf = (serverId: string): string =>
  serverId
    .slice(serverId.indexOf('/') + 1)
    .replace(/[^A-Za-z0-9]+/g, '_')
    .slice(0, 32);

export const changeNoticeOf = (kind: ListKind): string => `notifications/${LISTS[kind].feature}/list_changed`;

export const notOffered = (): RpcFailure =>
  new RpcFailure({ code: RPC_CODES.methodNotFound, message: 'The client does not take this request' });

export class Link {
  readonly line: Line;
  readonly calls = new Set<Call>();
  /** The subscribed URIs that the client knows under another name. */
  readonly aliases = new Map<unknown, string>();
  /** Set while the server lacks its credential. */
  notConnected: NotConnected | undefined;
  readonly #client: ClientTerms;
  readonly #audiences = new Set<Audience>();
  readonly #lists = new Map<ListKind, List>();
  #route: Route | undefined;

  constructor(
    public approval: Approval,
    client: ClientTerms,
    readonly settings: LinkSettings,
  ) {
    this.#client = narrowed(client, settings.allow);
    this.line = new Line(
      {
        name: 'lookout-gateway',
        capabilities: this.#client.capabilities,
        timeoutMs: this.timeoutMs,
        onNotice: (method, params) => this.hear(method, params),
        onRequest: (method, params, signal) => this.#ask(method, params, signal),
      },
      isModern(client) && Object.keys(this.#client.capabilities).length > 0,
    );
  }

  get serverId(): string {
    return this.approval.serverId;
  }

  get isBusy(): boolean {
    return this.calls.size > 0 || this.#audiences.size > 0;
  }

  get timeoutMs(): number {
    return this.settings.limits.timeoutSeconds * 1000;
  }

  get route(): Route {
    this.#route ??= this.settings.routeTo(this.approval);
    return this.#route;
  }

  /** Starts passing the server's change notices on to this client. */
  attach(audience: Audience): Promise<void> {
    this.#audiences.add(audience);
    return this.line.setListening(true);
  }

  detach(audience: Audience): void {
    this.#audiences.delete(audience);
    if (this.#audiences.size === 0) void this.line.setListening(false);
  }

  /** Applies new decisions to the lists last read, without waiting for the server. */
  async adopt(approval: Approval): Promise<void> {
    [this.approval, this.#route] = [approval, undefined];
    const sources = [...approval.remotes, ...(approval.packages ?? [])];
    if (this.line.url && !sources.some(({ url }) => url === this.line.url)) void this.line.drop();
    for (const { refresher } of this.#lists.values()) refresher.markStale();
    await Promise.all([...this.#lists.keys()].map((kind) => this.admitted(kind)));
    for (const { uses, stop } of this.calls)
      if (uses && !(await this.admitted(uses[0])).offers.has(uses[1]))
        stop.abort(new Mishap('Its approval ended during the call, which may still finish.'));
  }

  /** For when the credential has changed. A session belongs to the account that opened it. */
  reconnect(): void {
    for (const { stop } of this.calls) stop.abort(new Mishap('The account was changed during the call.'));
    void this.line.drop();
    for (const { refresher } of this.#lists.values()) refresher.markStale();
  }

  /** Reads the list again, since a server can change it without saying so. */
  async fresh(kind: ListKind, signal?: AbortSignal): Promise<Admitted> {
    const reading = this.#list(kind).refresher.fresh();
    const late = (): never => {
      throw timedOut(this.timeoutMs);
    };
    if (reading) await waitFor(reading, this.timeoutMs, late, signal);
    return this.admitted(kind);
  }

  /** As `fresh`, but a server that is slow or fails keeps its last list. */
  async glance(kind: ListKind): Promise<Admitted> {
    await this.#list(kind).refresher.glance();
    return this.admitted(kind);
  }

  /** What a client may see of the list last read, under the latest decisions. It asks the server nothing. */
  async admitted(kind: ListKind): Promise<Admitted> {
    const list = this.#list(kind);
    const isCurrent = (view: List['view']): boolean => view?.live === list.live && view.approval === this.approval;
    if (!isCurrent(list.view))
      list.view = { live: list.live, approval: this.approval, admitted: this.#admit(kind, list.live) };
    const view = list.view as NonNullable<List['view']>;
    const admitted = await view.admitted;
    if (!isCurrent(view)) return this.admitted(kind);
    const digest = admitted.digest + ((kind === 'tools' && this.notConnected?.message) || '');
    if (list.announced !== undefined && list.announced !== digest) this.#notify(changeNoticeOf(kind));
    list.announced = digest;
    return admitted;
  }

  /** A server may repeat its credential, as in "the token … has expired". */
  blank<T>(value: T): T {
    return withoutSecrets(value, this.#route?.secrets ?? []);
  }

  hear(method: string, params: Params): void {
    for (const [kind, { refresher }] of this.#lists) if (method === changeNoticeOf(kind)) refresher.markStale();
    if (method === 'notifications/message' && isModern(this.#client)) [...this.calls].at(-1)?.log(params);
    else if (PASSED_NOTICES.test(method))
      this.#notify(method, this.blank({ ...params, uri: this.aliases.get(params.uri) ?? params.uri }));
  }

  tellRootsChanged(): void {
    const { connection } = this.line;
    if (this.#client.capabilities.roots && connection && !connection.isModern)
      connection.peer.notify('notifications/roots/list_changed').catch(ignore);
  }

  /** Runs work on the connection. If the server refuses the credential, the error says so. */
  async use<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const { route } = this;
    let connection: Connection | undefined;
    try {
      connection = await this.line.open(route);
      return await work(connection);
    } catch (failure) {
      if (!(failure instanceof ServerFailure)) throw failure;
      const isSessionLost = connection?.sessionId && failure.answer?.status === 404;
      if (isSessionLost && connection === this.line.connection) void this.line.drop();
      throw failure.kind === 'unauthorised' ? await route.turnedAway(failure) : failure;
    }
  }

  close(options?: { keepsSession: boolean }): Promise<void> {
    for (const { stop } of this.calls) stop.abort(new Mishap('The server was switched off during the call.'));
    this.#audiences.clear();
    return this.line.close(options);
  }

  #notify(method: string, params?: Params): void {
    for (const audience of this.#audiences) audience.notify(method, params);
  }

  /** Over stdio and SSE a server's request does not say which call it belongs to. */
  async #ask(method: string, params: Params, signal: AbortSignal): Promise<Result> {
    const ask = [...this.calls].at(-1)?.ask ?? [...this.#audiences].at(-1)?.ask;
    if (!ask || !takesQuestion(this.#client, method)) throw notOffered();
    return ask(method, this.blank(params), signal);
  }

  #list(kind: ListKind): List {
    const list = this.#lists.get(kind) ?? { refresher: new Refresher(() => this.#read(kind)), live: EMPTY_LIST };
    this.#lists.set(kind, list);
    return list;
  }

  async #admit(kind: ListKind, { items }: LiveList): Promise<Admitted> {
    try {
      const subject = { serverId: this.serverId, source: this.route.source, isModern: isModern(this.#client) };
      return await admit(
        kind,
        kind === 'resources' || this.settings.unpinned ? this.blank(items) : items,
        subject,
        this.settings,
      );
    } catch (error) {
      if (error instanceof Refusal) return NOTHING_ADMITTED;
      throw error;
    }
  }

  /** An outage of the server leaves its last list in place. */
  async #read(kind: ListKind): Promise<void> {
    const list = this.#list(kind);
    try {
      list.live = liveListOf(await this.#readAnew(kind));
      if (kind === 'tools') this.notConnected = undefined;
      await this.settings.onListed?.(this, kind, list.live);
    } catch (error) {
      if (error instanceof NotConnected) list.live = EMPTY_LIST;
      if (error instanceof NotConnected && kind === 'tools') this.notConnected = error;
      throw error;
    } finally {
      if ((await list.view?.admitted.catch(ignore))?.isPartial) list.view = undefined;
      await this.admitted(kind);
    }
  }

  /** Tries twice: a restarted server reports a lost session in many ways, and listing is safe to repeat. */
  async #readAnew(kind: ListKind): Promise<unknown[]> {
    const before = this.line.connection;
    const read = (): Promise<unknown[]> => this.use((open) => readList(open, kind, { timeoutMs: this.timeoutMs }));
    try {
      return await read();
    } catch (failure) {
      if (!before || !(failure instanceof ServerFailure)) throw failure;
      // A process or a session may hold the person's work, so it is given up only on a sign that it is gone.
      const { kind: how, answer } = failure;
      const isOwnError = failure instanceof RpcFailure && !answer && !/session/i.test(failure.fault.message);
      const isLost = answer?.status === 400 || (kind === 'tools' && ['invalid', 'down'].includes(how) && !isOwnError);
      if (isLost && this.calls.size === 0 && before === this.line.connection) void this.line.drop();
      if (how !== 'ended' && (before === this.line.connection || !['invalid', 'down'].includes(how))) throw failure;
      return read();
    }
  }
}
