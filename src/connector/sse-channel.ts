// The HTTP+SSE transport of 2024: one stream carries all that the server says, and first of all where to post.
import { withCookies } from './cookies.js';
import { closedEarly, notMcp, type ServerFailure } from './failure.js';
import {
  drain,
  failureOfAnswer,
  failureOfOtherContent,
  type HttpTarget,
  isEventStream,
  isSuccess,
} from './http-channel.js';
import { type Channel, type Inbox, type Message, messagesIn, type Sending } from './messages.js';
import { readEvents } from './reading.js';
import { discard } from './send.js';

export class SseChannel implements Channel {
  readonly #lifetime = new AbortController();
  readonly #endpoint: Promise<URL>;
  private readonly target: HttpTarget;

  constructor(
    target: HttpTarget,
    private readonly inbox: Inbox,
  ) {
    this.target = { ...target, send: withCookies(target.send, new Map(), target.onCookie) };
    this.#endpoint = new Promise((resolve, reject) => {
      this.#read(resolve).catch((failure: ServerFailure) => {
        reject(failure);
        inbox.end(failure);
      });
    });
    this.#endpoint.catch(() => {});
  }

  async send(message: Message, { signal }: Sending = {}): Promise<void> {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(message) };
    const answer = await this.target.send(await this.#endpoint, { ...request, signal });
    if (!isSuccess(answer)) throw await failureOfAnswer(answer, this.target.maxBytes);
    await drain(answer);
  }

  async close(): Promise<void> {
    this.#lifetime.abort();
  }

  async #read(onEndpoint: (endpoint: URL) => void): Promise<never> {
    const { url, send, maxBytes } = this.target;
    const { signal } = this.#lifetime;
    const answer = await send(url, { method: 'GET', headers: { accept: 'text/event-stream' }, signal });
    if (!isSuccess(answer)) throw await failureOfAnswer(answer, maxBytes);
    if (!isEventStream(answer)) {
      discard(answer);
      throw failureOfOtherContent(answer);
    }
    await readEvents(answer.body, maxBytes, ({ event = 'message', data }) => {
      if (event === 'message') for (const message of messagesIn(data)) this.inbox.receive(message);
      if (event !== 'endpoint') return;
      if (!URL.canParse(data, url) || new URL(data, url).origin !== url.origin) throw notMcp();
      onEndpoint(new URL(data, url));
    });
    throw closedEarly();
  }
}
