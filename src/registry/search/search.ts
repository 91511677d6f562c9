// The search for servers, whose candidates an engine proposes.

import { latestEntries } from '../../db/entries.js';
import { findSearchDocuments } from '../../db/search-documents.js';
import { showsDetails } from '../../domain/access/access.js';
import type { Caller } from '../../domain/access/caller.js';
import { type Disclosure, disclose, type Entry, type Synopsis } from '../../domain/access/disclosure.js';
import { type Condition, labelsOf, meets } from '../../domain/catalogue/constraints.js';
import { fromJson, toJson } from '../../domain/json-text.js';
import type { Schemas } from '../../generated/api.js';
import type { Corpus, Narrowing, Scope } from '../../search/corpus.js';
import { type CandidateQuery, documentId } from '../../search/document.js';
import { readGoal } from '../../search/goal.js';
import { listInOrder, rank } from '../../search/ranking.js';
import type { Ranked } from '../../search/scoring.js';
import type { Span } from '../../tracing/span.js';
import type { Registry } from '../registry.js';
import { type Confirmed, goalOf, placingOf, type Ranker, rankCandidates, searchFor } from './searching.js';

type Engine = Schemas['SearchEngine'];

const LONGEST_SYNOPSIS = 65_536;

/** Fifty matches must stay small. The server's own synopsis has the rest. */
const abridged = (synopsis: Synopsis): Synopsis => ({
  ...synopsis,
  capabilities: synopsis.capabilities?.map(({ id, operationType, risk }) => ({ id, operationType, risk })),
});

export const engineInUse = ({ meilisearch }: Registry): Engine =>
  meilisearch && !meilisearch.problem ? 'meilisearch' : 'database';

async function findCandidates(registry: Registry, query: CandidateQuery): Promise<{ engine: Engine; ids: string[] }> {
  if (query.terms.length === 0 || query.filter.some((tokens) => tokens.length === 0))
    return { engine: engineInUse(registry), ids: [] };
  const ids = await registry.meilisearch?.find(query);
  if (ids) return { engine: 'meilisearch', ids };
  return { engine: 'database', ids: await findSearchDocuments(registry.database.db, query.terms, query.filter) };
}

function rankerOf(registry: Registry, corpus: Corpus, scope: Scope, onEngine?: (engine: Engine) => void): Ranker {
  return {
    list: () => listInOrder(scope.admitted()),
    sees: (name, tool) => scope.detailsOf(name).some(({ tools }) => tool === undefined || tools?.names.includes(tool)),
    async rank(goal, coming) {
      const query = { terms: goal.keywords, filter: scope.filter };
      const [clues, { engine, ids }] = await Promise.all([coming, findCandidates(registry, query)]);
      onEngine?.(engine);
      const proposed = [...new Set(ids.map((id) => corpus.members.get(id)))]
        .filter((member) => member !== undefined)
        .filter(scope.admits);
      return rank(goal, scope, { ...clues, proposed }, registry.policy.search);
    },
  };
}

async function confirm(
  { database, policy }: Registry,
  caller: Caller,
  ranked: Ranked[],
  conditions: Condition[],
  limit: number,
): Promise<Confirmed<Schemas['Match']>> {
  const matches: Schemas['Match'][] = [];
  let outdated = false;
  for (let start = 0; start < ranked.length && matches.length < limit; start += limit) {
    const batch = ranked.slice(start, start + limit);
    const current = new Map<
      string,
      Pick<Disclosure, 'level' | 'status' | 'synopsis'> & Pick<Entry, 'version' | 'capabilityVersion'>
    >();
    for await (const entries of latestEntries(
      database.db,
      batch.map(({ member }) => member.name),
    )) {
      for (const entry of entries) {
        const { level, status, synopsis } = disclose(entry, caller, policy) ?? {};
        if (!level || !status || !synopsis) continue;
        // A copy, because a piece of a string keeps the whole row in memory.
        const kept =
          synopsis.length > LONGEST_SYNOPSIS ? toJson(abridged(fromJson(synopsis))) : structuredClone(synopsis);
        current.set(entry.name, {
          level,
          status,
          synopsis: kept,
          version: entry.version,
          capabilityVersion: entry.capabilityVersion,
        });
      }
    }
    for (const one of batch) {
      const { member, matchedTerms } = one;
      const shown = current.get(member.name);
      if (shown?.version !== member.version || showsDetails(shown.level) !== (member.audience.tier === 'whole'))
        continue;
      outdated ||= shown.capabilityVersion !== member.capabilityVersion;
      const synopsis = fromJson(shown.synopsis);
      const labels = labelsOf(synopsis);
      if (conditions.every((condition) => meets(labels, condition))) {
        const deprecated = shown.status === 'deprecated' || undefined;
        matches.push({ ...synopsis, ...placingOf(one), matchedTerms, deprecated });
      }
    }
  }
  return { matches: matches.slice(0, limit), outdated };
}

export async function search(
  registry: Registry,
  caller: Caller,
  request: Schemas['SearchRequest'],
  { keeps, span }: Pick<Narrowing, 'keeps'> & { span?: Span } = {},
): Promise<Schemas['SearchResult']> {
  let answered: Engine | undefined;
  const result = await searchFor(registry, caller, request, {
    name: 'servers',
    parent: span,
    keeps,
    rankerIn: (corpus, scope) =>
      rankerOf(registry, corpus, scope, (engine) => {
        answered ??= engine;
      }),
    confirm: (...confirming) => confirm(registry, caller, ...confirming),
  });
  const engine = answered ?? engineInUse(registry);
  const goal = goalOf(request);
  registry.metrics.searches.inc({ engine });
  const isSettled = !request.offset && !request.draft;
  const asked = [
    ...(goal || !request.steps?.length ? [{ ...result, query: goal }] : []),
    ...((request.steps && result.steps) || []),
  ];
  for (const { query, fit, matches: found } of asked) {
    const returned = found.map(({ serverId }) => serverId);
    // A draft with no goal is a list of servers, which the console loads again and again.
    if (isSettled || (returned.length > 0 && (query || !request.draft)))
      registry.readLog.add('search', caller, returned, query, isSettled && fit === 'weak');
  }
  return { generatedAt: new Date().toISOString(), engine, ...result };
}

/** How a name stands for a goal, constraints aside. Undefined where it does not match. For owners and reviewers. */
export async function matchOf(
  registry: Registry,
  caller: Caller,
  name: string,
  goal: string,
): Promise<Ranked | undefined> {
  const corpus = await registry.corpus.current();
  const scope = corpus.scopeFor(caller, []);
  const member = corpus.members.get(documentId(name, 'whole'));
  const { ranked } = await rankCandidates(registry, caller, scope, rankerOf(registry, corpus, scope), { query: goal });
  const listed = ranked.find((found) => found.member.name === name);
  if (listed) return listed;
  // Ranking keeps only the best few hundred, so a name that is missing may still match. Rank it by itself.
  const alone = member ? [member] : [];
  const read = readGoal(goal, scope, registry.policy.search.synonyms, registry.goalVectors.embedder?.isMultilingual);
  const vector = await registry.goalVectors.of(read.sentence);
  const ranking = rank(read, { ...scope, nearest: () => alone }, { proposed: alone, vector }, registry.policy.search);
  return ranking.find((found) => found.member === member);
}
