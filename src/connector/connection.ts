// A server that has been greeted. It hides how the two eras say who asks, and how they subscribe.
import { setTimeout as sleep } from 'node:timers/promises';
import { RpcFailure } from './failure.js';
import { modernHeaders } from './headers.js';
import { HttpChannel } from './http-channel.js';
import { type Fields, hasFields, META, MODERN_VERSION, type Params, type Result, withMeta } from './messages.js';
import type { Asking, Listener, Peer } from './peer.js';

export interface Identity {
  name: string;
  version: string;
  title?: string;
  description?: string;
}

/** What a server says of itself. */
export interface Greeting {
  /** The revision that is spoken. */
  version: string;
  supportedVersions: string[];
  capabilities: Record<string, Fields | undefined>;
  instructions?: string;
  identity?: Identity;
}

/** What the connector says of itself. */
export interface Introduction extends Listener {
  name: string;
  /** The client's capabilities. */
  capabilities: Fields;
}

export interface Requesting extends Asking {
  logLevel?: string;
  /** In place of the introduction's. A modern client may offer others with each request. */
  capabilities?: Fields;
  /** Of the tool that is called, which can ask for some arguments in headers. */
  inputSchema?: Fields;
}

/** The longest wait that a timer takes. */
const FOR_EVER_MS = 2 ** 31 - 1;
const RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

export function withEnvelope(introduction: Introduction, params: Params, requesting?: Requesting): Params {
  const { capabilities = introduction.capabilities, logLevel } = requesting ?? {};
  return withMeta(params, {
    [META.version]: MODERN_VERSION,
    [META.clientInfo]: { name: introduction.name, version: '1' },
    [META.capabilities]: capabilities,
    [META.logLevel]: logLevel,
  });
}

export class Connection {
  readonly isModern: boolean;
  readonly #subscribed = new Set<string>();
  #listening: { stop: AbortController; opened: Promise<void> } | undefined;

  constructor(
    readonly peer: Peer,
    readonly greeting: Greeting,
    private readonly introduction: Introduction,
  ) {
    this.isModern = greeting.version === MODERN_VERSION;
  }

  /** Of a legacy server over Streamable HTTP, if it keeps sessions. */
  get sessionId(): string | undefined {
    return this.#http?.sessionId;
  }

  get #http(): HttpChannel | undefined {
    return this.peer.channel instanceof HttpChannel ? this.peer.channel : undefined;
  }

  announces(feature: string, flag?: string): boolean {
    const capability = this.greeting.capabilities[feature];
    return flag ? hasFields(capability) && capability[flag] === true : !!capability;
  }

  hasExtension(id: string): boolean {
    return !!this.greeting.capabilities.extensions?.[id];
  }

  request(method: string, params: Params, requesting: Requesting): Promise<Result> {
    if (!this.isModern) return this.peer.request(method, params, requesting);
    const headers = { ...requesting.headers, ...modernHeaders(method, params, requesting.inputSchema) };
    const enveloped = withEnvelope(this.introduction, params, requesting);
    return this.peer.request(method, enveloped, { ...requesting, headers });
  }

  /** From now on the server's notices reach the listener. Resolves once the server has agreed, or declined. */
  async listen(): Promise<void> {
    if (!this.isModern) return this.#http?.listen();
    if (!this.#listening) {
      const stop = new AbortController();
      this.#listening = { stop, opened: new Promise((onOpened) => void this.#keepListening(stop.signal, onOpened)) };
    }
    return this.#listening.opened;
  }

  stopListening(): void {
    this.#http?.stopListening();
    this.#listening?.stop.abort();
    this.#listening = undefined;
  }

  async setSubscribed(uri: string, isWanted: boolean, asking: Asking): Promise<void> {
    if (!this.isModern) return void (await this.request(`resources/${isWanted ? '' : 'un'}subscribe`, { uri }, asking));
    this.#subscribed[isWanted ? 'add' : 'delete'](uri);
    if (!this.#listening) return;
    this.stopListening();
    await Promise.race([this.listen(), sleep(asking.timeoutMs, null, { ref: false })]);
  }

  /** A modern server is told the level with each request instead. */
  async setLogLevel(level: string, asking: Asking): Promise<void> {
    if (!this.isModern && this.announces('logging')) await this.request('logging/setLevel', { level }, asking);
  }

  /** A modern server asks for the roots whenever it needs them. */
  async tellRootsChanged(): Promise<void> {
    if (!this.isModern && this.introduction.capabilities.roots)
      await this.peer.notify('notifications/roots/list_changed');
  }

  /** Whether it runs the legacy protocol's tasks. In the modern protocol, tasks are an extension. */
  get runsTasks(): boolean {
    return !this.isModern && this.announces('tasks');
  }

  /** With `keepsSession` the server is not told, since another replica may go on with the session. */
  close({ keepsSession = false } = {}): Promise<void> {
    this.stopListening();
    if (keepsSession && this.#http) this.#http.sessionId = undefined;
    return this.peer.close();
  }

  async #keepListening(signal: AbortSignal, onOpened: () => void): Promise<void> {
    const notifications = {
      toolsListChanged: this.announces('tools', 'listChanged'),
      promptsListChanged: this.announces('prompts', 'listChanged'),
      resourcesListChanged: this.announces('resources', 'listChanged'),
      ...(this.#subscribed.size > 0 && { resourceSubscriptions: [...this.#subscribed] }),
    };
    const onNotice: Listener['onNotice'] = (method, params) =>
      method === 'notifications/subscriptions/acknowledged' ? onOpened() : this.introduction.onNotice?.(method, params);
    let waitMs = RETRY_MS;
    while (Object.values(notifications).some(Boolean) && !signal.aborted && !this.peer.ending) {
      const startedAt = performance.now();
      const listening = this.request(
        'subscriptions/listen',
        { notifications },
        { timeoutMs: FOR_EVER_MS, signal, onNotice },
      );
      const outcome = await listening.catch((failure) => failure);
      if (outcome instanceof RpcFailure) break;
      onOpened();
      waitMs = performance.now() - startedAt > LONGEST_RETRY_MS ? RETRY_MS : Math.min(2 * waitMs, LONGEST_RETRY_MS);
      await sleep(waitMs, null, { signal, ref: false }).catch(() => {});
    }
    onOpened();
  }
}
