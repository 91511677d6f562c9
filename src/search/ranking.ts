// One ranking for every engine. docs/search.md tells how its numbers were chosen.
import { type KeywordMatch, keywordMatcher } from './bm25.js';
import type { Member, Scope } from './corpus.js';
import type { Goal } from './goal.js';
import { cosines, differingSigns, signsOf } from './vectors.js';

const BY_KEYWORDS = 100;
const BY_MEANING = 300;
const WEIGHTS = { whole: 0.7, nearest: 0.3, keywords: 0.2, foreignKeywords: 1 };
/** A model places any string somewhere, so a goal that may be nonsense has to come this much nearer. */
const UNINTELLIGIBLE_MARGIN = 0.3;
/** A task may need several servers, so once one passes the cut-off the others need only this share of it. */
const RUNNERS_UP = 0.5;
/** What a score is multiplied by for being deprecated, and again for being down. */
const DEMOTION = 0.8;

export interface Ranked {
  member: Member;
  score: number;
  matchedTerms: string[];
}

type Candidate = KeywordMatch & { member: Member };

function nearestBySigns(vector: Float32Array, members: Member[]): Member[] {
  const signs = signsOf(vector);
  const distances = new Uint16Array(members.length);
  members.forEach(({ vectors }, index) => {
    distances[index] = vectors ? differingSigns(signs, vectors.signs) : vector.length;
  });
  const furthest = distances.toSorted()[BY_MEANING] ?? vector.length;
  const at = (wanted: (distance: number) => boolean): Member[] =>
    members.filter((_, index) => wanted(distances[index] as number));
  return [...at((distance) => distance < furthest), ...at((distance) => distance === furthest)].slice(0, BY_MEANING);
}

/** Adds meaning to the keywords, and drops what is too far from the goal to be worth a login. */
function fuse(goal: Goal, candidates: Candidate[], vector: Float32Array, cutOff: number): Ranked[] {
  const similarities = candidates.map(({ member: { vectors } }) => {
    const near = vectors && cosines(vector, vectors);
    return near && WEIGHTS.whole * near.whole + WEIGHTS.nearest * near.nearest;
  });
  const bestSimilarity = Math.max(cutOff, ...similarities.map((similarity) => similarity ?? 0));
  const bestBm25 = Math.max(...candidates.map(({ bm25 }) => bm25)) || 1;
  const keywordWeight = goal.foreign ? WEIGHTS.foreignKeywords : WEIGHTS.keywords;
  const scored = candidates.map(({ member, bm25, share, matchedTerms }, index) => {
    // A document that still waits for its vectors is taken to be as near as its keywords suggest.
    const similarity = similarities[index] ?? (bestSimilarity * bm25) / bestBm25;
    const byKeywordsAlone = bm25 > 0 && (share > 0.99 || goal.foreign || !member.vectors);
    const reaches = (floor: number): boolean => byKeywordsAlone || similarity > floor * (1 - share);
    return { member, matchedTerms, reaches, score: similarity + (keywordWeight * bm25) / bestBm25 };
  });
  const gate = cutOff + (goal.intelligible || cutOff === 0 ? 0 : UNINTELLIGIBLE_MARGIN);
  return scored.some(({ reaches }) => reaches(gate)) ? scored.filter(({ reaches }) => reaches(gate * RUNNERS_UP)) : [];
}

const byName = (a: Member, b: Member): number => (a.name < b.name ? -1 : 1);

/** With no goal to rank by: the healthy first, then by name. */
export const listInOrder = (members: Member[]): Ranked[] =>
  members
    .filter(({ audience }) => audience.group === undefined)
    .sort((a, b) => a.faults - b.faults || byName(a, b))
    .map((member) => ({ member, score: 0, matchedTerms: [] }));

/** `proposed` are an engine's candidates. Without the goal's vector, keywords alone decide. */
export function rank(
  goal: Goal,
  scope: Scope,
  proposed: Member[],
  vector: Float32Array | undefined,
  cutOff: number,
): Ranked[] {
  const match = keywordMatcher(goal, scope);
  const candidateOf = (member: Member): Candidate => {
    const { bm25, share, matchedTerms } = match(member);
    return { member, bm25, share, matchedTerms };
  };
  const byKeywords = [...proposed, ...scope.limited()].map(candidateOf).filter(({ bm25 }) => bm25 > 0);
  let ranked: Ranked[];
  if (vector) {
    const best = byKeywords.sort((a, b) => b.bm25 - a.bm25 || byName(a.member, b.member)).slice(0, BY_KEYWORDS);
    const members = new Set([...best.map(({ member }) => member), ...nearestBySigns(vector, scope.admitted())]);
    ranked = fuse(goal, [...members].map(candidateOf), vector, cutOff);
  } else ranked = byKeywords.map(({ member, bm25, matchedTerms }) => ({ member, score: bm25, matchedTerms }));

  const named = scope.named(goal.text);
  const top = ranked.reduce((best, { score }) => Math.max(best, score), 0) + 1;
  // A name with tools for single groups has several documents, of which the best counts.
  const listed = new Set<string>();
  return [
    ...named.map(candidateOf).map((candidate) => {
      const inFull = candidate.member.name.toLowerCase() === goal.text.toLowerCase();
      return { ...candidate, score: (inFull ? 4 : 2) * top };
    }),
    ...ranked.filter(({ member }) => !named.includes(member)),
  ]
    .map(({ member, score, matchedTerms }) => ({ member, matchedTerms, score: score * DEMOTION ** member.faults }))
    .sort((a, b) => b.score - a.score || byName(a.member, b.member))
    .filter(({ member: { name } }) => !listed.has(name) && listed.add(name));
}
