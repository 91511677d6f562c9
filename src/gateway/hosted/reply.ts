// The answer to one HTTP request: plain JSON if the result comes first, and otherwise an event stream.
import type { ServerResponse } from 'node:http';
import type { Message } from '../../connector/messages.js';

/** A client that leaves this much unread loses the notices that follow. */
const MOST_UNREAD_BYTES = 2 ** 20;
/** An answer this small needs no room, so a client can always be told that a large one found none. */
const SMALL_ANSWER_BYTES = 16_384;
const STALLED_MS = 30_000;
const STREAM_HEADERS = { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' };

const eventOf = (message: Message): string => `event: message\ndata: ${JSON.stringify(message)}\n\n`;

export class Reply {
  isStreaming = false;
  #isOld = false;
  #closed: AbortSignal | undefined;
  /** Each gives back the room of an answer that the client has not read yet. */
  #unread: Set<() => void> | undefined;

  /** `reserve` throws where there is no room for a large answer, and returns the function that gives the room back. */
  constructor(
    private readonly response: ServerResponse,
    private readonly reserve: (bytes: number) => () => void,
  ) {}

  get isOpen(): boolean {
    return !this.response.writableEnded && !this.response.destroyed;
  }

  /** Calls back once, when the client has gone or has been answered. */
  onClose(act: () => void): void {
    if (this.response.closed) act();
    else this.response.once('close', act);
  }

  readonly closed = (): AbortSignal => {
    if (this.#closed) return this.#closed;
    const controller = new AbortController();
    this.onClose(() => controller.abort());
    this.#closed = controller.signal;
    return this.#closed;
  };

  setSessionId(id: string): void {
    this.response.setHeader('Mcp-Session-Id', id);
  }

  stream(): void {
    if (this.isStreaming || !this.isOpen) return;
    this.isStreaming = true;
    this.response.writeHead(200, STREAM_HEADERS).flushHeaders();
  }

  /** For a notice or a question. */
  readonly write = (message: Message): void => this.#write(eventOf(message));

  /** Proxies close a connection that stays silent. A new request is left alone, since its headers are still to be set. */
  keepAlive(): void {
    if (this.isStreaming || this.#isOld) this.#write(':\n\n');
    this.#isOld = true;
  }

  /** Sends a response at once, and with it ends a reply that is no stream. Nothing is sent if there is no room. */
  respond(message: Message, status = 200, isInList = false): void {
    const { response } = this;
    if (!this.isOpen) return;
    const text = this.isStreaming ? eventOf(message) : JSON.stringify(isInList ? [message] : message);
    const onWritten = text.length > SMALL_ANSWER_BYTES ? this.#hold(text.length) : undefined;
    // Bytes wait for a slow client outside the heap.
    const body = onWritten ? Buffer.from(text) : text;
    if (this.isStreaming) return void response.write(body, onWritten);
    response.writeHead(status, { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(body) });
    response.end(body, onWritten);
  }

  end(): void {
    if (this.isOpen) (this.isStreaming ? this.response : this.response.writeHead(202)).end();
  }

  #hold(bytes: number): () => void {
    const release = this.reserve(bytes);
    if (!this.#unread) this.onClose(() => this.#unread?.forEach((each) => void each()));
    const unread = (this.#unread ?? new Set()).add(release);
    this.#unread = unread;
    this.#cutOffIfStalled();
    return () => {
      release();
      unread.delete(release);
      if (unread.size === 0 && this.isOpen) this.response.setTimeout(0);
    };
  }

  #cutOffIfStalled(): void {
    const { response } = this;
    // With no listener for it, the server destroys a socket that times out.
    if (!response.socket?.timeout) response.setTimeout(STALLED_MS);
  }

  #write(text: string): void {
    this.stream();
    if (!this.isOpen) return;
    const unread = this.response.writableLength;
    try {
      if (unread >= MOST_UNREAD_BYTES) this.#cutOffIfStalled();
      else this.response.write(text, unread + text.length > SMALL_ANSWER_BYTES ? this.#hold(text.length) : undefined);
    } catch {
      // All that the caller's clients leave unread together has filled its room.
      this.#cutOffIfStalled();
    }
  }
}
