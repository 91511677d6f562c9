// What all requests at one replica's gateway share.
import { LRUCache } from 'lru-cache';
import { type GatewayParts, gatewayOf } from '../../registry/gateway/parts.js';
import type { Registry } from '../../registry/registry.js';
import { NOTE_EVERY_MS } from '../../registry/rules/seen.js';
import type { RunningCall } from '../endpoint.js';
import { RecentGoals } from '../recent-goals.js';
import type { Watcher } from '../watcher.js';
import { NameStore } from './given-names.js';
import type { HttpRequest } from './http-request.js';
import { GatewayLimiters } from './limits.js';
import { type Announcement, ReplicaBus } from './replica-bus.js';
import { Sessions } from './sessions.js';
import { SetMap } from './set-map.js';
import { UpstreamPool } from './upstream-pool.js';

/** A request that stays open for its servers' notices. */
export interface Stream {
  http: HttpRequest;
  clientKey: string;
  watcher: Watcher;
  /** Set at `/gateway/mcp`. */
  enabled?: { dropsAt: number; mayList(serverId: string): boolean; noteUse(serverId: string): void };
  /** Checks the credential again, and ends the stream when that runs out. */
  identify(): Promise<void>;
  /** Carries out what the client has set in its session. */
  setSubscribed(uri: string, isWanted: boolean): Promise<unknown>;
}

export abstract class GatewayState {
  readonly parts: GatewayParts;
  readonly limiters: GatewayLimiters;
  readonly upstreams: UpstreamPool;
  readonly sessions: Sessions;
  readonly names: NameStore;
  readonly bus: ReplicaBus;
  readonly goals = new RecentGoals();
  /** The entries of callers' `seen` that this replica has lately stored, so that it need not store them again. */
  readonly noted = new LRUCache<string, true>({ max: 20_000, ttl: NOTE_EVERY_MS });
  /** These three are by caller. */
  readonly requests = new SetMap<string, HttpRequest>();
  readonly streams = new SetMap<string, Stream>();
  readonly calls = new SetMap<string, RunningCall>();

  constructor(
    readonly registry: Registry,
    readonly version: string,
  ) {
    const { database, stopping } = registry;
    this.parts = gatewayOf(registry);
    this.limiters = new GatewayLimiters(this.parts.limits, stopping);
    this.upstreams = new UpstreamPool(registry, this.limiters.results);
    this.sessions = new Sessions(this.parts.sealer, database.db);
    this.names = new NameStore(database);
    this.bus = new ReplicaBus(database, this.parts.sealer, (userId, announcement) => this.hear(userId, announcement));
  }

  /** Acts on what a caller has done, at this replica or at another. */
  abstract hear(userId: string, announcement: Announcement): void;
}
