import { matchesPattern } from '../offers/patterns.js';
import type { CallOptions } from './calls.js';
import type { LookoutClient } from './client.js';

const MOST_PATTERNS = 20;

/** A sentence for each of the first patterns that matches no stored name, with a name that it nearly does. For reviewers. */
export async function describeNearMisses(
  client: LookoutClient,
  patterns: string[],
  call?: CallOptions,
): Promise<string[]> {
  async function describe(pattern: string): Promise<string[]> {
    const exact = await client.listNames({ pattern, limit: 100 }, call);
    if (exact.metadata.nextCursor || exact.names.some(({ name }) => matchesPattern(pattern, name))) return [];
    const [near] = (await client.listNames({ pattern: `*${pattern.replace(/\/\*?$/, '')}*`, limit: 1 }, call)).names;
    const hint = near
      ? ` Is it meant for ${near.name}? A pattern must fit the whole name, in the same letter case.`
      : '';
    return [`${pattern} matches no server.${hint}`];
  }
  return (await Promise.all(patterns.slice(0, MOST_PATTERNS).map(describe))).flat();
}
