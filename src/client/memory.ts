// Capability memory: where a capability was found, kept only as long as the registry's policy allows.
import type { Schemas } from '../generated/api.js';
import type { CallOptions } from './calls.js';
import { LookoutError } from './errors.js';
import { inMemoryStore, type MemoryBinding, type MemoryRecord, type MemoryStore } from './memory-store.js';
import type { Reader } from './reader.js';

export interface MemoryOptions {
  client: Reader;
  /** In memory unless given. Several identities can share one. */
  store?: MemoryStore;
  /** Whether the registry is told of each capability that is remembered, to improve its search. True unless given. */
  feedback?: boolean;
  /** Milliseconds since 1970. */
  now?: () => number;
}

export type RankedMatch = Schemas['Match'] & { remembered: boolean };

const REVALIDATION_BATCH = 500;
const FEEDBACK_MS = 2000;
const MOST_RECORDS = 2000;
const SWEEP_EVERY_MS = 600_000;
/** Enough to settle a near tie for the server that worked before, and too little to hide a better one. */
const FAMILIARITY = 1.05;

const scopeOf = ({ registry, tenant, workload, user }: MemoryBinding): string =>
  JSON.stringify([registry, tenant, workload, user]);

const normalised = (capability: string): string =>
  capability.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();

const sameRecord = (a: MemoryRecord, b: MemoryRecord): boolean =>
  a.capability === b.capability && a.serverId === b.serverId;

/** A record from the future means that the clock was set back, and then its age is unknown. */
const isFresh = (record: MemoryRecord, now: number): boolean =>
  record.lastUsedAt <= now &&
  now < record.rememberedAt + record.maxAgeSeconds * 1000 &&
  now < record.lastUsedAt + record.inactivityTimeoutSeconds * 1000;

/** The registry's policy can only shorten a record's life. */
const underPolicy = (record: MemoryRecord, policy: Schemas['MemoryPolicy']): MemoryRecord => ({
  ...record,
  maxAgeSeconds: Math.min(record.maxAgeSeconds, policy.maxAgeSeconds),
  inactivityTimeoutSeconds: Math.min(record.inactivityTimeoutSeconds, policy.inactivityTimeoutSeconds),
});

export const createMemory = (options: MemoryOptions): CapabilityMemory => new CapabilityMemory(options);

export class CapabilityMemory {
  readonly #client: Reader;
  readonly #store: MemoryStore;
  readonly #now: () => number;
  readonly #feedback: boolean;
  #scope: string | undefined;
  #sweptAt = Number.NEGATIVE_INFINITY;
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor({ client, store = inMemoryStore(), now = () => Date.now(), feedback = true }: MemoryOptions) {
    this.#feedback = feedback;
    this.#client = client;
    this.#store = store;
    this.#now = now;
  }

  /**
   * Notes that the server of this discovery served a capability. Name the capability in a few general words, since they
   * are stored. Gives undefined where the policy forbids remembering.
   */
  async remember(
    capability: string,
    { serverId, capabilityMemory: policy }: Schemas['Discovery'],
  ): Promise<MemoryRecord | undefined> {
    const binding = this.#bindingOf(policy.binding);
    const scope = await this.#become(binding);
    const { capabilityVersion, maxAgeSeconds, inactivityTimeoutSeconds, revalidationRequired } = policy;
    const now = this.#now();
    const record: MemoryRecord = {
      capability: normalised(capability),
      serverId,
      capabilityVersion,
      binding,
      rememberedAt: now,
      lastUsedAt: now,
      maxAgeSeconds,
      inactivityTimeoutSeconds,
      revalidationRequired,
    };
    await this.#change(scope, (records) => [record, ...records.filter((other) => !sameRecord(other, record))]);
    await this.#sweep();
    if (!isFresh(record, now)) return undefined;
    // Remembering works without the registry, and with one that is too old to take feedback.
    const call = { signal: AbortSignal.timeout(FEEDBACK_MS) };
    if (this.#feedback) await this.#client.sendFeedback({ query: capability, serverId }, call).catch(() => {});
    return record;
  }

  /**
   * The records for a capability, or all, that still hold, the last remembered first. While the registry cannot confirm
   * them there are none, and they are kept for later. Only a recall by name counts as a use.
   */
  async recall(capability?: string, call?: CallOptions): Promise<MemoryRecord[]> {
    try {
      const scope = await this.#become(this.#bindingOf(await this.#client.whoami(call)));
      const wanted = (await this.#change(scope, (records) => records)).filter(
        (record) => capability === undefined || record.capability === normalised(capability),
      );
      return wanted.length > 0 ? await this.#confirm(scope, wanted, capability !== undefined, call) : [];
    } catch (error) {
      if (!(error instanceof LookoutError)) throw error;
      if (error.status !== 401 && error.status !== 403) return [];
      await this.#become(undefined);
      throw error;
    }
  }

  /** Always a new search, so that a better server is found. Memory only settles near ties. */
  async search(request: Schemas['SearchRequest'], call?: CallOptions): Promise<RankedMatch[]> {
    const [{ matches }, records] = await Promise.all([
      this.#client.search(request, call),
      this.recall(request.query ?? '', call),
    ]);
    const known = new Set(records.map(({ serverId }) => serverId));
    const weight = ({ score, remembered }: RankedMatch): number => score * (remembered ? FAMILIARITY : 1);
    return matches
      .map((match) => ({ ...match, remembered: known.has(match.serverId) }))
      .sort((a, b) => weight(b) - weight(a));
  }

  /** Deletes what this identity remembers of one server, or of all. */
  async forget(serverId?: string, call?: CallOptions): Promise<void> {
    const scope = this.#scope ?? (await this.#become(this.#bindingOf(await this.#client.whoami(call))));
    await this.#change(scope, (records) => records.filter((record) => serverId && record.serverId !== serverId));
  }

  async #confirm(scope: string, wanted: MemoryRecord[], used: boolean, call?: CallOptions): Promise<MemoryRecord[]> {
    const policies = await this.#revalidate(
      wanted.filter(({ revalidationRequired }) => revalidationRequired),
      call,
    );
    const isWanted = (record: MemoryRecord): boolean =>
      wanted.some((other) => sameRecord(other, record) && other.capabilityVersion === record.capabilityVersion);
    const kept = await this.#change(scope, (records) =>
      records.flatMap((stored) => {
        const policy = policies.get(stored.serverId);
        if (policy === null) return [];
        if (policy && policy.capabilityVersion !== stored.capabilityVersion) return [];
        if (policy && scopeOf(this.#bindingOf(policy.binding)) !== scope) return [];
        const record = policy ? underPolicy(stored, policy) : stored;
        return used && isWanted(record) && isFresh(record, this.#now())
          ? { ...record, lastUsedAt: this.#now() }
          : record;
      }),
    );
    return kept.filter(isWanted);
  }

  /** Each server's present policy, or null where it is gone. */
  async #revalidate(records: MemoryRecord[], call?: CallOptions): Promise<Map<string, Schemas['MemoryPolicy'] | null>> {
    const versions = new Map(records.map(({ serverId, capabilityVersion }) => [serverId, capabilityVersion]));
    const asked = [...versions].map(([serverId, capabilityVersion]) => ({ serverId, capabilityVersion }));
    const policies = new Map<string, Schemas['MemoryPolicy'] | null>(asked.map(({ serverId }) => [serverId, null]));
    while (asked.length > 0) {
      const { results } = await this.#client.revalidateMemory({ records: asked.splice(0, REVALIDATION_BATCH) }, call);
      for (const { serverId, capabilityMemory } of results) policies.set(serverId, capabilityMemory ?? null);
    }
    return policies;
  }

  #bindingOf({ tenant, workload, user }: Omit<MemoryBinding, 'registry'>): MemoryBinding {
    return { registry: this.#client.url, workload, ...(tenant && { tenant }), ...(user && { user }) };
  }

  /** What this memory held for another identity goes. */
  async #become(binding: MemoryBinding | undefined): Promise<string> {
    const former = this.#scope;
    this.#scope = binding && scopeOf(binding);
    const scope = this.#scope ?? '';
    if (former && former !== scope) await this.#change(former, () => []);
    return scope;
  }

  /** One change at a time. What has expired, or belongs to another binding, neither goes in nor comes out. */
  #change(scope: string, change: (records: MemoryRecord[]) => MemoryRecord[]): Promise<MemoryRecord[]> {
    const holds = (record: MemoryRecord): boolean => isFresh(record, this.#now()) && scopeOf(record.binding) === scope;
    const changed = this.#lastChange.then(async () => {
      const stored = await this.#store.read(scope);
      const records = change(stored.filter(holds)).filter(holds).slice(0, MOST_RECORDS);
      if (JSON.stringify(records) !== JSON.stringify(stored)) await this.#store.write(scope, records);
      return records;
    });
    this.#lastChange = changed.catch(() => {});
    return changed;
  }

  async #sweep(): Promise<void> {
    if (this.#now() < this.#sweptAt + SWEEP_EVERY_MS) return;
    this.#sweptAt = this.#now();
    for (const scope of (await this.#store.scopes?.()) ?? []) await this.#change(scope, (records) => records);
  }
}
