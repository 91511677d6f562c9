// Takes feedback on searches, and lets an admin see and undo what was learned.
import { changeGoals, countFeedback, type GoalsKey, goalsAt, keysWithGoals } from '../../db/learned-goals.js';
import { actorOf, type Caller, ownNamespaces, requireRole, requireWriter } from '../../domain/access/caller.js';
import { withoutCredentials } from '../../domain/access/credentials.js';
import { coversName } from '../../domain/catalogue/names.js';
import { RegistryError } from '../../domain/errors.js';
import { credibility, type LearnedGoal, MOST_GOALS, withGoal } from '../../domain/learning.js';
import { cut } from '../../domain/text.js';
import type { operations, Schemas } from '../../generated/api.js';
import { keywordMatcher } from '../../search/bm25.js';
import { documentId } from '../../search/document.js';
import { readGoal } from '../../search/goal.js';
import { BY_WORDS, wordVector } from '../../search/lessons.js';
import { cosines, quantise } from '../../search/vectors.js';
import { getSynopsis } from '../catalogue/browse.js';
import type { Registry } from '../registry.js';
import { noteEvent } from '../write.js';
import { tenantOf } from './live-lessons.js';

type Reading = Pick<LearnedGoal, 'model' | 'vector' | 'plausible'>;

const LONGEST_GOAL = 1000;
/** Most true pairs of a goal and a server are this near, and few chance ones. */
const PLAUSIBLE_COSINE = 0.2;

/** As a search would read it. With no `caller`, nothing is mended. */
async function readingOf(registry: Registry, name: string, text: string, caller?: Caller): Promise<Reading> {
  const [{ goalVectors, policy }, corpus] = [registry, await registry.corpus.current()];
  const [{ embedder }, member] = [goalVectors, corpus.members.get(documentId(name, 'whole'))];
  const scope = caller && corpus.scopeFor(caller, []);
  const goal = scope && readGoal(text, scope, policy.search.synonyms, embedder?.isMultilingual);
  const vector = await goalVectors.of(goal?.sentence ?? text);
  const encoded = Buffer.from(quantise(vector ?? wordVector(text))).toString('base64');
  const plausible =
    vector && member?.vectors
      ? Math.max(...Object.values(cosines(vector, member.vectors))) >= PLAUSIBLE_COSINE
      : !member || !goal || keywordMatcher(goal, scope)(member).bm25 > 0;
  return { model: vector && embedder ? embedder.model : BY_WORDS, vector: encoded, plausible };
}

async function forget(
  { database, lessons }: Registry,
  pattern: string | undefined,
  userId: string | undefined,
): Promise<number> {
  let forgotten = 0;
  for (const key of await keysWithGoals(database.db, pattern, userId))
    forgotten -= await changeGoals(database, key, (goals) =>
      goals.filter(({ by }) => userId !== undefined && by.id !== userId),
    );
  await lessons.sync();
  return forgotten;
}

/** Feedback must not go on steering searches once its sender is no longer trusted. */
export async function forgetCallers(registry: Registry, caller: Caller, ids: string[], reason: string): Promise<void> {
  for (const id of ids) {
    const forgotten = await forget(registry, undefined, id);
    if (forgotten > 0)
      await noteEvent(registry, {
        type: 'forgotten',
        actor: actorOf(caller),
        after: { caller: id, forgotten, reason },
      });
  }
}

export async function learnedFrom(
  { database: { db }, policy }: Registry,
  id: string,
): Promise<Schemas['KeyTrace']['learned']> {
  const learned = [];
  for (const key of await keysWithGoals(db, undefined, id))
    for (const { by, tool, text } of await goalsAt(db, key))
      if (by.id === id) learned.push({ serverId: key.name, tool, goal: policy.search.keepsGoals ? text : undefined });
  return learned;
}

/** The answer is the same either way, so that it tells nothing of a tool. */
async function isFindable(
  { corpus }: Registry,
  caller: Caller,
  name: string,
  tool: string | undefined,
): Promise<boolean> {
  if (tool === undefined) return false;
  const documents = (await corpus.current()).scopeFor(caller, []).detailsOf(name);
  return documents.some(({ tools }) => tools?.names.includes(tool));
}

export async function learn(
  registry: Registry,
  caller: Caller,
  { query, serverId: name, tool }: Schemas['Feedback'],
): Promise<undefined> {
  requireRole(caller, 'reader');
  await getSynopsis(registry, caller, name);
  const { database, policy, lessons } = registry;
  if (!policy.search.learn) return;
  registry.readLog.add('feedback', caller, [name], query);
  const count = await countFeedback(database.db, caller.id);
  // No person or agent searches this much, so nothing that this caller has said is believed.
  if (count === MOST_GOALS.ofCallerInADay + 1) {
    const after = {
      caller: caller.id,
      forgotten: await forget(registry, undefined, caller.id),
      reason: 'Too much feedback in a day',
    };
    await noteEvent(registry, { type: 'forgotten', actor: actorOf(caller), after });
  }
  if (count > MOST_GOALS.ofCallerInADay) return;
  const text = cut(withoutCredentials(query).trim(), LONGEST_GOAL);
  const goal: LearnedGoal = {
    by: actorOf(caller),
    tool: (await isFindable(registry, caller, name, tool)) ? tool : undefined,
    byOwner: ownNamespaces(caller).some((namespace) => coversName(namespace, name)),
    text: policy.search.keepsGoals ? text : undefined,
    ...(await readingOf(registry, name, text, caller)),
  };
  await changeGoals(database, { tenant: tenantOf(caller), name }, (goals) => {
    const next = withGoal(goals, goal);
    return next.length > goals.length && lessons.lessons.size >= MOST_GOALS.inAll ? next.slice(1) : next;
  });
  await lessons.sync();
}

/** Needs no model, so that a failing one keeps no text. */
export async function dropTexts({ database }: Registry, key: GoalsKey): Promise<void> {
  await changeGoals(database, key, (goals) =>
    goals.some(({ text }) => text !== undefined) ? goals.map((goal) => ({ ...goal, text: undefined })) : goals,
  );
}

/** Has the present model read a server's goals. */
export async function updateGoals(registry: Registry, key: GoalsKey): Promise<void> {
  const { database, lessons } = registry;
  const readings = new Map<string | undefined, Reading>();
  for (const { text = '' } of (await goalsAt(database.db, key)).filter(lessons.isOutdated)) {
    const reading = await readingOf(registry, key.name, text);
    // A working model that refuses this text will do so again.
    if (reading.model === BY_WORDS && !registry.goalVectors.embedder) return;
    readings.set(text, reading);
  }
  await changeGoals(database, key, (goals) =>
    goals.map((goal) => {
      const reading = readings.get(goal.text);
      return { ...goal, ...reading, text: reading?.model === BY_WORDS ? undefined : goal.text };
    }),
  );
}

/** A server that moves to a new name takes what was learned about it along. */
export async function moveGoals({ database, lessons }: Registry, from: string, to: string): Promise<void> {
  for (const key of await keysWithGoals(database.db, from, undefined)) {
    const moved = await goalsAt(database.db, key);
    await changeGoals(database, { ...key, name: to }, (goals) => moved.reduce(withGoal, goals));
    await changeGoals(database, key, () => []);
  }
  await lessons.sync();
}

export async function getLearned(
  registry: Registry,
  caller: Caller,
  { limit = 20 }: { limit?: number },
): Promise<Schemas['Learned']> {
  requireRole(caller, 'admin');
  registry.readLog.addOnce('usage', caller);
  await registry.lessons.sync();
  const [{ size, teachers, tenants }, counts] = [registry.lessons.lessons, new Map<string, number>()];
  for (const { courses } of tenants.values())
    for (const [name, { lessons }] of courses) counts.set(name, (counts.get(name) ?? 0) + lessons.length);
  const most = <Row extends { goals: number }>(rows: Row[]): Row[] =>
    rows.sort((a, b) => b.goals - a.goals).slice(0, limit);
  return {
    on: registry.policy.search.learn,
    keepsGoals: registry.policy.search.keepsGoals,
    counts: { goals: size, servers: counts.size, callers: teachers.size },
    servers: most([...counts].map(([serverId, goals]) => ({ serverId, goals }))),
    callers: most(
      [...teachers.values()].map(({ id, name, goals, plausible }) => ({
        caller: { id, name },
        goals,
        weight: credibility(goals, plausible),
      })),
    ),
  };
}

export async function forgetLearned(
  registry: Registry,
  caller: Caller,
  query: NonNullable<operations['forgetLearned']['parameters']['query']>,
): Promise<Schemas['Forgotten']> {
  requireWriter(caller, 'admin');
  if (query.server === undefined && query.caller === undefined)
    throw new RegistryError('invalid', 'Give a server or a caller. To forget everything, give * as the server');
  await registry.lessons.sync();
  const { teachers } = registry.lessons.lessons;
  const named = [...teachers.values()].filter(({ name }) => name === query.caller).map(({ id }) => id);
  if (query.caller !== undefined && !teachers.has(query.caller) && named.length > 0)
    throw new RegistryError('invalid', `caller: must be an id. That name belongs to ${named.join(', ')}`);
  const forgotten = await forget(registry, query.server, query.caller);
  await noteEvent(registry, { type: 'forgotten', actor: actorOf(caller), after: { ...query, forgotten } });
  return { forgotten };
}
