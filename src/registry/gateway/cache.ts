// What the hosted gateway knows of the database, held once for each server, collection and caller. It follows the event
// log and forgets only what an event concerns. A value is given out only while the log has not moved past it, so an
// answer that the database was slow to give can never bring back an older approval.
import { LRUCache } from 'lru-cache';
import { openRequestsOf } from '../../db/access-requests.js';
import { connectionsOf, type StoredConnection } from '../../db/connections.js';
import type { Database } from '../../db/database.js';
import { CREDENTIAL_EVENTS, eventHeadsAfter } from '../../db/events.js';
import { listingsOf, remoteNamesLike, whyNotServed } from '../../db/listings.js';
import type { Access } from '../../domain/access/access.js';
import { type Collection, selects } from '../../domain/catalogue/collection.js';
import type { Listing } from '../../domain/catalogue/listing.js';
import { RegistryError } from '../../domain/errors.js';
import { requireCollection } from '../catalogue/collections.js';
import type { LogHead } from '../log-head.js';
import { type RuleSet, readRuleSet } from '../rules/rule-set.js';
import { digestAhead, onNames } from '../workload.js';

/** What some events have changed. */
export interface Changes {
  /** Too much to tell apart, or another database. */
  isEverything: boolean;
  names: Set<string>;
  /** The collections whose patterns fit one of the names. */
  collections: Set<string>;
  ofCollections: boolean;
  ofRules: boolean;
  /** The callers who must be identified again. */
  credentials: Set<string>;
  /** The callers who connected or disconnected an account, or whose access was granted or ended. */
  accounts: Set<string>;
}

/** `position` is where the event log stood when this was read. */
type Served = { position: number } & ({ listing: Listing } | { listing?: never; reason: string });
/** By server. */
type Accounts = Map<string, StoredConnection>;
/** By server, when each ends. */
type Grants = Map<string, number>;
/** With who may see each of its served names that has a remote. */
interface Members {
  collection: Collection;
  members: Map<string, Access>;
}

interface Slot<Value> {
  loading: Promise<unknown>;
  value?: Value;
}

const EVENTS_A_ROUND = 1000;
const MOST_ROUNDS = 50;
const SERVER_BYTES = 48 * 2 ** 20;
const ACCOUNT_BYTES = 16 * 2 ** 20;
const GRANT_BYTES = 8 * 2 ** 20;
const RULE_BYTES = 8 * 2 ** 20;
const SLOT_BYTES = 300;

const notCurrent = (): RegistryError =>
  new RegistryError('unavailable', 'This replica cannot confirm that it is current', { retryAfterSeconds: 1 });

export class GatewayCache {
  /** Called as soon as the cache has forgotten what has changed. */
  onChanges: ((changes: Changes) => void) | undefined;
  readonly #servers = new LRUCache<string, Slot<Served>>({ maxSize: SERVER_BYTES });
  readonly #accounts = new LRUCache<string, Slot<Accounts>>({ maxSize: ACCOUNT_BYTES });
  readonly #grants = new LRUCache<string, Slot<Grants>>({ maxSize: GRANT_BYTES });
  readonly #rules = new LRUCache<string, Slot<RuleSet>>({ maxSize: RULE_BYTES });
  readonly #collections = new Map<string, { collection?: Collection; members?: Promise<Members> }>();
  /** The position of the last change to each caller's credentials, for those since `#keysKnownFrom`. */
  readonly #keyChanges = new Map<string, number>();
  #keysKnownFrom: number;
  #seq: number;
  #catchingUp: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly head: LogHead,
  ) {
    this.#seq = head.seq;
    this.#keysKnownFrom = head.seq;
  }

  get isCurrent(): boolean {
    return this.#seq === this.head.seq && this.head.generation !== undefined;
  }

  /** A replica that cannot tell whether it has missed a revocation makes no call. */
  async catchUp(): Promise<void> {
    for (let round = 0; !this.isCurrent; round++) {
      if (round === MOST_ROUNDS) throw notCurrent();
      this.#catchingUp ??= this.#advance().finally(() => {
        this.#catchingUp = undefined;
      });
      await this.#catchingUp;
    }
  }

  /** Whether the caller's credential is known not to have changed since position `seq` of the event log. */
  isKeyUnchanged(callerId: string, seq: number): boolean {
    return (
      this.isCurrent && seq >= this.#keysKnownFrom && seq <= this.#seq && (this.#keyChanges.get(callerId) ?? 0) <= seq
    );
  }

  server(name: string): Promise<Served> {
    const { db } = this.database;
    return this.#current(this.#servers, name, (position) =>
      onNames(db, [name], async (): Promise<Served> => {
        const [listing] = await listingsOf(db, [name]);
        if (!listing) return { position, reason: await whyNotServed(db, name) };
        await digestAhead(listing.remotes.map(({ pin }) => pin));
        return { position, listing };
      }),
    );
  }

  accounts(userId: string): Promise<Accounts> {
    return this.#current(this.#accounts, userId, async () => {
      const rows = await connectionsOf(this.database.db, userId);
      return new Map(rows.map((row) => [row.name, row]));
    });
  }

  grants(callerId: string): Promise<Grants> {
    return this.#current(this.#grants, callerId, async () => {
      const rows = await openRequestsOf(this.database.db, callerId);
      return new Map(rows.filter(({ status }) => status === 'granted').map(({ name, until }) => [name, until ?? 0]));
    });
  }

  rules(): Promise<RuleSet> {
    return this.#current(this.#rules, '', () => readRuleSet(this.database.db));
  }

  /** For a renewed token, which is no event. */
  forgetAccounts(userId: string): void {
    this.#accounts.delete(userId);
  }

  async collection(collectionId: string): Promise<Members> {
    if (!this.isCurrent) await this.catchUp();
    const { db } = this.database;
    const slot = this.#collections.get(collectionId) ?? {};
    const read = async (): Promise<Members> => {
      const collection = await requireCollection(db, collectionId);
      slot.collection = collection;
      const rows = await remoteNamesLike(db, collection.include);
      const selected = rows.filter(({ name }) => selects(collection, name));
      return { collection, members: new Map(selected.map(({ name, access }) => [name, access])) };
    };
    slot.members ??= read().catch((error) => {
      slot.members = undefined;
      if (!slot.collection) this.#collections.delete(collectionId);
      throw error;
    });
    this.#collections.set(collectionId, slot);
    return slot.members;
  }

  async #current<Value extends object>(
    slots: LRUCache<string, Slot<Value>>,
    key: string,
    load: (position: number) => Promise<Value>,
  ): Promise<Value> {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      if (!this.isCurrent) await this.catchUp();
      const known = slots.get(key);
      if (known?.value && this.isCurrent) return known.value;
      if (known) {
        await known.loading;
        continue;
      }
      const slot: Slot<Value> = {
        loading: load(this.#seq).then(
          (value) => {
            const text = JSON.stringify(value, (_, part) => (part instanceof Map ? [...part.values()] : part));
            const size = Math.min(SLOT_BYTES + 2 * text.length, slots.maxSize / 2);
            // An event may have made it out of date meanwhile.
            if (slots.peek(key) === slot) slots.set(key, { ...slot, value }, { size });
          },
          (error) => {
            if (slots.peek(key) === slot) slots.delete(key);
            throw error;
          },
        ),
      };
      slots.set(key, slot, { size: SLOT_BYTES });
      await slot.loading;
    }
    throw notCurrent();
  }

  async #advance(): Promise<void> {
    const { database, head } = this;
    if (head.generation === undefined) {
      await head.confirm(database.db);
      // An answer that took this long is out of date itself, but the next may be quick.
      if (head.generation === undefined) await head.confirm(database.db);
      if (head.generation === undefined) throw notCurrent();
    }
    const target = head.seq;
    if (target === this.#seq) return;
    const events = target > this.#seq ? await eventHeadsAfter(database.db, this.#seq, EVENTS_A_ROUND) : [];
    const isEverything =
      target < this.#seq ||
      events.length === EVENTS_A_ROUND ||
      events.some(({ type }) => type === 'signing_key' || type === 'config');
    const callersIn = (...types: string[]): Set<string> =>
      new Set(events.flatMap(({ type, callerId }) => (types.includes(type) && callerId) || []));
    this.#seq = Math.max(target, events.at(-1)?.seq ?? 0);
    head.advance(this.#seq);
    const names = [...new Set(events.flatMap(({ type, name }) => (type !== 'connection' && name) || []))];
    const concerned = [...this.#collections].filter(([, { collection }]) =>
      names.some((name) => !collection || selects(collection, name)),
    );
    this.#forget({
      isEverything,
      names: new Set(names),
      collections: new Set(concerned.map(([id]) => id)),
      ofCollections: events.some(({ type }) => type === 'collection'),
      ofRules: events.some(({ type }) => type === 'rule'),
      credentials: callersIn(...CREDENTIAL_EVENTS),
      accounts: callersIn('connection', 'access_decided'),
    });
  }

  #forget(changes: Changes): void {
    const { isEverything, names, collections, ofCollections, credentials, accounts } = changes;
    for (const name of names) this.#servers.delete(name);
    for (const userId of accounts) for (const slots of [this.#accounts, this.#grants]) slots.delete(userId);
    if (isEverything || changes.ofRules) this.#rules.clear();
    for (const id of collections) this.#collections.set(id, { collection: this.#collections.get(id)?.collection });
    for (const id of credentials) this.#keyChanges.set(id, this.#seq);
    if (isEverything || ofCollections) this.#collections.clear();
    if (isEverything) for (const slots of [this.#servers, this.#accounts, this.#grants]) slots.clear();
    if (isEverything || this.#keyChanges.size > 10 * EVENTS_A_ROUND) {
      this.#keyChanges.clear();
      this.#keysKnownFrom = this.#seq;
    }
    this.onChanges?.(changes);
  }
}
