// The one client of a stdio gateway, and the servers that it has enabled.
import { subjectOf } from '../../connector/headers.js';
import type { Fields, Id, Result } from '../../connector/messages.js';
import { taskStore } from '../call/steps/track-tasks.js';
import { capabilityTools } from '../capability-tools.js';
import type { Desk } from '../endpoint.js';
import { failedOutcome } from '../errors.js';
import { LocalMail } from '../protocol/mailbox.js';
import type { Audience, ClientTerms, Exchange } from '../protocol/request.js';
import { recover, route } from '../router.js';
import { listen, whenAborted } from '../subscription.js';
import { ignore, waitFor } from '../waiting.js';
import { type Host, Switchboard } from './enabled-servers.js';

/** How long the first request waits for the servers that are on from the start. Later ones are announced. */
const START_MS = 5000;

export class Session {
  readonly #switchboard: Switchboard;
  readonly #audiences = new Set<Audience>();
  readonly #stopping = new AbortController();
  readonly #mail = new LocalMail();
  readonly #tasks = taskStore();
  readonly #started: Promise<void>;

  /** `legacy` is how a legacy client is reached. A modern one opens subscriptions. */
  constructor(
    private readonly host: Host,
    client: ClientTerms,
    legacy: Audience | undefined,
  ) {
    this.#switchboard = new Switchboard(host, client, {
      notify: (...notice) => {
        for (const audience of this.#audiences) audience.notify(...notice);
      },
      ask: legacy?.ask,
    });
    this.#started = waitFor(this.#switchboard.enableWanted(), START_MS, ignore).then(() => {
      if (legacy) this.#audiences.add(legacy);
      void this.#switchboard.watch(this.#stopping.signal);
    });
  }

  async answer(id: Id, exchange: Exchange): Promise<Result> {
    const { method, params, signal } = exchange;
    if (method !== 'ping') await this.#started;
    const desk = this.#desk();
    if (method === 'subscriptions/listen') {
      return listen(id, desk, exchange, async (audience) => {
        this.#audiences.add(audience);
        return { ended: whenAborted(signal).then(() => this.#audiences.delete(audience)) };
      });
    }
    const [startedAt, subject] = [Date.now(), subjectOf(method, params)];
    const log = (outcome: string): void => {
      if (subject === undefined) return;
      const { serverId, tool: target } = (params.arguments ?? {}) as Fields;
      const isOwn = desk.ownTools.some(({ definition }) => definition.name === subject);
      // A URI can hold arguments.
      const used = method === 'tools/call' ? { tool: subject } : { method, prompt: params.name };
      this.host.logger.info(
        { ...used, ...(isOwn && { serverId, target }), outcome, ms: Date.now() - startedAt },
        'call',
      );
    };
    try {
      const result = await route(desk, exchange);
      if (method === 'logging/setLevel') this.#switchboard.logLevel = params.level as string;
      log(result.isError ? 'tool_error' : 'ok');
      return result;
    } catch (error) {
      log(failedOutcome(error, signal));
      return recover(error, exchange);
    }
  }

  tellRootsChanged(): void {
    for (const link of this.#switchboard.links.values()) link.tellRootsChanged();
  }

  close(): Promise<void> {
    this.#stopping.abort();
    return this.#switchboard.close();
  }

  #desk(): Desk {
    const switchboard = this.#switchboard;
    return {
      get links() {
        return [...switchboard.links.values()];
      },
      ownTools: capabilityTools(switchboard),
      mail: this.#mail,
      tasks: { get: (id) => this.#tasks.get(id), add: (id, task) => this.#tasks.set(id, task) },
      onServed: (serverId) => switchboard.tellServed(serverId),
      guard: (_link, _exchange, work) => switchboard.requireRecentTrust().then(() => work({})),
    };
  }
}
