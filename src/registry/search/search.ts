// An engine proposes candidates, one ranking orders them, and the database decides which of them may be shown.

import { latestEntries } from '../../db/entries.js';
import { countUnmetGoals } from '../../db/reads.js';
import { findSearchDocuments } from '../../db/search-documents.js';
import { showsDetails } from '../../domain/access/access.js';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { type Disclosure, disclose, type Entry, type Synopsis } from '../../domain/access/disclosure.js';
import { type Condition, conditionsOf, labelsOf, meets } from '../../domain/catalogue/constraints.js';
import { fault, suggest } from '../../domain/document/issues.js';
import { invalid } from '../../domain/errors.js';
import { fromJson, toJson } from '../../domain/json-text.js';
import type { Schemas } from '../../generated/api.js';
import type { Corpus, Scope } from '../../search/corpus.js';
import { type CandidateQuery, documentId } from '../../search/document.js';
import { facetsOf } from '../../search/facets.js';
import { readGoal } from '../../search/goal.js';
import { listInOrder, type Ranked, rank } from '../../search/ranking.js';
import { completed } from '../../search/spelling.js';
import { requireCollection } from '../catalogue/collections.js';
import type { Registry } from '../registry.js';
import { takeTurn } from '../workload.js';

type Request = Schemas['SearchRequest'];
type Engine = Schemas['SearchEngine'];

const DEFAULT_LIMIT = 5;
const LONGEST_SYNOPSIS = 65_536;

/** Fifty matches must stay small. The server's own synopsis has the rest. */
const abridged = (synopsis: Synopsis): Synopsis => ({
  ...synopsis,
  capabilities: synopsis.capabilities?.map(({ id, operationType, risk }) => ({ id, operationType, risk })),
});

export const goalOf = ({ query = '', capability }: Request): string => `${query} ${capability?.domain ?? ''}`.trim();

export const engineInUse = ({ meilisearch }: Registry): Engine =>
  meilisearch && !meilisearch.problem ? 'meilisearch' : 'database';

function requireKnownCategories({ policy }: Registry, { constraints }: Request): void {
  const known = policy.categories.map(({ id }) => id);
  const issues = (constraints?.categories ?? []).flatMap((category, index) =>
    known.some((id) => `${category.toLowerCase()}.`.startsWith(`${id}.`))
      ? []
      : fault('unknown-category', `constraints.categories[${index}]`, `is not a category; ${suggest(category, known)}`),
  );
  if (issues.length > 0) throw invalid(issues);
}

async function findCandidates(registry: Registry, query: CandidateQuery): Promise<{ engine: Engine; ids: string[] }> {
  if (query.terms.length === 0 || query.filter.some((tokens) => tokens.length === 0))
    return { engine: engineInUse(registry), ids: [] };
  const ids = await registry.meilisearch?.find(query);
  if (ids) return { engine: 'meilisearch', ids };
  return { engine: 'database', ids: await findSearchDocuments(registry.database.db, query.terms, query.filter) };
}

interface Ranking {
  engine: Engine;
  semantic: boolean;
  ranked: Ranked[];
}

async function rankCandidates(registry: Registry, corpus: Corpus, scope: Scope, request: Request): Promise<Ranking> {
  const text = goalOf(request);
  if (!text) return { engine: engineInUse(registry), semantic: false, ranked: listInOrder(scope.admitted()) };
  const { synonyms, cutOff } = registry.policy.search;
  // Mending typos is all computation, and many searches at once must not add up.
  await takeTurn();
  // A domain beside it does not make a name less exact.
  const goal = {
    ...readGoal(request.draft ? completed(text, scope) : text, scope, synonyms),
    text: request.query?.trim() || text,
  };
  const [vector, { engine, ids }] = await Promise.all([
    registry.goalVectors.of(goal.sentence),
    findCandidates(registry, { terms: goal.keywords, filter: scope.filter }),
  ]);
  const members = [...new Set(ids.map((id) => corpus.members.get(id)))]
    .filter((member) => member !== undefined)
    .filter(scope.admits);
  return { engine, semantic: vector !== undefined, ranked: rank(goal, scope, members, vector, cutOff) };
}

/** Keeps the best of the ranked that, on current data, are served to this caller as they were indexed and meet the conditions. */
async function confirm(
  { database, policy }: Registry,
  caller: Caller,
  ranked: Ranked[],
  conditions: Condition[],
  limit: number,
): Promise<{ matches: Schemas['Match'][]; outdated: boolean }> {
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
    for (const { member, score, matchedTerms } of batch) {
      const shown = current.get(member.name);
      if (shown?.version !== member.version || showsDetails(shown.level) !== (member.audience.tier === 'whole'))
        continue;
      outdated ||= shown.capabilityVersion !== member.capabilityVersion;
      const synopsis = fromJson(shown.synopsis);
      const labels = labelsOf(synopsis);
      if (conditions.every((condition) => meets(labels, condition))) {
        const deprecated = shown.status === 'deprecated' || undefined;
        matches.push({ ...synopsis, score: Number(score.toPrecision(4)), matchedTerms, deprecated });
      }
    }
  }
  return { matches: matches.slice(0, limit), outdated };
}

export async function search(registry: Registry, caller: Caller, request: Request): Promise<Schemas['SearchResult']> {
  requireRole(caller, 'anonymous');
  requireKnownCategories(registry, request);
  // With no match nothing below asks the database, and an outage must not read as "nothing found".
  if (registry.head.generation === undefined) await registry.head.confirm(registry.database.db);
  const [goal, conditions] = [goalOf(request), conditionsOf(request)];
  const { offset = 0, limit = DEFAULT_LIMIT } = request;
  const collection =
    request.collection === undefined ? undefined : await requireCollection(registry.database.db, request.collection);
  async function searchIn(
    corpus: Corpus,
  ): Promise<Omit<Schemas['SearchResult'], 'generatedAt'> & { outdated: boolean }> {
    const { engine, semantic, ranked } = await rankCandidates(
      registry,
      corpus,
      corpus.scopeFor(caller, conditions, collection),
      request,
    );
    const members = request.facets ? ranked.map(({ member }) => member) : undefined;
    const counts = members && { total: members.length, facets: facetsOf(members, corpus) };
    return {
      engine,
      semantic,
      ...(await confirm(registry, caller, ranked.slice(offset), conditions, limit)),
      ...counts,
    };
  }
  // Counts are not confirmed one by one, so they need a corpus that has seen every revocation.
  let found = await searchIn(await (request.facets ? registry.corpus.exact() : registry.corpus.current()));
  if (found.outdated) {
    // A match may rest on a tool that has just been blocked.
    await registry.head.confirm(registry.database.db);
    found = await searchIn(await registry.corpus.exact());
  }
  const { outdated: _, ...result } = found;
  const { engine, matches } = result;
  registry.metrics.searches.inc({ engine });
  const returned = matches.map(({ serverId }) => serverId);
  if ((offset === 0 && !request.draft) || returned.length > 0) registry.readLog.add('search', caller, returned, goal);
  return { generatedAt: new Date().toISOString(), ...result };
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
  const { ranked } = await rankCandidates(registry, corpus, scope, { query: goal });
  const listed = ranked.find((found) => found.member.name === name);
  if (listed) return listed;
  // Ranking keeps only the best few hundred, so a name that is missing may still match. Rank it by itself.
  const alone = member ? [member] : [];
  const { synonyms, cutOff } = registry.policy.search;
  const read = readGoal(goal, scope, synonyms);
  const vector = await registry.goalVectors.of(read.sentence);
  return rank(read, { ...scope, admitted: () => alone }, alone, vector, cutOff).find(
    (found) => found.member === member,
  );
}

export async function listUnmetGoals(
  { database, readLog }: Registry,
  caller: Caller,
  { days = 30, limit = 20 }: { days?: number; limit?: number },
): Promise<Schemas['UnmetGoals']> {
  requireRole(caller, 'admin');
  await readLog.flush();
  const rows = await countUnmetGoals(database.db, Date.now() - days * 86_400_000, limit);
  return { goals: rows.map(({ lastAt, ...goal }) => ({ ...goal, lastAskedAt: new Date(lastAt).toISOString() })) };
}
