// Turns text into terms. Entries and goals go through the same steps, before any engine sees them.

import { stemmer } from 'stemmer';
import { cut } from '../domain/text.js';

const STOP_WORDS = new Set(
  `a about above after again all also am an and any anything are aren as assist at be because been before being below
  between both but by can could couldn d did didn do does doesn doing don during each either else few for from further get
  give had has have having he hello help her here hers hey hi him his how however i if in into is isn it its itself just
  kindly know let like ll looking m may me might more most much must my myself need no nor not of on once only or other
  our ours over own please possible provide re really regarding s same shall she should so some something specific
  specifically such t tell than thank thanks that the their theirs them then there these they this those through to too
  under until us use using ve very want was we were what when where whether which while who whom whose why will wish with
  would you your yours`.split(/\s+/),
);

const LONGEST_WORD = 64;
const CJK = '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Hangul}';
const CJK_START = new RegExp(`^[${CJK}]`, 'u');
const RUNS = new RegExp(`(?:(?=\\p{L})[${CJK}])+|(?:(?![${CJK}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const CASE_CHANGE = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu;

/** Letters that Unicode does not take apart, as they are typed on a keyboard that lacks them. */
const PLAIN: Record<string, string> = { ł: 'l', ø: 'o', đ: 'd', ħ: 'h', ı: 'i', ß: 'ss', æ: 'ae', œ: 'oe' };
const UNPLAIN = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');

const plainLetters = (word: string): string => word.replace(UNPLAIN, (letter) => PLAIN[letter] as string);

/** Only the accents of Latin, Greek and Cyrillic go: the voicing marks of kana carry meaning. */
const foldAccents = (text: string): string =>
  cut(
    text
      // Normalising sorts each run of marks, in quadratic time. No language has a run this long.
      .replace(/([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+/gu, '$1')
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]/g, '')
      .normalize('NFC'),
    // One ligature can stand for eighteen letters.
    text.length + 1000,
  );

function partsOf(run: string): string[] {
  const parts = run.split(CASE_CHANGE);
  if (parts.length > 1) parts.push(run);
  return parts;
}

function* pairsOf(run: string): Generator<string> {
  let previous = '';
  for (const character of run) {
    if (previous || character === run) yield previous + character;
    previous = character;
  }
}

/** Lower-case words that carry meaning. "GitHub" gives git, hub and github; Chinese and Japanese give pairs of characters. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  // A repeated word is made once, and stored once.
  const known = new Map<string, string>();
  for (const [run] of foldAccents(text).matchAll(RUNS)) {
    for (const part of CJK_START.test(run) ? pairsOf(run) : partsOf(run)) {
      const word = known.get(part) ?? cut(plainLetters(part.toLowerCase()), LONGEST_WORD);
      known.set(part, word);
      if (!STOP_WORDS.has(word)) words.push(word);
    }
  }
  return words;
}

export const termOf = (word: string): string => stemmer(word);
