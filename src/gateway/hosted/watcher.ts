// A client with an open stream. It gets the notices of its servers, and is told when that set of servers changes.
import { LISTS } from '../../connector/lists.js';
import { isWithdrawal } from '../../registry/gateway/approval.js';
import type { Audience } from '../protocol/request.js';
import { changeNoticeOf, type Link } from '../upstream/upstream.js';
import { ignore } from '../waiting.js';

export class Listener {
  #links = new Set<Link>();
  #syncing: Promise<void> = Promise.resolve();
  #isClosed = false;

  /** `present` gives the client's links, or throws where it has no more right to listen. */
  constructor(
    private readonly audience: Audience,
    private readonly present: () => Promise<Link[]>,
  ) {}

  has(name: string): boolean {
    return [...this.#links].some(({ serverId }) => serverId === name);
  }

  /** Resolves once the servers have agreed to tell of changes, or have been given up on. */
  async open(links: Link[]): Promise<void> {
    this.#links = new Set(links);
    await Promise.all(links.map((link) => this.#attach(link)));
  }

  sync(): Promise<void> {
    const run = async (): Promise<void> => {
      const links = new Set(
        await this.present().catch((error) => (isWithdrawal(error) ? this.#lose(error) : Promise.reject(error))),
      );
      if (this.#isClosed) return;
      const [gone, added] = [
        [...this.#links].filter((link) => !links.has(link)),
        [...links].filter((link) => !this.#links.has(link)),
      ];
      this.#links = links;
      for (const link of gone) link.detach(this.audience);
      for (const link of added) this.#attach(link).catch(ignore);
      if (gone.length + added.length > 0) this.#announce();
    };
    this.#syncing = this.#syncing.then(run, run);
    return this.#syncing;
  }

  close(): void {
    this.#isClosed = true;
    for (const link of this.#links) link.detach(this.audience);
  }

  #announce(): void {
    for (const kind of ['tools', 'prompts', 'resources'] as const) this.audience.notify(changeNoticeOf(kind));
  }

  #lose(error: unknown): never {
    this.#announce();
    throw error;
  }

  /** A change is seen by comparing lists, and the client may have had its own from another replica. */
  async #attach(link: Link): Promise<void> {
    await link.attach(this.audience);
    await link.glance('tools');
    const others = (['prompts', 'resourceTemplates', 'resources'] as const).filter((kind) =>
      link.line.connection?.announces(LISTS[kind].feature),
    );
    await Promise.all(others.map((kind) => link.glance(kind))).catch(ignore);
  }
}
