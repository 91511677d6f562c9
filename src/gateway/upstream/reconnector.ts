// Keeps the connection to one server. It is opened when needed, and gets its log level and subscriptions again after a loss.
import type { Connecting } from '../../connector/connect.js';
import type { Connection } from '../../connector/connection.js';
import { Refusal } from '../errors.js';
import { ignore, waitFor } from '../waiting.js';

/** How a server is reached. */
export interface Route {
  /** Stands for the source and the account. A connection is good only for the one that it was opened with. */
  binding: string;
  connect(connecting: Connecting): Promise<Connection>;
}

interface Opening {
  opened: Promise<Connection>;
  stop: AbortController;
  connection?: Connection;
}

/** Some servers send a stream's headers only with its first event. */
const LISTEN_MS = 300;
const MOST_SUBSCRIPTIONS = 1000;

const switchedOff = (): Refusal => new Refusal('The server has been switched off.', 'not_enabled');

export class Reconnector {
  logLevel: string | undefined;
  /** By the URI as the server knows it: the URI as the client does, and who holds the subscription. */
  readonly subscriptions = new Map<string, { shownUri: string; holders: Set<unknown> }>();
  #opening: Opening | undefined;
  #isListening = false;
  #isClosed = false;

  /** With `awaitsQuestions` it listens in any legacy session, since many servers ask on that stream during a call. */
  constructor(
    public route: Route,
    private readonly connecting: Connecting,
    private readonly awaitsQuestions: boolean,
  ) {}

  /** Undefined unless it is open. */
  get connection(): Connection | undefined {
    return this.#opening?.connection;
  }

  open(): Promise<Connection> {
    if (this.#isClosed) return Promise.reject(switchedOff());
    if (this.#opening && !this.connection?.peer.ending) return this.#opening.opened;
    void this.drop();
    const stop = new AbortController();
    const opened = this.route.connect({ ...this.connecting, signal: stop.signal }).then(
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
    const opening: Opening = { opened, stop };
    this.#opening = opening;
    return opened;
  }

  async setListening(isListening: boolean): Promise<void> {
    this.#isListening = isListening;
    if (!isListening && !(this.awaitsQuestions && this.connection?.sessionId)) this.connection?.stopListening();
    else if (this.connection) await waitFor(this.connection.listen(), LISTEN_MS, ignore);
  }

  async setLogLevel(level: string): Promise<void> {
    if (level === this.logLevel) return;
    this.logLevel = level;
    await this.connection?.setLogLevel(level, this.#asking).catch(ignore);
  }

  async subscribe(uri: string, shownUri: string, holder: unknown): Promise<void> {
    if (this.subscriptions.size >= MOST_SUBSCRIPTIONS && !this.subscriptions.has(uri))
      throw new Refusal(`There are ${MOST_SUBSCRIPTIONS} subscriptions to this server already.`, 'rate_limited');
    await (await this.open()).setSubscribed(uri, true, this.#asking);
    const holders = this.subscriptions.get(uri)?.holders ?? new Set();
    this.subscriptions.set(uri, { shownUri, holders: holders.add(holder) });
  }

  async unsubscribe(uri: string, holder: unknown): Promise<void> {
    const holders = this.subscriptions.get(uri)?.holders;
    holders?.delete(holder);
    if (!holders?.size) await this.endSubscription(uri);
  }

  async endSubscription(uri: string): Promise<void> {
    this.subscriptions.delete(uri);
    await (await this.open()).setSubscribed(uri, false, this.#asking);
  }

  async drop(options?: { keepsSession: boolean }): Promise<void> {
    const opening = this.#opening;
    this.#opening = undefined;
    opening?.stop.abort(switchedOff());
    await (opening?.connection?.close(options) ?? opening?.opened.then((late) => late.close(options), ignore));
  }

  close(options?: { keepsSession: boolean }): Promise<void> {
    this.#isClosed = true;
    return this.drop(options);
  }

  get #asking(): { timeoutMs: number } {
    return { timeoutMs: this.connecting.timeoutMs };
  }

  async #restore(connection: Connection): Promise<void> {
    await Promise.allSettled([
      ...[...this.subscriptions.keys()].map((uri) => connection.setSubscribed(uri, true, this.#asking)),
      this.logLevel && connection.setLogLevel(this.logLevel, this.#asking),
      this.setListening(this.#isListening),
    ]);
  }
}
