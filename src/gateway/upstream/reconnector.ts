// The connection to one server. It is opened when needed, and gets its log level and subscriptions again after a loss.
import type { Schemas } from '../../client/index.js';
import type { Connecting } from '../../connector/connect.js';
import type { Connection } from '../../connector/connection.js';
import type { ServerFailure } from '../../connector/failure.js';
import { Refusal } from '../errors.js';
import { ignore, waitFor } from '../waiting.js';

/** How one source of a server is reached. */
export interface Route {
  source: Schemas['DiscoveredSource'];
  connect(connecting: Connecting): Promise<Connection>;
  /** What the server has been given and must not repeat to a client. */
  secrets: Iterable<string>;
  /** What to throw when the server turns the gateway away. */
  turnedAway(failure: ServerFailure): Error | Promise<Error>;
}

interface Opening {
  url: string;
  opened: Promise<Connection>;
  stop: AbortController;
  connection?: Connection;
}

/** Some servers send a stream's headers only with its first event. */
const LISTEN_MS = 300;
const MOST_SUBSCRIPTIONS = 1000;

export class Line {
  logLevel: string | undefined;
  /** The subscribers of each resource. */
  readonly #subscriptions = new Map<string, Set<unknown>>();
  #opening: Opening | undefined;
  #isListening = false;
  #isClosed = false;

  /** With `awaitsQuestions` it listens in any legacy session, since many servers ask on that stream during a call. */
  constructor(
    private readonly connecting: Connecting,
    private readonly awaitsQuestions: boolean,
  ) {}

  /** Undefined unless it is open. */
  get connection(): Connection | undefined {
    return this.#opening?.connection;
  }

  /** Identifies the remote or package that it is connected to, or connecting to. */
  get url(): string | undefined {
    return this.#opening?.url;
  }

  open(route: Route): Promise<Connection> {
    if (this.#isClosed) return Promise.reject(new Refusal('The server has been switched off.'));
    if (this.#opening?.url === route.source.url && !this.connection?.peer.ending) return this.#opening.opened;
    void this.drop();
    const stop = new AbortController();
    const opened = route.connect({ ...this.connecting, signal: stop.signal }).then(
      async (connection) => {
        opening.connection = connection;
        if (!stop.signal.aborted) await this.#restore(connection);
        return connection;
      },
      (failure) => {
        if (this.#opening === opening) this.#opening = undefined;
        throw failure;
      },
    );
    const opening: Opening = { url: route.source.url, opened, stop };
    this.#opening = opening;
    return opened;
  }

  async setListening(isListening: boolean): Promise<void> {
    this.#isListening = isListening;
    if (!isListening && !(this.awaitsQuestions && this.connection?.sessionId)) this.connection?.stopListening();
    else if (this.connection) await waitFor(this.connection.listen(), LISTEN_MS, ignore);
  }

  /** A modern server is told the level with each request. */
  async setLogLevel(level: string): Promise<void> {
    if (level === this.logLevel) return;
    this.logLevel = level;
    if (this.connection) await this.#tellLogLevel(this.connection);
  }

  async subscribe(route: Route, uri: string, holder: unknown): Promise<void> {
    if (this.#subscriptions.size >= MOST_SUBSCRIPTIONS)
      throw new Refusal(`There are ${MOST_SUBSCRIPTIONS} subscriptions to this server already.`);
    await (await this.open(route)).setSubscribed(uri, true, this.#asking);
    this.#subscriptions.set(uri, (this.#subscriptions.get(uri) ?? new Set()).add(holder));
  }

  async unsubscribe(route: Route, uri: string, holder: unknown): Promise<void> {
    const holders = this.#subscriptions.get(uri);
    holders?.delete(holder);
    if (holders?.size) return;
    this.#subscriptions.delete(uri);
    await (await this.open(route)).setSubscribed(uri, false, this.#asking);
  }

  async drop(options?: { keepsSession: boolean }): Promise<void> {
    const opening = this.#opening;
    this.#opening = undefined;
    opening?.stop.abort(new Refusal('The server has been switched off.'));
    await (opening?.connection?.close(options) ?? opening?.opened.then((late) => late.close(options), ignore));
  }

  close(options?: { keepsSession: boolean }): Promise<void> {
    this.#isClosed = true;
    return this.drop(options);
  }

  get #asking(): { timeoutMs: number } {
    return { timeoutMs: this.connecting.timeoutMs };
  }

  async #tellLogLevel(connection: Connection): Promise<void> {
    if (!this.logLevel || connection.isModern || !connection.announces('logging')) return;
    await connection.request('logging/setLevel', { level: this.logLevel }, this.#asking).catch(ignore);
  }

  async #restore(connection: Connection): Promise<void> {
    const subscribing = [...this.#subscriptions.keys()].map((uri) => connection.setSubscribed(uri, true, this.#asking));
    await Promise.allSettled([...subscribing, this.#tellLogLevel(connection), this.setListening(this.#isListening)]);
  }
}
