// Patterns that match nothing, each with a name that it nearly does.
import { matchesPattern } from '../offers/patterns.js';
import type { CallOptions } from './calls.js';
import type { LookoutClient } from './client.js';

/** All stored names, which is for reviewers, or those served to the caller, or the tools of some servers. */
export type Among = 'stored' | 'served' | { toolsOf: string[] };

const MOST_PATTERNS = 20;
const limit = 50;

/** Names that are like a text, in any letter case. */
async function namesLike(client: LookoutClient, among: Among, part: string, call?: CallOptions): Promise<string[]> {
  if (among === 'stored')
    return (await client.listNames({ pattern: `*${part}*`, limit }, call)).names.map(({ name }) => name);
  if (among === 'served')
    return (await client.listServers({ search: part, version: 'latest', limit }, call)).servers.map(
      ({ server }) => server.name,
    );
  const { matches } = await client.searchTools({ servers: among.toolsOf, query: part, limit }, call);
  return matches.map(({ tool }) => tool.name);
}

export async function describeNearMisses(
  client: LookoutClient,
  patterns: string[],
  among: Among = 'stored',
  call?: CallOptions,
): Promise<string[]> {
  const noun = among === 'stored' ? 'server' : `${among === 'served' ? 'server' : 'approved tool'} that you may see`;
  async function describe(pattern: string): Promise<string[]> {
    const parts = pattern.replace(/\/\*?$/, '').split('*');
    const [part = ''] = parts.sort((a, b) => b.length - a.length);
    if (!part) return [];
    const names = await namesLike(client, among, part, call);
    const fits = (name: string): boolean => matchesPattern(pattern, name);
    if (names.some(fits)) return [];
    if (among === 'stored' && (await client.listNames({ pattern, limit }, call)).names.some(({ name }) => fits(name)))
      return [];
    const near = names.find((name) => name.toLowerCase().includes(part.toLowerCase()));
    const hint = near ? ` Is it meant for ${near}? A pattern must fit the whole name, in the same letter case.` : '';
    if (names.length < limit) return [`${pattern} matches no ${noun}.${hint}`];
    return near ? [`${pattern} matches none of the first ${limit} names that are like it.${hint}`] : [];
  }
  // A hint that cannot be had is no reason to fail what it is about.
  const hints = patterns.slice(0, MOST_PATTERNS).map((pattern) => describe(pattern).catch(() => []));
  return (await Promise.all(hints)).flat();
}
