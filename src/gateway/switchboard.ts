// Which servers are on. The profile says which may be, and the registry for how long.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { type LookoutClient, LookoutError } from '../client/index.js';
import { Link, type LinkSettings } from './link.js';
import { type Profile, prefixOf, ruleFor } from './profile.js';
import { explain, NotConnected, Refusal } from './refusal.js';

const RETRY_MS = 1000;
/** A healthy gateway hears from the registry at least this often. */
const WAIT_SECONDS = 20;
/** How long a call waits for the registry's word, when the last is too old. */
const CONFIRM_MS = 5000;

export class Switchboard {
  readonly links = new Map<string, Link>();
  /** The servers that are on from the start and not disabled since, each with the last reason why it was off. */
  readonly #wanted = new Map<string, string | undefined>();
  #confirmedAt = Date.now();
  /** How many batches the feed has brought. */
  #feedBatches = 0;

  constructor(
    readonly client: LookoutClient,
    readonly profile: Profile,
    readonly settings: LinkSettings,
    readonly logger: Logger,
  ) {
    for (const [name, { enabled }] of Object.entries(profile.servers)) if (enabled) this.#wanted.set(name, undefined);
  }

  /** A server without its credential is switched on too, as a placeholder. */
  async enable(serverId: string): Promise<Link> {
    const rule = ruleFor(this.profile, serverId);
    if (!rule) {
      throw new Refusal(`${serverId} is not in the gateway's profile. Only the user can add it, by editing that file.`);
    }
    const batchesBefore = this.#feedBatches;
    const discovery = await this.client.discover(serverId).catch((error) => {
      if (error instanceof LookoutError && ['not_found', 'forbidden'].includes(error.code)) this.#switchOff(serverId);
      throw error;
    });
    const known = this.links.get(serverId);
    if (!known) this.#requireFreePrefix(serverId, prefixOf(serverId, rule));
    const link = known ?? new Link(discovery, rule, this.settings);
    this.links.set(serverId, link);
    try {
      // News that came while the discovery was on its way was not checked against this server.
      if (batchesBefore !== this.#feedBatches) await this.#revalidate();
      if (known) await link.adopt(discovery);
      await link.refresh();
    } catch (error) {
      if (!(error instanceof NotConnected)) {
        if (!known) this.#switchOff(serverId);
        throw error;
      }
    }
    if (this.links.get(serverId) !== link) throw new Refusal(`${serverId} was switched off meanwhile.`);
    this.logger.info({ serverId, tools: link.tools.size, withheld: link.withheld }, 'enabled');
    return link;
  }

  disable(serverId: string): boolean {
    this.#wanted.delete(serverId);
    return this.#switchOff(serverId);
  }

  /** An outage of the registry is no revocation, but a revocation could hide behind a long one. */
  async requireRecentTrust(): Promise<void> {
    if (Date.now() - this.#confirmedAt < this.profile.limits.outageSeconds * 1000) return;
    await this.#revalidate(AbortSignal.timeout(CONFIRM_MS)).catch(() => {
      throw new Refusal('The registry cannot be reached, so it is not known whether this server is still trusted.');
    });
  }

  async enableWanted(): Promise<void> {
    const missing = [...this.#wanted].filter(([serverId]) => !this.links.has(serverId));
    await Promise.all(
      missing.map(async ([serverId, lastReason]) => {
        const reason = await this.enable(serverId).then(() => undefined, explain);
        if (reason && reason !== lastReason) this.logger.warn({ serverId, reason }, 'not enabled');
        if (this.#wanted.has(serverId)) this.#wanted.set(serverId, reason);
      }),
    );
  }

  /** Until the signal, keeps the enabled servers in step with the registry. */
  async watch(signal: AbortSignal): Promise<void> {
    let isRetrying = false;
    let isLost = false;
    while (!signal.aborted) {
      try {
        for await (const _ of this.client.followChanges({ from: 'now', wait: WAIT_SECONDS }, { signal })) {
          this.#feedBatches++;
          // A feed entry only says that something changed, so ask again how each enabled server stands.
          await this.#revalidate(signal);
          isLost = false;
          if (isRetrying) continue;
          isRetrying = true;
          void this.enableWanted().finally(() => {
            isRetrying = false;
          });
        }
      } catch (error) {
        if (signal.aborted) return;
        if (!isLost) this.logger.warn({ reason: (error as Error).message }, 'registry lost');
        isLost = true;
        if (error instanceof LookoutError && ['unauthenticated', 'forbidden'].includes(error.code)) {
          for (const serverId of this.links.keys()) this.#switchOff(serverId);
        }
        await sleep(Math.max(RETRY_MS, ((error as LookoutError).retryAfterSeconds ?? 0) * 1000), null, { ref: false });
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.links.values()].map((link) => link.close()));
  }

  async #revalidate(signal?: AbortSignal): Promise<void> {
    const records = [...this.links].map(([serverId, { capabilityVersion = '' }]) => ({ serverId, capabilityVersion }));
    const askedAt = Date.now();
    const { results = [] } = records.length > 0 ? await this.client.revalidateMemory({ records }, { signal }) : {};
    this.#confirmedAt = askedAt;
    for (const { serverId, state } of results) {
      if (state === 'gone') this.#switchOff(serverId);
      // Not awaited: a slow server must not delay the news of another's revocation.
      if (state === 'changed') void this.#catchUp(serverId);
    }
  }

  async #catchUp(serverId: string): Promise<void> {
    try {
      const discovery = await this.client.discover(serverId, { probe: false });
      await this.links.get(serverId)?.adopt(discovery);
      await this.links.get(serverId)?.refresh();
    } catch (error) {
      this.logger.warn({ serverId, reason: explain(error) }, 'not refreshed');
    }
  }

  #switchOff(serverId: string): boolean {
    const link = this.links.get(serverId);
    if (!link) return false;
    this.links.delete(serverId);
    void link.close();
    this.logger.info({ serverId }, 'switched off');
    this.settings.onToolsChanged();
    return true;
  }

  /** Editors remember a person's consent by a tool's name, so no server may take the prefix of one that the profile names. */
  #requireFreePrefix(serverId: string, prefix: string): void {
    const named = Object.entries(this.profile.servers).map(([name, rule]) => [name, prefixOf(name, rule)]);
    const enabled = [...this.links].map(([name, link]) => [name, link.prefix]);
    const [rival] = [...named, ...enabled].find(([name, taken]) => name !== serverId && taken === prefix) ?? [];
    if (rival) throw new Refusal(`${serverId} and ${rival} have the same prefix. Give one another in the profile.`);
  }
}
