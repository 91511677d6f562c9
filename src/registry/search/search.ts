// An engine proposes candidates, one ranking orders them, and the database decides which of them may be shown.

import { latestEntries } from '../../db/entries.js';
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
import { joined, stepsOf } from '../../search/steps.js';
import { requireCollection } from '../catalogue/collections.js';
import type { Registry } from '../registry.js';
import { takeTurn } from '../workload.js';

type Request = Schemas['SearchRequest'];
type Engine = Schemas['SearchEngine'];

const DEFAULT_LIMIT = 5;
const MATCHES_A_STEP = 10;
const LONGEST_SYNOPSIS = 65_536;

/** Fifty matches must stay small. The server's own synopsis has the rest. */
const abridged = (synopsis: Synopsis): Synopsis => ({
  ...synopsis,
  capabilities: synopsis.capabilities?.map(({ id, operationType, risk }) => ({ id, operationType, risk })),
});

export const goalOf = ({ query = '', capability }: Request): string => `${query} ${capability?.domain ?? ''}`.trim();

const fitOf = ([best]: Schemas['Match'][]): Schemas['Fit'] => best?.fit ?? 'weak';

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

function rankerFor(
  registry: Registry,
  caller: Caller,
  corpus: Corpus,
  scope: Scope,
): (text: string, name?: string) => Promise<Ranking> {
  const { policy, goalVectors, lessons } = registry;
  return async (text, name = text) => {
    // Mending typos is all computation, and many searches at once must not add up.
    await takeTurn();
    const { embedder } = goalVectors;
    const goal = { ...readGoal(text, scope, policy.search.synonyms, embedder?.isMultilingual), text: name };
    const [vector, { engine, ids }] = await Promise.all([
      goalVectors.of(goal.sentence),
      findCandidates(registry, { terms: goal.keywords, filter: scope.filter }),
    ]);
    const proposed = [...new Set(ids.map((id) => corpus.members.get(id)))]
      .filter((member) => member !== undefined)
      .filter(scope.admits);
    const recall = lessons.recall(
      caller,
      text,
      vector && embedder && { vector, model: embedder.model },
      (name) => scope.detailsOf(name).length > 0,
    );
    return {
      engine,
      semantic: vector !== undefined,
      ranked: rank(goal, scope, { proposed, vector, recall }, policy.search),
    };
  };
}

async function rankCandidates(
  registry: Registry,
  caller: Caller,
  corpus: Corpus,
  scope: Scope,
  request: Request,
): Promise<Ranking & { steps: { query: string; ranked: Ranked[] }[] }> {
  const [text, planned] = [goalOf(request), request.steps ?? []];
  const engine = engineInUse(registry);
  if (!text && planned.length === 0)
    return { engine, semantic: false, ranked: listInOrder(scope.admitted()), steps: [] };
  const rankFor = rankerFor(registry, caller, corpus, scope);
  const typed = request.draft ? completed(text, scope) : text;
  // A domain beside it does not make a name less exact.
  const whole = text ? await rankFor(typed, request.query?.trim() || text) : undefined;
  const queries = planned.length > 0 || request.split === false ? planned : stepsOf(typed);
  const parts: Ranking[] = [];
  for (const query of queries) parts.push(await rankFor(query));
  return {
    ...((whole ?? parts[0]) as Ranking),
    ranked: joined(
      whole?.ranked ?? [],
      parts.map(({ ranked }) => ranked),
      planned.length > 0,
    ),
    steps: parts.map(({ ranked }, index) => ({ query: queries[index] as string, ranked })),
  };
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
    for (const { member, score, matchedTerms, fit } of batch) {
      const shown = current.get(member.name);
      if (shown?.version !== member.version || showsDetails(shown.level) !== (member.audience.tier === 'whole'))
        continue;
      outdated ||= shown.capabilityVersion !== member.capabilityVersion;
      const synopsis = fromJson(shown.synopsis);
      const labels = labelsOf(synopsis);
      if (conditions.every((condition) => meets(labels, condition))) {
        const deprecated = shown.status === 'deprecated' || undefined;
        matches.push({
          ...synopsis,
          score: Number(score.toPrecision(4)),
          matchedTerms,
          deprecated,
          fit: fit >= 1 ? 'strong' : 'weak',
        });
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
    const { engine, semantic, ranked, steps } = await rankCandidates(
      registry,
      caller,
      corpus,
      corpus.scopeFor(caller, conditions, collection),
      request,
    );
    const members = request.facets ? ranked.map(({ member }) => member) : undefined;
    const counts = members && { total: members.length, facets: facetsOf(members, corpus) };
    let { matches, outdated } = await confirm(registry, caller, ranked.slice(offset), conditions, limit);
    const shown: Schemas['SearchStep'][] = [];
    for (const step of request.steps || request.split ? steps : []) {
      const own = await confirm(registry, caller, step.ranked, conditions, Math.min(limit, MATCHES_A_STEP));
      shown.push({ query: step.query, fit: fitOf(own.matches), matches: own.matches });
      outdated ||= own.outdated;
    }
    const asked = (request.steps || request.split) && { steps: shown };
    return { engine, semantic, fit: fitOf(matches), matches, ...asked, outdated, ...counts };
  }
  // Counts are not confirmed one by one, so they need a corpus that has seen every revocation.
  let found = await searchIn(await (request.facets ? registry.corpus.exact() : registry.corpus.current()));
  if (found.outdated) {
    // A match may rest on a tool that has just been blocked.
    await registry.head.confirm(registry.database.db);
    found = await searchIn(await registry.corpus.exact());
  }
  const { outdated: _, ...result } = found;
  const { engine } = result;
  registry.metrics.searches.inc({ engine });
  const isSettled = offset === 0 && !request.draft;
  const asked = [
    ...(goal || !request.steps?.length ? [{ ...result, query: goal }] : []),
    ...((request.steps && result.steps) || []),
  ];
  for (const { query, fit, matches: found } of asked) {
    const returned = found.map(({ serverId }) => serverId);
    if (isSettled || returned.length > 0)
      registry.readLog.add('search', caller, returned, query, isSettled && fit === 'weak');
  }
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
  const { ranked } = await rankCandidates(registry, caller, corpus, scope, { query: goal });
  const listed = ranked.find((found) => found.member.name === name);
  if (listed) return listed;
  // Ranking keeps only the best few hundred, so a name that is missing may still match. Rank it by itself.
  const alone = member ? [member] : [];
  const read = readGoal(goal, scope, registry.policy.search.synonyms, registry.goalVectors.embedder?.isMultilingual);
  const vector = await registry.goalVectors.of(read.sentence);
  const ranking = rank(read, { ...scope, nearest: () => alone }, { proposed: alone, vector }, registry.policy.search);
  return ranking.find((found) => found.member === member);
}
