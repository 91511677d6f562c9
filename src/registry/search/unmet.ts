// The goals that nothing serves well, with those that mean the same counted together.
import { LRUCache } from 'lru-cache';
import { countUnmetGoals } from '../../db/reads.js';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import type { Schemas } from '../../generated/api.js';
import { wordVector } from '../../search/lessons.js';
import { product } from '../../search/vectors.js';
import type { Registry } from '../registry.js';
import { takeTurn } from '../workload.js';

/** Each takes a run of the model, the first time that it is listed. */
const MOST_WORDINGS = 500;
const SAME_MEANING = 0.6;
const SHOWN_WORDINGS = 10;

const vectors = new LRUCache<string, Float32Array>({ max: 2 * MOST_WORDINGS });

async function vectorsOf({ goalVectors }: Registry, texts: string[]): Promise<Float32Array[]> {
  const found: Float32Array[] = [];
  for (const text of texts) {
    const key = `${goalVectors.embedder?.model} ${text}`;
    const vector = vectors.get(key) ?? (await goalVectors.of(text));
    if (!vector) return texts.map(wordVector);
    vectors.set(key, vector);
    found.push(vector);
  }
  return found;
}

export async function listUnmetGoals(
  registry: Registry,
  caller: Caller,
  { days = 30, limit = 20 }: { days?: number; limit?: number },
): Promise<Schemas['UnmetGoals']> {
  requireRole(caller, 'admin');
  if (!registry.policy.search.keepsGoals) return { goals: [] };
  registry.readLog.addOnce('goals', caller);
  await registry.readLog.flush();
  const counted = await countUnmetGoals(registry.database.db, Date.now() - days * 86_400_000, MOST_WORDINGS + 1);
  const rows = counted.slice(0, MOST_WORDINGS);
  const groups: { vector: Float32Array; rows: typeof rows }[] = [];
  for (const [index, vector] of (
    await vectorsOf(
      registry,
      rows.map(({ query }) => query),
    )
  ).entries()) {
    if (index % 50 === 0) await takeTurn();
    const group = groups.find((other) => product(vector, other.vector) >= SAME_MEANING) ?? { vector, rows: [] };
    if (group.rows.push(rows[index] as (typeof rows)[number]) === 1) groups.push(group);
  }
  const goals = groups.map(({ rows: own }) => ({
    query: own[0]?.query as string,
    count: own.reduce((total, { count }) => total + count, 0),
    callers: new Set(own.flatMap(({ callers }) => callers)).size,
    lastAskedAt: new Date(Math.max(...own.map(({ lastAt }) => lastAt))).toISOString(),
    otherWordings: own.length > 1 ? own.slice(1, SHOWN_WORDINGS + 1).map(({ query }) => query) : undefined,
  }));
  const more = goals.length > limit || counted.length > rows.length;
  return {
    goals: goals.sort((a, b) => b.count - a.count).slice(0, limit),
    more: more || undefined,
  };
}
