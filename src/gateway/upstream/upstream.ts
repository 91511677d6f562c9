// One connection to a server, with what the server lists on it and the calls under way. It knows nothing of approvals.

import { LRUCache } from 'lru-cache';
import type { Connecting } from '../../connector/connect.js';
import type { Connection } from '../../connector/connection.js';
import { RpcFailure, ServerFailure, timedOut } from '../../connector/failure.js';
import { LISTS, type ListKind, readList } from '../../connector/lists.js';
import { type Fields, hasFields, type Params, RELATED_TASK, type Result } from '../../connector/messages.js';
import { GatewayError, NotConnected } from '../errors.js';
import {
  type Ask,
  type ClientTerms,
  type Codec,
  notOffered,
  takesQuestion,
  takesQuestions,
} from '../protocol/request.js';
import { redact } from '../redact.js';
import { waitFor } from '../waiting.js';
import { EMPTY_LIST, type LiveList, liveListOf } from './live-list.js';
import { Reconnector, type Route } from './reconnector.js';
import { Refresher } from './refresher.js';

export interface Limits {
  timeoutSeconds: number;
  longestCallSeconds: number;
  maxResultBytes: number;
}

export interface UpstreamSettings {
  serverId: string;
  codec: Codec;
  /** With the capabilities that this server may use. */
  terms: ClientTerms;
  limits: Limits;
  /** What the server has been given and must not repeat to a client. */
  secrets: Set<string>;
  /** It serves the lists of many callers, so nothing else that the server says on it is for any of them. */
  isShared?: boolean;
  /** If it returns a promise, the client's list waits for that. */
  onListed?(kind: ListKind, list: LiveList): unknown;
  /** Throws where there is no room for another subscription. */
  requireRoom?(): void;
}

/** A request that the server is working on. */
export interface PendingCall {
  abort(reason: Error): void;
  ask: Ask;
  log(params: Params): void;
}

/** A client that listens outside its requests. */
export interface Observer {
  ask?: Ask;
  onNotice(upstream: Upstream, method: string, params: Params): void;
  /** Without `before`, the server has begun or ceased to ask for a credential. */
  onListChange(upstream: Upstream, kind: ListKind, before?: LiveList): void;
}

interface List {
  refresher: Refresher;
  live: LiveList;
  /** Why the server lists nothing, if that is for want of a credential. */
  denial?: Error;
  /** Whether a client may have it, and so must hear of a change. */
  isShown?: boolean;
}

const PASSED_NOTICES = /^notifications\/(?:message|resources\/updated|elicitation\/complete|tasks\/status)$/;
const MOST_TASKS = 200;

export const LIST_KINDS = Object.keys(LISTS) as ListKind[];

export const changeNoticeOf = (kind: ListKind): string => `notifications/${LISTS[kind].feature}/list_changed`;

const isDenial = (error: unknown): error is Error =>
  error instanceof NotConnected || (error instanceof ServerFailure && error.kind === 'unauthorised');

export class Upstream {
  readonly reconnector: Reconnector;
  /** How many calls rely on it, sent or not. */
  users = 0;
  readonly calls = new Set<PendingCall>();
  readonly observers = new Set<Observer>();
  readonly #lists = new Map<ListKind, List>();
  /** The ids that the client has for the server's tasks. */
  #taskIds: LRUCache<string, string> | undefined;
  readonly #connecting: Connecting;
  #withholdsExtensions = false;

  constructor(
    route: Route,
    readonly settings: UpstreamSettings,
  ) {
    const { codec, terms, isShared } = settings;
    this.#connecting = {
      name: 'lookout-gateway',
      capabilities: terms.capabilities,
      timeoutMs: this.timeoutMs,
      onNotice: (method, params) => this.hear(method, params),
      onRequest: (method, params, signal) => this.#ask(method, params, signal),
    };
    this.reconnector = new Reconnector(
      route,
      this.#connecting,
      !isShared && !codec.hasSessions && takesQuestions(terms),
    );
  }

  /** What the server is told that a request's client can do. A modern client names its extensions with each request. */
  capabilitiesFor({ capabilities: { extensions } }: ClientTerms): Fields {
    const { extensions: _, ...questions } = this.settings.terms.capabilities;
    return extensions && !this.#withholdsExtensions ? { ...questions, extensions } : questions;
  }

  withholdExtensions(isWithheld = false): void {
    if (isWithheld === this.#withholdsExtensions) return;
    const { terms } = this.settings;
    this.#withholdsExtensions = isWithheld;
    this.#connecting.capabilities = this.capabilitiesFor(terms);
    if (terms.capabilities.extensions) this.reconnect();
  }

  get connection(): Connection | undefined {
    return this.reconnector.connection;
  }

  get timeoutMs(): number {
    return this.settings.limits.timeoutSeconds * 1000;
  }

  get lists(): LiveList[] {
    return [...this.#lists.values()].map(({ live }) => live);
  }

  /** Resolves once the server has agreed to tell of changes, and its lists are known, or it has been given up on. */
  async observe(observer: Observer): Promise<void> {
    if (this.observers.add(observer).size === 1) await this.reconnector.setListening(true);
    // A change is seen by comparing lists, and the client may have had its own from another replica.
    const prime = async (kind: ListKind): Promise<void> => {
      const list = this.#list(kind);
      if (!list.isShown) await list.refresher.freshIfQuick();
      list.isShown = true;
    };
    await prime('tools');
    await Promise.all(LIST_KINDS.filter((kind) => this.connection?.announces(LISTS[kind].feature)).map(prime));
  }

  unobserve(observer: Observer): void {
    if (this.observers.delete(observer) && this.observers.size === 0) void this.reconnector.setListening(false);
  }

  /** For another source or another account. A session belongs to those that opened it. */
  reconnect(route = this.reconnector.route): void {
    this.#abortCalls('Its address, its terms or the account changed during the call, which may still finish.');
    this.reconnector.route = route;
    void this.reconnector.drop();
    for (const { refresher } of this.#lists.values()) refresher.markStale();
  }

  /** Reads the list again, since a server can change it without saying so. */
  async refresh(kind: ListKind, signal?: AbortSignal): Promise<void> {
    const reading = this.#list(kind).refresher.fresh();
    const late = (): never => {
      throw timedOut(this.timeoutMs);
    };
    if (reading) await waitFor(reading, this.timeoutMs, late, signal);
  }

  /** As `refresh`, but a server that is slow or fails keeps its last list. */
  refreshIfQuick(kind: ListKind): Promise<void> {
    return this.#list(kind).refresher.freshIfQuick();
  }

  /** The list as it was last read. It asks the server nothing. */
  lastList(kind: ListKind): Pick<List, 'live' | 'denial'> {
    const list = this.#list(kind);
    list.isShown = true;
    return list;
  }

  noteTask(taskId: string, shownId: string): void {
    this.#taskIds ??= new LRUCache({
      maxSize: MOST_TASKS * 1000,
      sizeCalculation: (id, key) => id.length + key.length + 500,
    });
    this.#taskIds.set(taskId, shownId);
  }

  /** With the client's id in place of the server's, wherever a message says which task it belongs to. */
  withShownTask<Value extends Params>(value: Value): Value {
    const related = value._meta?.[RELATED_TASK];
    const taskId = hasFields(related) && this.#taskIds?.get(String(related.taskId));
    return taskId ? { ...value, _meta: { ...value._meta, [RELATED_TASK]: { taskId } } } : value;
  }

  /** Takes a notice that belongs to no call. */
  hear(method: string, params: Params): void {
    const { codec, secrets, isShared } = this.settings;
    for (const [kind, { refresher }] of this.#lists) if (method === changeNoticeOf(kind)) refresher.markStale();
    if (isShared || !PASSED_NOTICES.test(method)) return;
    if (method === 'notifications/message' && !codec.hasSessions) {
      [...this.calls].at(-1)?.log(params);
      return;
    }
    const told = this.withShownTask(params);
    const taskId = method === 'notifications/tasks/status' && this.#taskIds?.get(String(params.taskId));
    // A server with one credential for many callers may tell of a task that is another's.
    if (taskId === undefined) return;
    const safe = redact(taskId ? { ...told, taskId } : told, secrets);
    for (const observer of this.observers) observer.onNotice(this, method, safe);
  }

  /** Runs work on the connection, which it opens if need be. */
  async use<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = await this.reconnector.open();
    try {
      return await work(connection);
    } catch (failure) {
      const isSessionLost = connection.sessionId && failure instanceof ServerFailure && failure.answer?.status === 404;
      if (isSessionLost && connection === this.connection) void this.reconnector.drop();
      throw failure;
    }
  }

  close(options?: { keepsSession: boolean }): Promise<void> {
    this.#abortCalls('The server was switched off during the call, which may still finish.');
    this.observers.clear();
    return this.reconnector.close(options);
  }

  #abortCalls(why: string): void {
    for (const call of this.calls) call.abort(new GatewayError(why, 'withdrawn'));
  }

  /** Over stdio and SSE a server's request does not say which call it belongs to. */
  async #ask(method: string, params: Params, signal: AbortSignal): Promise<Result> {
    const { terms, secrets, isShared } = this.settings;
    const call = [...this.calls].at(-1);
    if (call) return call.ask(method, params, signal);
    const ask = isShared ? undefined : [...this.observers].at(-1)?.ask;
    if (!ask || !takesQuestion(terms, method)) throw notOffered();
    return ask(method, redact(this.withShownTask(params), secrets), signal);
  }

  #list(kind: ListKind): List {
    let list = this.#lists.get(kind);
    if (!list) {
      list = { refresher: new Refresher(() => this.#read(kind), this.settings.isShared ? 1 : 10), live: EMPTY_LIST };
      this.#lists.set(kind, list);
    }
    return list;
  }

  /** An outage of the server leaves its last list in place. */
  async #read(kind: ListKind): Promise<void> {
    const list = this.#list(kind);
    const { live, denial } = list;
    try {
      const read = liveListOf(redact(await this.#readAnew(kind), this.settings.secrets));
      list.live = read.digest === live.digest ? live : read;
      list.denial = undefined;
      await this.settings.onListed?.(kind, list.live);
    } catch (error) {
      if (isDenial(error)) Object.assign(list, { live: EMPTY_LIST, denial: error });
      throw error;
    } finally {
      const isDenialNews = !denial !== !list.denial;
      if (list.isShown && (isDenialNews || live !== list.live))
        for (const observer of this.observers) observer.onListChange(this, kind, isDenialNews ? undefined : live);
    }
  }

  /** Tries twice: a restarted server reports a lost session in many ways, and listing is safe to repeat. */
  async #readAnew(kind: ListKind): Promise<unknown[]> {
    const before = this.connection;
    const read = (): Promise<unknown[]> => this.use((open) => readList(open, kind, { timeoutMs: this.timeoutMs }));
    try {
      return await read();
    } catch (failure) {
      if (!before || !(failure instanceof ServerFailure)) throw failure;
      // A process or a session may hold the person's work, so it is given up only on a sign that it is gone.
      const { kind: how, answer } = failure;
      const isOwnError = failure instanceof RpcFailure && !answer && !/session/i.test(failure.fault.message);
      const isLost = answer?.status === 400 || (kind === 'tools' && ['invalid', 'down'].includes(how) && !isOwnError);
      if (isLost && this.calls.size === 0 && before === this.connection) void this.reconnector.drop();
      if (how !== 'ended' && (before === this.connection || !['invalid', 'down'].includes(how))) throw failure;
      return read();
    }
  }
}
