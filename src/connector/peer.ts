// Requests and answers over a channel: ids, deadlines, progress, cancellation, and the server's own requests.
import { RPC_CODES, RpcFailure, type RpcFault, ServerFailure, timedOut } from './failure.js';
import {
  type Channel,
  type Id,
  type Inbox,
  isRequest,
  type Message,
  type Params,
  type Result,
  withMeta,
} from './messages.js';

/** Takes what a server says besides its answers. */
export interface Listener {
  onNotice?(method: string, params: Params): void;
  /** To refuse, it throws an RpcFailure. */
  onRequest?(method: string, params: Params, signal: AbortSignal): Promise<Result>;
}

export interface Asking extends Listener {
  /** How long the server may be silent. Progress starts it again, and it stands still while the server waits for us. */
  timeoutMs: number;
  /** How much of that time has gone already, on what had to come first. */
  spentMs?: number;
  /** How long the request may take whatever the server says. With it the server is asked for progress. */
  longestMs?: number;
  signal?: AbortSignal;
  headers?: Record<string, string>;
}

interface Waiting extends Listener {
  settle(message: Message): void;
  giveUp(failure: unknown): void;
  restartIdle(): void;
}

const MOST_OPEN_QUESTIONS = 20;
const NOTICE_MS = 5000;

const refusal = (code: number, message: string): RpcFault => ({ code, message });

export class Peer<Way extends Channel = Channel> implements Inbox {
  readonly channel: Way;
  /** Set once no request can be sent any more. */
  ending: ServerFailure | undefined;
  /** Modern HTTP cancels a request by closing its stream, and takes no notice. */
  announcesCancellation = true;
  readonly #waiting = new Map<Id, Waiting>();
  /** The server's own requests that are not answered yet. */
  readonly #questions = new Map<unknown, { stop: AbortController; during?: Waiting }>();
  /** Those that a finished request did not need. A new signal costs a thirtieth of a whole call through a gateway. */
  readonly #spare: AbortController[] = [];
  #closing: Promise<void> | undefined;

  /** Two peers that share a session must start their ids far apart. */
  constructor(
    open: (inbox: Inbox) => Way,
    private readonly listener: Listener,
    private nextId = 1,
  ) {
    this.channel = open(this);
  }

  request(method: string, given: Params, asking: Asking): Promise<Result> {
    const { timeoutMs, spentMs = 0, longestMs, signal, headers, onNotice, onRequest } = asking;
    if (this.ending || signal?.aborted) return Promise.reject(this.ending ?? signal?.reason);
    const id = this.nextId++;
    const params = longestMs ? withMeta(given, { progressToken: id }) : given;
    const stream = this.#spare.pop() ?? new AbortController();
    return new Promise((resolve, reject) => {
      const finish = (): boolean => {
        clearTimeout(idle);
        clearTimeout(longest);
        signal?.removeEventListener('abort', onAbort);
        for (const { stop, during } of this.#questions.values()) if (during === waiting) stop.abort();
        return this.#waiting.delete(id);
      };
      const giveUp = (failure: unknown): void => {
        if (!finish()) return;
        reject(failure);
        const tells = this.announcesCancellation && !this.ending && method !== 'initialize';
        if (tells) this.notify('notifications/cancelled', { requestId: id }).catch(() => {});
        stream.abort();
      };
      const onAbort = (): void => giveUp(signal?.reason);
      const onIdle = (): void => (this.#isAsking(waiting) ? restartIdle() : giveUp(timedOut(timeoutMs)));
      let idle = setTimeout(onIdle, Math.max(1, timeoutMs - spentMs));
      function restartIdle(): void {
        clearTimeout(idle);
        idle = setTimeout(onIdle, timeoutMs);
      }
      const longest = longestMs ? setTimeout(() => giveUp(timedOut(longestMs)), longestMs) : undefined;
      function settle({ result = {}, error }: Message): void {
        finish();
        if (error) reject(new RpcFailure(error));
        else resolve(result);
      }
      const waiting: Waiting = { settle, giveUp, restartIdle, onNotice, onRequest };
      this.#waiting.set(id, waiting);
      signal?.addEventListener('abort', onAbort);
      this.channel.send({ jsonrpc: '2.0', id, method, params }, { signal: stream.signal, headers }).then(
        () => !this.#waiting.has(id) && !stream.signal.aborted && this.#spare.push(stream),
        (failure) => finish() && reject(failure),
      );
    });
  }

  notify(method: string, params?: Params): Promise<void> {
    return this.#tell({ jsonrpc: '2.0', method, params });
  }

  receive(message: Message, during?: Id): void {
    const { id, method } = message;
    const params = message.params ?? {};
    const related = this.#waiting.get(during ?? '');
    // An error for a request that the server could not read has no id, and some servers send a number back as a text.
    if (method === undefined) (id == null ? related : this.#waiting.get(Number(id)))?.settle(message);
    else if (isRequest(message)) void this.#answer(message.id, method, params, related);
    else if (method === 'notifications/cancelled') this.#questions.get(params.requestId)?.stop.abort();
    else if (method !== 'notifications/progress') (related?.onNotice ?? this.listener.onNotice)?.(method, params);
    else {
      const progressing = this.#waiting.get(Number(params.progressToken));
      progressing?.restartIdle();
      progressing?.onNotice?.(method, params);
    }
  }

  end(failure: ServerFailure): void {
    this.ending ??= failure;
    for (const waiting of this.#waiting.values()) waiting.giveUp(failure);
    for (const { stop } of this.#questions.values()) stop.abort();
    this.#closing ??= this.channel.close();
  }

  async close(): Promise<void> {
    this.end(new ServerFailure('cancelled', 'The connection was closed'));
    await this.#closing;
  }

  #isAsking(waiting: Waiting): boolean {
    return !!waiting.onRequest && [...this.#questions.values()].some(({ during = waiting }) => during === waiting);
  }

  #tell(message: Message): Promise<void> {
    return this.channel.send(message, { signal: AbortSignal.timeout(NOTICE_MS) });
  }

  async #answer(id: Id, method: string, params: Params, during: Waiting | undefined): Promise<void> {
    if (this.ending || this.#questions.size >= MOST_OPEN_QUESTIONS || this.#questions.has(id)) return;
    const stop = new AbortController();
    this.#questions.set(id, { stop, during });
    const onRequest = during?.onRequest ?? this.listener.onRequest;
    let outcome: Message = { error: refusal(RPC_CODES.methodNotFound, 'Method not found') };
    try {
      if (method === 'ping') outcome = { result: {} };
      else if (onRequest) outcome = { result: await onRequest(method, params, stop.signal) };
    } catch (error) {
      outcome = {
        error: error instanceof RpcFailure ? error.fault : refusal(RPC_CODES.internalError, 'No answer came'),
      };
    }
    // The time that a person took to answer is not the server's.
    for (const waiting of this.#waiting.values())
      if (method !== 'ping' && waiting.onRequest && (during ?? waiting) === waiting) waiting.restartIdle();
    if (!this.ending) await this.#tell({ jsonrpc: '2.0', id, ...outcome }).catch(() => {});
    this.#questions.delete(id);
  }
}
