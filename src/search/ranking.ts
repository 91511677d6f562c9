// One ranking for every engine. docs/search.md tells how its numbers were chosen.
import { type KeywordMatch, keywordMatcher } from './bm25.js';
import { type Member, type Scope, squeezed } from './corpus.js';
import { aliasOf } from './document.js';
import type { Goal } from './goal.js';
import type { Evidence, Recall } from './lessons.js';
import { cosines } from './vectors.js';

const BY_KEYWORDS = 100;
const WEIGHTS = { whole: 0.7, nearest: 0.3, keywords: 0.2, foreignKeywords: 1 };
const LEARNING = {
  weight: 1.7,
  nearestShare: 0.1,
  /** Goals resemble goals more than they do descriptions. Without this, servers with no feedback would sink. */
  handicap: 0.08,
  /** A goal that is nearly one of the learned counts with its cosine less this, whatever else the server has learned. */
  repeat: 0.25,
  /** What each plausible goal can take off a server that is near by its description only, and what all can. */
  loss: 0.06,
  greatestLoss: 0.15,
  /** Below this similarity a server has nothing to do with the goal, by its own description. */
  unrelated: 0.2,
};
/** Without a model: how much of its words a goal must share with a learned one, and for a strong fit with a document. */
const BY_WORDS = { learned: 0.35, strong: 0.5 };
/** A model places any string somewhere, so a goal that may be nonsense has to come this much nearer. */
const UNINTELLIGIBLE_MARGIN = 0.3;
/** A task may need several servers, so once one passes the cut-off the others need only this share of it. */
const RUNNERS_UP = 0.5;
/** What a score is multiplied by for being deprecated, and again for being down. */
const DEMOTION = 0.8;
/** Only a goal this short is looked for inside names. */
const NAME_PART = /^\S{2,60}(?: \S{1,30}){0,2}$/;

export interface Ranked {
  member: Member;
  score: number;
  matchedTerms: string[];
  /** From 1 on, it probably serves the goal. */
  fit: number;
}

export interface Tuning {
  cutOff: number;
  strongFrom: number;
}

export interface Clues {
  /** An engine's candidates. */
  proposed: Member[];
  /** Without it, keywords alone decide. */
  vector?: Float32Array;
  recall?: Recall;
}

type Candidate = KeywordMatch & { member: Member };

function gainFrom({ whole, nearest, trust, support }: Evidence, similarity: number): number {
  const { weight, nearestShare, handicap, repeat, loss, greatestLoss } = LEARNING;
  const learned = Math.max((1 - nearestShare) * whole + nearestShare * Math.max(nearest, similarity), nearest - repeat);
  return Math.max(trust * weight * (learned - similarity - handicap), -Math.min(loss * support, greatestLoss));
}

/** Adds meaning to the keywords, and drops what is too far from the goal to be worth a login. */
function fuse(
  goal: Goal,
  candidates: Candidate[],
  vector: Float32Array,
  recall: Recall | undefined,
  { cutOff, strongFrom }: Tuning,
): Ranked[] {
  const nears = candidates.map(({ member: { vectors } }) => vectors && cosines(vector, vectors));
  const similarities = nears.map((near) => near && WEIGHTS.whole * near.whole + WEIGHTS.nearest * near.nearest);
  const bestSimilarity = Math.max(cutOff, ...similarities.map((similarity) => similarity ?? 0));
  const bestBm25 = Math.max(...candidates.map(({ bm25 }) => bm25)) || 1;
  const keywordWeight = goal.foreign ? WEIGHTS.foreignKeywords : WEIGHTS.keywords;
  const scored = candidates.map(({ member, bm25, share, matchedTerms }, index) => {
    // A document that still waits for its vectors is taken to be as near as its keywords suggest.
    const own = similarities[index] ?? (bestSimilarity * bm25) / bestBm25;
    const evidence = member.audience.tier === 'whole' ? recall?.evidenceFor(member.name, member.vectors) : undefined;
    const gain = evidence ? gainFrom(evidence, own) : 0;
    const byKeywordsAlone = bm25 > 0 && (share > 0.99 || goal.foreign || !member.vectors);
    const reaches = (floor: number): boolean => byKeywordsAlone || own + Math.max(0, gain) > floor * (1 - share);
    const closeness = (own + (nears[index]?.nearest ?? own)) / 2 + Math.max(0, gain);
    const fit = Math.max(
      closeness / strongFrom,
      byKeywordsAlone && (goal.foreign || !member.vectors) ? share / BY_WORDS.strong : 0,
    );
    const untaught = own + (keywordWeight * bm25) / bestBm25;
    const isHearsay = Boolean(evidence?.isOneStrangers) && own < LEARNING.unrelated;
    return { member, matchedTerms, reaches, fit, own, isHearsay, score: untaught + gain };
  });
  // One other caller's word does not put an unrelated server above one that plainly fits.
  const ceiling = Math.max(...scored.filter(({ own }) => own >= strongFrom).map(({ score }) => score));
  for (const one of scored) if (one.isHearsay && ceiling > 0) one.score = Math.min(one.score, 0.9 * ceiling);
  const gate = cutOff + (goal.intelligible || cutOff === 0 ? 0 : UNINTELLIGIBLE_MARGIN);
  return scored.some(({ reaches }) => reaches(gate)) ? scored.filter(({ reaches }) => reaches(gate * RUNNERS_UP)) : [];
}

function byWords(candidates: Candidate[], recall: Recall | undefined): Ranked[] {
  const best = candidates.reduce((most, { bm25 }) => Math.max(most, bm25), 0) || 1;
  // A server that holds every word of the goal is not buried under one that has only feedback.
  const ceiling = candidates.reduce((most, { bm25, share }) => (share > 0.99 ? Math.max(most, bm25) : most), 0);
  return candidates
    .map(({ member, bm25, share, matchedTerms }) => {
      const shared = member.audience.tier === 'whole' ? (recall?.evidenceFor(member.name, undefined)?.nearest ?? 0) : 0;
      const learned = shared > BY_WORDS.learned ? shared : 0;
      const taught = bm25 + 2 * best * learned ** 2;
      return {
        member,
        matchedTerms,
        score: share > 0.99 || !ceiling ? taught : Math.max(bm25, Math.min(taught, 0.9 * ceiling)),
        fit: Math.max(share, learned) / BY_WORDS.strong,
      };
    })
    .filter(({ score }) => score > 0);
}

/** A fragment such as "gres" can only mean a name. A whole word may mean more, so there the best match stays first. */
function byPartOfName(goal: Goal, scope: Scope, ranked: Ranked[], best: number): Ranked[] {
  const [part, spaced] = [squeezed(goal.text), aliasOf(goal.text)];
  if (!NAME_PART.test(goal.text) || part.length < 2) return [];
  const [isQualified, known] = [/[./]/.test(goal.text), new Map(ranked.map((one) => [one.member, one]))];
  return scope.partlyNamed(goal.text).flatMap((member): Ranked[] => {
    // The first alias is the full name, whose namespace many servers share.
    const aliases = member.aliases
      .slice(isQualified || goal.isFragment ? 0 : 1)
      .filter((alias) => squeezed(alias).includes(part));
    const startsWord = aliases.some((alias) => ` ${alias}`.includes(` ${spaced}`) || squeezed(alias).startsWith(part));
    if (aliases.length === 0 || (!startsWord && part.length < 3)) return [];
    const covered = part.length / Math.min(...aliases.map(({ length }) => length));
    const isMeant = goal.isFragment || isQualified;
    const factor = isMeant ? (startsWord ? 1.4 : 1.1) + 0.25 * covered : (startsWord ? 0.85 : 0.5) + 0.1 * covered;
    const { score = 0, fit = 0, matchedTerms = [] } = known.get(member) ?? {};
    return [
      {
        member,
        matchedTerms,
        score: Math.max(score, best * factor),
        fit: Math.max(fit, isMeant || startsWord ? 1 : 0),
      },
    ];
  });
}

const byName = (a: Member, b: Member): number => (a.name < b.name ? -1 : 1);

/** A name with tools for single groups has several documents, of which the best counts. */
export function inOrder(ranked: Ranked[]): Ranked[] {
  const listed = new Set<string>();
  return ranked
    .sort((a, b) => b.score - a.score || byName(a.member, b.member))
    .filter(({ member: { name } }) => !listed.has(name) && listed.add(name));
}

/** With no goal to rank by: the healthy first, then by name. */
export const listInOrder = (members: Member[]): Ranked[] =>
  members
    .filter(({ audience }) => audience.group === undefined)
    .sort((a, b) => a.faults - b.faults || byName(a, b))
    .map((member) => ({ member, score: 0, matchedTerms: [], fit: 1 }));

export function rank(goal: Goal, scope: Scope, { proposed, vector, recall }: Clues, tuning: Tuning): Ranked[] {
  const match = keywordMatcher(goal, scope);
  const candidateOf = (member: Member): Candidate => {
    const { bm25, share, matchedTerms } = match(member);
    return { member, bm25, share, matchedTerms };
  };
  const byKeywords = [...proposed, ...scope.limited()].map(candidateOf).filter(({ bm25 }) => bm25 > 0);
  const learned = recall?.names.flatMap(scope.detailsOf) ?? [];
  let ranked: Ranked[];
  if (vector) {
    const best = byKeywords.sort((a, b) => b.bm25 - a.bm25 || byName(a.member, b.member)).slice(0, BY_KEYWORDS);
    const members = new Set([...best.map(({ member }) => member), ...scope.nearest(vector), ...learned]);
    ranked = fuse(goal, [...members].map(candidateOf), vector, recall, tuning);
  } else ranked = byWords([...byKeywords, ...learned.map(candidateOf)], recall);

  const best = ranked.reduce((most, { score }) => Math.max(most, score), 0);
  const named = scope.named(goal.text).map((member) => {
    const inFull = member.name.toLowerCase() === goal.text.toLowerCase();
    return { ...candidateOf(member), score: (inFull ? 8 : 4) * (best + 1), fit: 1 };
  });
  const all = [...named, ...byPartOfName(goal, scope, ranked, best || 1), ...ranked];
  return inOrder(
    all.map(({ member, score, matchedTerms, fit }) => ({
      member,
      matchedTerms,
      fit,
      score: score * DEMOTION ** member.faults,
    })),
  );
}
