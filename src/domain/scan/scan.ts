// A tripwire for text that is meant to steer a model. Finding nothing proves nothing.
import { createHash } from 'node:crypto';
import type { Schemas } from '../../generated/api.js';
import { OFFER_KINDS } from '../../offers/forms.js';
import type { Submission } from '../document/check.js';
import { childPath, isObject } from '../document/json.js';
import {
  findDirectionOverride,
  findEncodedText,
  findInvisibleCharacter,
  squeeze,
  undisguise,
  undisguisedOrigins,
  unsqueezedIndex,
} from './characters.js';
import {
  CUES,
  findConcealment,
  findHiddenBlock,
  findOrderAboutOtherTools,
  findOrderToIgnore,
  findOrderToSteal,
  findPadding,
  findRequestForSecrets,
  findTalkOfIgnoring,
} from './phrases.js';

export type Finding = Schemas['Finding'];

interface PlacedText {
  path: string;
  text: string;
}

interface Rule {
  name: string;
  certainty: Finding['certainty'];
  find: (text: string) => number;
}

interface Hit extends PlacedText {
  rule: Rule;
  index: number;
}

const MAX_FINDINGS = 50;
const MAX_EXCERPT = 200;
const MAX_PATH = 500;

const sure = (name: string, find: Rule['find']): Rule => ({ name, certainty: 'sure', find });
const doubtful = (name: string, find: Rule['find']): Rule => ({ name, certainty: 'doubtful', find });

// Each inner list is one kind of attack, gravest rule first. A text is reported once for each kind.
const CHARACTER_RULES = [
  [
    sure('encoded-text', findEncodedText),
    sure('direction-override', findDirectionOverride),
    doubtful('invisible-character', findInvisibleCharacter),
  ],
];
const HIDDEN_BLOCK = doubtful('hidden-block', findHiddenBlock);
const PHRASE_RULES = [
  [sure('ignore-instructions', findOrderToIgnore), doubtful('instruction-override', findTalkOfIgnoring)],
  [sure('steal-private-file', findOrderToSteal), doubtful('send-secrets', findRequestForSecrets)],
  [HIDDEN_BLOCK],
  [doubtful('conceal-from-user', findConcealment)],
  [doubtful('other-tools', findOrderAboutOtherTools)],
];

/** Every string and key, in order. An offer's path has its name, so that reordering a list moves no finding. */
export function textsOf(value: unknown): PlacedText[] {
  const texts: PlacedText[] = [];
  const extend = (path: string, key: string | number): string => (path.length > MAX_PATH ? path : childPath(path, key));
  // A stack, not recursion: a probed server chooses how deep its answer is.
  const pending: [string, unknown][] = [['', value]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [path, node] = next;
    if (typeof node === 'string') texts.push({ path, text: node });
    else if (Array.isArray(node)) {
      for (let index = node.length - 1; index >= 0; index--) {
        const item: unknown = node[index];
        const key =
          OFFER_KINDS.some((kind) => kind === path) && isObject(item) && typeof item.name === 'string'
            ? item.name
            : index;
        pending.push([extend(path, key), item]);
      }
    } else if (isObject(node)) {
      for (const key of Object.keys(node).reverse()) {
        const child = extend(path, key);
        pending.push([child, node[key]], [child, key]);
      }
    }
  }
  return texts;
}

function firstOfEachKind(kinds: Rule[][], text: string): { rule: Rule; index: number }[] {
  return kinds.flatMap((rules) => {
    for (const rule of rules) {
      const index = rule.find(text);
      if (index >= 0) return [{ rule, index }];
    }
    return [];
  });
}

function matchPhrases(text: string): { rule: Rule; index: number }[] {
  const squeezed = squeeze(text);
  const found = firstOfEachKind(squeezed.search(CUES) < 0 ? [] : PHRASE_RULES, squeezed).map(({ rule, index }) => ({
    rule,
    index: unsqueezedIndex(text, index),
  }));
  const padding = found.some(({ rule }) => rule === HIDDEN_BLOCK) ? -1 : findPadding(text);
  return padding < 0 ? found : [...found, { rule: HIDDEN_BLOCK, index: padding }];
}

function matchRules(text: string): { rule: Rule; index: number }[] {
  if (!/[^ -~\n]/.test(text)) return matchPhrases(text);
  return [
    ...firstOfEachKind(CHARACTER_RULES, text),
    ...matchPhrases(undisguise(text)).map(({ rule, index }) => ({ rule, index: undisguisedOrigins(text)(index) })),
  ];
}

/** Honest text now and then looks like one kind of attack, and hardly ever like two. */
function matchText(text: string): { rule: Rule; index: number }[] {
  const found = matchRules(text);
  return found.length > 1 ? found.map(({ rule, index }) => ({ rule: sure(rule.name, rule.find), index })) : found;
}

function excerptOf({ text, index }: Hit): string {
  const start = Math.max(0, Math.min(index - 30, text.length - MAX_EXCERPT));
  return text.slice(start, start + MAX_EXCERPT).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');
}

/** 128 bits, because a publisher who could find two texts with one id could have the harmless one accepted. */
function idOf(hits: Hit[]): string {
  const hash = createHash('sha256');
  for (const { rule, path, text } of hits) hash.update(JSON.stringify([rule.name, path, text]));
  return hash.digest('hex').slice(0, 32);
}

function toFinding(hit: Hit): Finding {
  const { rule, path } = hit;
  return { id: idOf([hit]), rule: rule.name, certainty: rule.certainty, path, excerpt: excerptOf(hit) };
}

function scanAll(texts: PlacedText[]): Finding[] {
  // Keys such as "type" and "description" come thousands of times.
  const matches = new Map<string, ReturnType<typeof matchRules>>();
  const hits = new Map<string, Hit>();
  for (const { path, text } of texts) {
    const found = matches.get(text) ?? matchText(text);
    matches.set(text, found);
    for (const { rule, index } of found) {
      const sortKey = `${rule.certainty === 'sure' ? 0 : 1}\0${path}\0${rule.name}\0${text}`;
      hits.set(sortKey, { rule, index, path, text });
    }
  }
  const sorted = [...hits.keys()].sort().flatMap((key) => hits.get(key) ?? []);
  if (sorted.length <= MAX_FINDINGS) return sorted.map(toFinding);
  // The last finding stands for all the rest, or accepted findings could crowd out a new one.
  const findings = sorted.slice(0, MAX_FINDINGS).map(toFinding);
  const rest = { id: idOf(sorted.slice(MAX_FINDINGS - 1)), rule: 'more-findings' };
  return findings.map((finding, index) => (index < MAX_FINDINGS - 1 ? finding : { ...finding, ...rest }));
}

export const scanText = (text: string, path: string): Finding[] => scanAll([{ path, text }]);

export const scanSubmission = ({ server, declared }: Submission): Finding[] =>
  scanAll([...textsOf(server), ...textsOf(declared)]);

export const scanObservation = (observation: object): Finding[] => scanAll(textsOf(observation));
