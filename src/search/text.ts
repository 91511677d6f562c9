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
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');

function wordsOfRun(run: string): string[] {
  if (CJK_START.test(run)) {
    const characters = [...run];
    return characters.length === 1 ? characters : characters.slice(1).map((next, index) => characters[index] + next);
  }
  const parts = run.split(CASE_CHANGE);
  return (parts.length > 1 ? [...parts, run] : parts).map((part) =>
    cut(plainLetters(part.toLowerCase()), LONGEST_WORD),
  );
}

/** Lower-case words that carry meaning. "GitHub" gives git, hub and github; Chinese and Japanese give pairs of characters. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  // Text repeats its words, and each is split once.
  const known = new Map<string, string[]>();
  for (const [run] of foldAccents(text).matchAll(RUNS)) {
    const own = known.get(run) ?? wordsOfRun(run).filter((word) => !STOP_WORDS.has(word));
    known.set(run, own);
    for (const word of own) words.push(word);
  }
  return words;
}

export const termOf = (word: string): string => stemmer(word);
