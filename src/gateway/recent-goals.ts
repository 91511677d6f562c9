// The goal for which each server was last found. If a call to it then succeeds, search is told that it served that goal.
import { LRUCache } from 'lru-cache';
import type { Schemas } from '../client/index.js';

export type Found = [serverId: string, goal: string][];

const REMEMBERED_MS = 900_000;
const MOST_NOTED = 10;
const LONGEST_GOAL = 2000;

export function foundIn({ query }: Schemas['SearchRequest'], { matches, steps = [] }: Schemas['SearchResult']): Found {
  // A server is noted for the goal at which it ranks best. Among equals a step wins over the whole task.
  const lists = [...steps.map((step) => ({ ...step, matches: step.matches.slice(0, 3) })), { query, matches }];
  const best = new Map<string, { goal: string; place: number }>();
  for (const { query: goal, matches: found } of lists) {
    for (const [index, { serverId, fit }] of found.slice(0, MOST_NOTED).entries()) {
      const place = index + (fit === 'weak' ? MOST_NOTED : 0);
      if (goal?.trim() && place < (best.get(serverId)?.place ?? Infinity)) best.set(serverId, { goal, place });
    }
  }
  return [...best].map(([serverId, { goal }]) => [serverId, goal.slice(0, LONGEST_GOAL).toWellFormed()]);
}

export class RecentGoals {
  readonly #goals = new LRUCache<string, string>({
    maxSize: 2 ** 22,
    sizeCalculation: (goal, key) => goal.length + key.length,
    ttl: REMEMBERED_MS,
  });

  note(userId: string, found: Found): void {
    // A copy, since a slice would keep the whole query alive.
    for (const [serverId, goal] of found) this.#goals.set(`${serverId} ${userId}`, structuredClone(goal));
  }

  /** Returns the goal and forgets it, so that many calls after one search send one feedback. */
  take(userId: string, serverId: string): string | undefined {
    if (this.#goals.size === 0) return undefined;
    const goal = this.#goals.get(`${serverId} ${userId}`);
    this.#goals.delete(`${serverId} ${userId}`);
    return goal;
  }
}
