// The answer to one HTTP request: plain JSON if the result comes first, and otherwise an event stream.
import type { ServerResponse } from 'node:http';
import type { Message } from '../../connector/messages.js';

/** A client that leaves this much unread loses the notices that follow. */
const MOST_UNREAD_BYTES = 2 ** 20;
const STALLED_MS = 30_000;
const STREAM_HEADERS = { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' };

export class Reply {
  isStreaming = false;
  #isOld = false;

  /** `reserve` throws where there is no room for a large answer. */
  constructor(
    private readonly response: ServerResponse,
    private readonly reserve: (bytes: number) => void,
  ) {}

  get isOpen(): boolean {
    return !this.response.writableEnded && !this.response.destroyed;
  }

  stream(): void {
    if (this.isStreaming || !this.isOpen) return;
    this.isStreaming = true;
    this.response.writeHead(200, STREAM_HEADERS).flushHeaders();
  }

  readonly write = (message: Message): void => {
    this.#write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
  };

  /** Proxies close a connection that stays silent. A new request is left alone, since its headers are still to be set. */
  keepAlive(): void {
    if (this.isStreaming || this.#isOld) this.#write(':\n\n');
    this.#isOld = true;
  }

  end(answer?: Message | Message[], status = 200): void {
    const { response } = this;
    if (!this.isOpen) return;
    if (!answer) return void (this.isStreaming ? response : response.writeHead(202)).end();
    const events = (): string =>
      [answer]
        .flat()
        .map((message) => `event: message\ndata: ${JSON.stringify(message)}\n\n`)
        .join('');
    const text = this.isStreaming ? events() : JSON.stringify(answer);
    this.reserve(text.length);
    if (!this.isStreaming)
      response.writeHead(status, { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(text) });
    response.end(text);
  }

  #write(text: string): void {
    this.stream();
    const { response } = this;
    if (!this.isOpen) return;
    if (response.writableLength < MOST_UNREAD_BYTES) response.write(text);
    else if (!response.socket?.timeout) response.setTimeout(STALLED_MS, () => response.destroy());
  }
}
