// Streamable HTTP, of both eras.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Cookies, withCookies } from './cookies.js';
import { closedEarly, failureOfStatus, notMcp, RpcFailure, ServerFailure } from './failure.js';
import {
  type Channel,
  type Id,
  type Inbox,
  isRequest,
  isResponse,
  type Message,
  messagesIn,
  type Sending,
} from './messages.js';
import { type Meter, readEvents, readText } from './reading.js';
import { discard, type HttpAnswer, headerOf, type Send } from './send.js';

export interface HttpTarget {
  url: URL;
  send: Send;
  /** For one message. */
  maxBytes: number;
  /** Makes a meter for one answer. */
  meter?(): Meter;
  /** Told of each cookie that is sent back. */
  onCookie?(value: string): void;
}

/** How far an event stream has come, so that it can be taken up again. */
interface Position {
  lastEventId?: string;
  retryMs: number;
  isAnswered?: boolean;
}

const GOODBYE_MS = 1000;
const RETRY_MS = 1000;
const SHORTEST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 30_000;

export const isEventStream = (answer: HttpAnswer): boolean =>
  /^text\/event-stream/i.test(headerOf(answer, 'content-type'));

export const isSuccess = ({ status }: HttpAnswer): boolean => status >= 200 && status < 300;

export function failureOfOtherContent(answer: HttpAnswer): ServerFailure {
  const isPage = /html/i.test(headerOf(answer, 'content-type'));
  return isPage ? new ServerFailure('invalid', 'The server answered with a web page') : notMcp();
}

/** The modern protocol gives some JSON-RPC errors the status 400 or 404. */
export async function failureOfAnswer(answer: HttpAnswer, maxBytes: number, id?: Id | null): Promise<ServerFailure> {
  const failure = failureOfStatus(answer);
  if (failure.kind === 'unauthorised' || failure.kind === 'busy') {
    discard(answer);
    return failure;
  }
  const [message] = messagesIn(await readText(answer.body, maxBytes));
  const isOwnError = message?.error && message.id === id && failure.kind === 'invalid';
  return isOwnError && message.error ? new RpcFailure(message.error, failure.answer) : failure;
}

export class HttpChannel implements Channel {
  sessionId: string | undefined;
  version: string | undefined;
  #listening: { opened: Promise<void>; stop: AbortController } | undefined;

  private readonly target: HttpTarget;

  constructor(
    target: HttpTarget,
    private readonly inbox: Inbox,
    readonly cookies: Cookies = new Map(),
  ) {
    this.target = { ...target, send: withCookies(target.send, cookies, target.onCookie) };
  }

  async send(message: Message, { signal, headers }: Sending = {}): Promise<void> {
    const { url, send, maxBytes } = this.target;
    const answer = await send(url, {
      method: 'POST',
      headers: this.#headers({
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...headers,
      }),
      body: JSON.stringify(message),
      signal,
    });
    if (!isSuccess(answer)) throw await failureOfAnswer(answer, maxBytes, message.id);
    if (message.method === 'initialize') this.sessionId = headerOf(answer, 'mcp-session-id') || undefined;
    if (!isRequest(message)) return drain(answer);
    if (isEventStream(answer)) return this.#readAnswer(answer, message.id, signal);
    const meter = this.target.meter?.();
    const messages = messagesIn(await readText(answer.body, maxBytes, meter).finally(() => meter?.(0)));
    // Some servers accept a request, and answer it on the session's own stream.
    if (messages.length === 0 && answer.status === 202 && this.sessionId) return this.listen();
    for (const each of messages) this.inbox.receive(each, message.id);
    if (!messages.some(isResponse)) throw failureOfOtherContent(answer);
  }

  /** Opens the stream on which a legacy server speaks unasked. Resolves once the server has answered, either way. */
  listen(): Promise<void> {
    if (!this.#listening) {
      const stop = new AbortController();
      this.#listening = { stop, opened: new Promise((onOpened) => void this.#keepListening(stop.signal, onOpened)) };
    }
    return this.#listening.opened;
  }

  stopListening(): void {
    this.#listening?.stop.abort();
    this.#listening = undefined;
  }

  async close(): Promise<void> {
    this.stopListening();
    if (!this.sessionId) return;
    const { url, send } = this.target;
    const headers = this.#headers({});
    this.sessionId = undefined;
    await send(url, { method: 'DELETE', headers, signal: AbortSignal.timeout(GOODBYE_MS) }).then(drain, () => {});
  }

  #headers(headers: Record<string, string>): Record<string, string> {
    if (this.sessionId) headers['mcp-session-id'] = this.sessionId;
    if (this.version) headers['mcp-protocol-version'] = this.version;
    return headers;
  }

  async #openStream({ lastEventId }: Position, signal: AbortSignal | undefined): Promise<HttpAnswer> {
    const headers = this.#headers({
      accept: 'text/event-stream',
      ...(lastEventId && { 'last-event-id': lastEventId }),
    });
    const answer = await this.target.send(this.target.url, { method: 'GET', headers, signal });
    if (isSuccess(answer) && isEventStream(answer)) return answer;
    discard(answer);
    throw failureOfStatus(answer);
  }

  async #readStream(answer: HttpAnswer, position: Position, during?: Id): Promise<void> {
    let patience: NodeJS.Timeout | undefined;
    const meter = this.target.meter?.();
    await readEvents(
      answer.body,
      this.target.maxBytes,
      ({ id, event = 'message', data }) => {
        position.lastEventId = id || position.lastEventId;
        for (const message of event === 'message' ? messagesIn(data) : []) {
          this.inbox.receive(message, during);
          if (during === undefined || !isResponse(message)) continue;
          position.isAnswered = true;
          // A stream that ends by itself leaves its socket for the next request.
          patience ??= setTimeout(discard, GOODBYE_MS, answer).unref();
        }
      },
      (ms) => {
        position.retryMs = Math.min(Math.max(ms, SHORTEST_RETRY_MS), LONGEST_RETRY_MS);
      },
      meter,
    ).finally(() => {
      clearTimeout(patience);
      meter?.(0);
    });
  }

  /** A legacy server may close the stream before the answer, for the client to come back with the last event's id. */
  async #readAnswer(first: HttpAnswer, id: Id, signal: AbortSignal | undefined): Promise<void> {
    const position: Position = { retryMs: RETRY_MS };
    for (
      let answer = first;
      ;
      answer = await this.#openStream(position, signal).catch(() => Promise.reject(closedEarly()))
    ) {
      await this.#readStream(answer, position, id).catch((failure: ServerFailure) => {
        if (!position.isAnswered && failure.kind !== 'ended') throw failure;
      });
      if (position.isAnswered) return;
      if (!position.lastEventId) throw closedEarly();
      await sleep(position.retryMs, null, { signal });
    }
  }

  async #keepListening(signal: AbortSignal, onOpened: () => void): Promise<void> {
    const position: Position = { retryMs: RETRY_MS };
    for (let failures = 0; !signal.aborted; ) {
      try {
        const answer = await this.#openStream(position, signal).finally(onOpened);
        await this.#readStream(answer, position);
        failures = 0;
      } catch (error) {
        const { kind, answer } = error as ServerFailure;
        // A 409 means that the session's last stream is still open. Any other refusal means that there is none to have.
        if (kind === 'invalid' && answer?.status !== 409) return;
        failures += 1;
      }
      const waitMs = Math.min(position.retryMs * 2 ** failures, LONGEST_RETRY_MS);
      await sleep(waitMs, null, { signal, ref: false }).catch(() => {});
    }
  }
}

/** Reads an answer that should be empty, so that its socket can be used again. */
export async function drain(answer: HttpAnswer): Promise<void> {
  const patience = setTimeout(discard, GOODBYE_MS, answer);
  await readText(answer.body, 4096).catch(() => {});
  clearTimeout(patience);
}
