// What a search for servers and one for tools share. One ranking orders the candidates, and the database decides which of
// them may be shown.

import { type Caller, hasRole, requireRole } from '../../domain/access/caller.js';
import { selects } from '../../domain/catalogue/collection.js';
import { type Condition, conditionsOf } from '../../domain/catalogue/constraints.js';
import { fault, suggest } from '../../domain/document/issues.js';
import { expectedIn, invalid } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import { matchesAny } from '../../offers/patterns.js';
import { refusalOfTemplate } from '../../outbound/allow-list.js';
import type { Corpus, Member, Narrowing, Scope } from '../../search/corpus.js';
import { facetsOf } from '../../search/facets.js';
import { type Goal, readGoal } from '../../search/goal.js';
import type { Asker } from '../../search/lessons.js';
import type { Clues } from '../../search/ranking.js';
import type { Ranked } from '../../search/scoring.js';
import { completed } from '../../search/spelling.js';
import { joined, stepsOf } from '../../search/steps.js';
import { ending, NO_SPAN, type Span } from '../../tracing/span.js';
import { requireCollection } from '../catalogue/collections.js';
import { permissionsOf } from '../gateway/approval.js';
import type { Registry } from '../registry.js';
import { takeTurn } from '../workload.js';

type Request = Schemas['SearchRequest'];

/** How one kind of thing is ranked within one scope. */
export interface Ranker {
  /** All of it, where there is no goal. */
  list(): Ranked[];
  /** `clues` are on their way, so that an engine can be asked meanwhile. */
  rank(goal: Goal, clues: Promise<Omit<Clues, 'proposed'>>): Promise<Ranked[]>;
  sees: Asker['sees'];
}

export interface Confirmed<Match> {
  matches: Match[];
  /** Whether a name has changed since it was ranked. */
  outdated: boolean;
}

export interface Subject<Match> {
  name: 'servers' | 'tools';
  parent?: Span;
  keeps?: Narrowing['keeps'];
  rankerIn(corpus: Corpus, scope: Scope): Ranker;
  /** Keeps the best of the ranked that, on current data, are for this caller and meet the conditions. */
  confirm(ranked: Ranked[], conditions: Condition[], limit: number): Promise<Confirmed<Match>>;
}

interface Listed<Match> {
  fit: Schemas['Fit'];
  matches: Match[];
}

export interface Found<Match> extends Listed<Match>, Pick<Schemas['SearchResult'], 'semantic' | 'total' | 'facets'> {
  steps?: (Listed<Match> & { query: string })[];
}

const DEFAULT_LIMIT = 5;
const MATCHES_A_STEP = 10;

export const goalOf = ({ query = '', capability }: Request): string => `${query} ${capability?.domain ?? ''}`.trim();

export const placingOf = ({ score, fit }: Ranked): { score: number; fit: Schemas['Fit'] } => ({
  score: Number(score.toPrecision(4)),
  fit: fit >= 1 ? 'strong' : 'weak',
});

function requireKnownCategories({ policy }: Registry, { constraints }: Request): void {
  const known = policy.categories.map(({ id }) => id);
  const issues = (constraints?.categories ?? []).flatMap((category, index) =>
    known.some((id) => `${category.toLowerCase()}.`.startsWith(`${id}.`))
      ? []
      : fault('unknown-category', `constraints.categories[${index}]`, `is not a category; ${suggest(category, known)}`),
  );
  if (issues.length > 0) throw invalid(issues);
}

export async function rankCandidates(
  { policy, goalVectors, lessons }: Registry,
  caller: Caller,
  scope: Scope,
  ranker: Ranker,
  request: Request,
): Promise<{ semantic: boolean; ranked: Ranked[]; steps: { query: string; ranked: Ranked[] }[] }> {
  const text = goalOf(request);
  const planned = request.steps ?? [];
  if (!text && planned.length === 0) return { semantic: false, ranked: ranker.list(), steps: [] };
  let semantic: boolean | undefined;
  async function rankFor(wording: string, name = wording): Promise<Ranked[]> {
    // Mending typos is all computation, and many searches at once must not add up.
    await takeTurn();
    const { embedder } = goalVectors;
    const goal = { ...readGoal(wording, scope, policy.search.synonyms, embedder?.isMultilingual), text: name };
    const clues = goalVectors.of(goal.sentence).then((vector) => {
      semantic ??= vector !== undefined;
      const embedded = vector && embedder && { vector, model: embedder.model };
      return { vector, recall: lessons.recall(caller, wording, embedded, ranker.sees) };
    });
    return ranker.rank(goal, clues);
  }
  const typed = request.draft ? completed(text, scope) : text;
  // A domain beside it does not make a name less exact.
  const whole = text ? await rankFor(typed, request.query?.trim() || text) : [];
  const steps: { query: string; ranked: Ranked[] }[] = [];
  for (const query of planned.length > 0 || request.split === false ? planned : stepsOf(typed))
    steps.push({ query, ranked: await rankFor(query) });
  const parts = steps.map(({ ranked }) => ranked);
  return { semantic: semantic ?? false, ranked: joined(whole, parts, planned.length > 0), steps };
}

async function partOf({ database }: Registry, { collection: id, servers }: Request): Promise<Narrowing['within']> {
  if (id === undefined && !servers) return undefined;
  const collection = id === undefined ? undefined : await requireCollection(database.db, id);
  return (name) => (!collection || selects(collection, name)) && (!servers || matchesAny(servers, name));
}

/** Whoever may review a tool that is limited to groups may still not call it. */
async function callableBy(registry: Registry, caller: Caller): Promise<(member: Member) => boolean> {
  if (!registry.gateway || !hasRole(caller, 'reader')) return () => false;
  const permissionAt = await permissionsOf(registry, caller);
  const isAdmitted = (url: string): boolean => refusalOfTemplate(registry.prober.options.allowList, url) === undefined;
  return ({ name, remotes, audience: { tier, group } }) =>
    tier === 'whole' &&
    (group === undefined || caller.groups.includes(group)) &&
    permissionAt(name) === 'allowed' &&
    remotes.some(isAdmitted);
}

/** The span tells how a search went, and neither what was asked nor what was found. */
export function searchFor<Match extends { fit: Schemas['Fit'] }>(
  registry: Registry,
  caller: Caller,
  request: Request,
  subject: Subject<Match>,
): Promise<Found<Match>> {
  const span = (subject.parent ?? NO_SPAN).child(`search ${subject.name}`, 'internal');
  const finding = find(registry, caller, request, subject).then((found) => {
    span.set({ 'lookout.search.matches': found.matches.length, 'lookout.search.semantic': found.semantic });
    return found;
  });
  return ending(span, finding, { typeOf: (error) => expectedIn(error)?.code });
}

async function find<Match extends { fit: Schemas['Fit'] }>(
  registry: Registry,
  caller: Caller,
  request: Request,
  subject: Subject<Match>,
): Promise<Found<Match>> {
  requireRole(caller, 'anonymous');
  requireKnownCategories(registry, request);
  // With no match nothing below asks the database, and an outage must not read as "nothing found".
  if (registry.head.generation === undefined) await registry.head.confirm(registry.database.db);
  const conditions = conditionsOf(request);
  const { offset = 0, limit = DEFAULT_LIMIT } = request;
  const within = await partOf(registry, request);
  const isCallable = request.callable ? await callableBy(registry, caller) : undefined;
  const keeps: Narrowing['keeps'] = isCallable
    ? (member) => isCallable(member) && (subject.keeps?.(member) ?? true)
    : subject.keeps;

  async function searchIn(corpus: Corpus): Promise<{ found: Found<Match>; outdated: boolean }> {
    const scope = corpus.scopeFor(caller, conditions, { within, keeps });
    const ranking = await rankCandidates(registry, caller, scope, subject.rankerIn(corpus, scope), request);
    const members = request.facets ? ranking.ranked.map(({ member }) => member) : undefined;
    const counts = members && { total: members.length, facets: facetsOf(members, corpus) };
    let outdated = false;
    async function list(ranked: Ranked[], most: number): Promise<Listed<Match>> {
      const confirmed = await subject.confirm(ranked, conditions, most);
      outdated ||= confirmed.outdated;
      return { fit: confirmed.matches[0]?.fit ?? 'weak', matches: confirmed.matches };
    }
    const listed = await list(ranking.ranked.slice(offset), limit);
    const steps: Found<Match>['steps'] = request.steps || request.split ? [] : undefined;
    for (const { query, ranked } of steps ? ranking.steps : [])
      steps?.push({ query, ...(await list(ranked, Math.min(limit, MATCHES_A_STEP))) });
    return { found: { semantic: ranking.semantic, ...listed, ...(steps && { steps }), ...counts }, outdated };
  }

  // Counts are not confirmed one by one, so they need a corpus that has seen every revocation.
  const { found, outdated } = await searchIn(
    await (request.facets ? registry.corpus.exact() : registry.corpus.current()),
  );
  if (!outdated) return found;
  // A match may rest on a tool that has just been blocked.
  await registry.head.confirm(registry.database.db);
  return (await searchIn(await registry.corpus.exact())).found;
}
