// Which servers are on. The profile says which may be, and the registry for how long.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { type LookoutClient, LookoutError, type Schemas } from '../../client/index.js';
import type { Switches } from '../capability-tools.js';
import { explain, NotConnected, Refusal } from '../errors.js';
import type { Audience, ClientTerms } from '../protocol/request.js';
import { foundIn, RecentGoals } from '../recent-goals.js';
import { changeNoticeOf, Link } from '../upstream/upstream.js';
import { ignore } from '../waiting.js';
import type { Surroundings } from './credentials.js';
import { packageWay } from './packages.js';
import { exposes, type Profile, prefixOf, type Rule, ruleFor, startsPackage } from './profile.js';
import { remoteWay } from './remotes.js';

export interface Host extends Pick<Surroundings, 'environment'> {
  registry: LookoutClient;
  profile: Profile;
  logger: Logger;
}

const RETRY_MS = 1000;
/** A healthy gateway hears from the registry at least this often. */
const WAIT_SECONDS = 20;
/** How long a call waits for the registry to answer, when the last answer is too old to rely on. */
const CONFIRM_MS = 5000;

export class Switchboard implements Switches {
  logLevel: string | undefined;
  readonly links = new Map<string, Link>();
  /** The servers that are on from the start and not disabled since, each with the last reason why it was off. */
  readonly #wanted = new Map<string, string | undefined>();
  readonly #goals = new RecentGoals();
  #confirmedAt = Date.now();
  /** How many batches the feed has brought. */
  #feedBatches = 0;

  /** Counts the questions to the registry, so that a slow answer cannot undo a later one. */
  #turn = 0;
  readonly #starts = new WeakMap<Link, Promise<void>>();
  readonly #adopted = new WeakMap<Link, { turn: number; capabilityVersion: string }>();

  constructor(
    private readonly host: Host,
    private readonly client: ClientTerms,
    private readonly audience: Audience,
  ) {
    for (const [name, { enabled }] of Object.entries(host.profile.servers))
      if (enabled) this.#wanted.set(name, undefined);
  }

  async search(request: Schemas['SearchRequest'], signal: AbortSignal): Promise<Schemas['SearchResult']> {
    const result = await this.host.registry.search(request, { signal });
    if (this.host.profile.feedback) this.#goals.note('', foundIn(request, result));
    return result;
  }

  tellServed(serverId: string): void {
    const query = this.#goals.take('', serverId);
    if (query) this.host.registry.sendFeedback({ query, serverId }).catch(ignore);
  }

  describe(serverId: string, signal: AbortSignal): Promise<Schemas['Synopsis']> {
    return this.host.registry.getSynopsis(serverId, { signal });
  }

  stateOf(serverId: string): string {
    return ruleFor(this.host.profile, serverId) ? 'can_be_enabled' : 'not_in_profile';
  }

  async enable(serverId: string): Promise<Link> {
    const rule = ruleFor(this.host.profile, serverId);
    if (!rule)
      throw new Refusal(`${serverId} is not in the gateway's profile. Only the user can add it, by editing that file.`);
    const [batchesBefore, turn] = [this.#feedBatches, ++this.#turn];
    const discovery = await this.#discover(serverId, true);
    const known = this.links.get(serverId);
    if (known) {
      // A failed start closes the link, so a second request to enable it waits for the first and shares its outcome.
      await this.#starts.get(known);
      await this.#check(known, discovery, turn, batchesBefore);
      return known;
    }
    this.#requireFreePrefix(serverId, prefixOf(serverId, rule));
    const link = this.#linkTo(discovery, rule);
    this.links.set(serverId, link);
    const start = this.#check(link, discovery, turn, batchesBefore).then(
      () => {
        this.#starts.delete(link);
        this.#announce(link);
      },
      (error) => {
        this.#switchOff(serverId, link);
        throw error;
      },
    );
    this.#starts.set(link, start);
    await start;
    return link;
  }

  async disable(serverId: string): Promise<boolean> {
    this.#wanted.delete(serverId);
    return this.#switchOff(serverId);
  }

  /** An outage of the registry is no revocation, but a revocation could hide behind a long one. */
  async requireRecentTrust(): Promise<void> {
    if (Date.now() - this.#confirmedAt < this.host.profile.limits.outageSeconds * 1000) return;
    await this.#revalidate(AbortSignal.timeout(CONFIRM_MS)).catch(() => {
      throw new Refusal('The registry cannot be reached, so it is not known whether this server is still trusted.');
    });
  }

  async enableWanted(): Promise<void> {
    const missing = [...this.#wanted].filter(([serverId]) => !this.links.has(serverId));
    await Promise.all(
      missing.map(async ([serverId, lastReason]) => {
        const reason = await this.enable(serverId).then(() => undefined, explain);
        if (reason && reason !== lastReason) this.host.logger.warn({ serverId, reason }, 'not enabled');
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
        for await (const _ of this.host.registry.followChanges({ from: 'now', wait: WAIT_SECONDS }, { signal })) {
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
        if (!isLost) this.host.logger.warn({ reason: (error as Error).message }, 'registry lost');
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

  #linkTo(discovery: Schemas['Discovery'], rule: Rule): Link {
    const { registry, profile, environment, logger } = this.host;
    const surroundings = { ...profile, environment };
    const link = new Link(discovery, this.client, {
      ...(startsPackage(rule)
        ? packageWay(rule, surroundings, registry, logger)
        : remoteWay(rule, this.client, surroundings)),
      prefix: prefixOf(discovery.serverId, rule),
      unpinned: rule.unpinned,
      allow: rule.allow ?? [],
      limits: profile.limits,
      exposes: (kind, offer) => exposes(rule, kind, offer),
      getApprovedWording: (...question) => registry.getApprovedWording(...question),
    });
    link.line.logLevel = this.logLevel;
    void link.attach(this.audience);
    return link;
  }

  async #discover(serverId: string, probe: boolean, signal?: AbortSignal): Promise<Schemas['Discovery']> {
    return this.host.registry.discover(serverId, { signal, ...(!probe && { probe }) }).catch((error) => {
      if (error instanceof LookoutError && ['not_found', 'forbidden'].includes(error.code)) this.#switchOff(serverId);
      throw error;
    });
  }

  async #check(link: Link, discovery: Schemas['Discovery'], turn: number, batchesBefore: number): Promise<void> {
    const { serverId } = link;
    await this.#adopt(link, discovery, turn);
    // The feed moved while we were asking, and this server was not yet enabled then. So check it again.
    if (batchesBefore !== this.#feedBatches) await this.#revalidate();
    await link.fresh('tools').catch((error) => (error instanceof NotConnected ? undefined : Promise.reject(error)));
    if (this.links.get(serverId) !== link) throw new Refusal(`${serverId} was switched off meanwhile.`);
    const { offers, withheld } = await link.admitted('tools');
    this.host.logger.info({ serverId, tools: offers.size, withheld: withheld.length }, 'enabled');
  }

  async #adopt(link: Link, discovery: Schemas['Discovery'], turn: number): Promise<void> {
    if (turn < (this.#adopted.get(link)?.turn ?? 0)) return;
    this.#adopted.set(link, { turn, capabilityVersion: discovery.capabilityMemory.capabilityVersion });
    if (link.approval !== discovery) await link.adopt(discovery);
  }

  async #revalidate(signal?: AbortSignal): Promise<void> {
    const records = [...this.links].map(([serverId, link]) => ({
      serverId,
      capabilityVersion: this.#adopted.get(link)?.capabilityVersion ?? '',
    }));
    const askedAt = Date.now();
    const { results = [] } =
      records.length > 0 ? await this.host.registry.revalidateMemory({ records }, { signal }) : {};
    const catchUp = async ({ serverId, state }: (typeof results)[number]): Promise<void> => {
      const [link, turn] = [this.links.get(serverId), ++this.#turn];
      if (state === 'gone') this.#switchOff(serverId);
      if (state !== 'changed' || !link) return;
      const discovery = await this.#discover(serverId, false, signal).catch((error) =>
        this.links.has(serverId) ? Promise.reject(error) : undefined,
      );
      if (discovery) await this.#adopt(link, discovery, turn);
    };
    await Promise.all(results.map(catchUp));
    this.#confirmedAt = askedAt;
  }

  #announce({ line: { connection } }: Link): void {
    for (const kind of ['tools', 'prompts', 'resources'] as const)
      if (kind === 'tools' || connection?.announces(kind)) this.audience.notify(changeNoticeOf(kind));
  }

  #switchOff(serverId: string, link = this.links.get(serverId)): boolean {
    if (!link || this.links.get(serverId) !== link) return false;
    this.links.delete(serverId);
    if (!this.#starts.has(link)) this.#announce(link);
    link.close().catch(ignore);
    this.host.logger.info({ serverId }, 'switched off');
    return true;
  }

  /** Editors remember a person's consent by a tool's name, so no server may take the prefix of one that the profile names. */
  #requireFreePrefix(serverId: string, prefix: string): void {
    const named = Object.entries(this.host.profile.servers).map(([name, rule]) => [name, prefixOf(name, rule)]);
    const enabled = [...this.links].map(([name, link]) => [name, link.settings.prefix]);
    const [rival] = [...named, ...enabled].find(([name, taken]) => name !== serverId && taken === prefix) ?? [];
    if (rival) throw new Refusal(`${serverId} and ${rival} have the same prefix. Give one another in the profile.`);
  }
}
