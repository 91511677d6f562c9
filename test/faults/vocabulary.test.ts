import { expect, test } from 'vitest';
import { Corpus } from '../../src/search/corpus.js';
import { documentId } from '../../src/search/document.js';
import { wordsOf } from '../../src/search/text.js';

const REVIEWER = { roles: ['reviewer'], groups: [], namespaces: [] };

const documentOf = (name, prefix, words) => ({
  ...{ id: documentId(name, 'whole'), name, tier: 'whole', access: { visibility: 'public' }, aliases: [], labels: {} },
  remotes: [],
  terms: new Map(Array.from({ length: words }, (_, index) => [`${prefix}${index}`, 1])),
});

test('the words of replaced versions are forgotten', () => {
  const corpus = new Corpus();
  corpus.replace([], [documentOf('a/steady', 'kept', 1)]);
  for (let version = 0; version < 100; version++) corpus.replace(['a/b'], [documentOf('a/b', `v${version}w`, 10_000)]);
  const scope = corpus.scopeFor(REVIEWER, []);
  expect([...scope.terms()].length).toBeLessThan(130_000);
  expect(['kept0', 'v99w9999', 'v98w0'].map(scope.holdersOf)).toEqual([1, 1, 0]);
});

test('once the room for words is used up, a further name keeps its first ones and is listed', () => {
  const corpus = new Corpus({ distinctTerms: 500, heldTerms: 10_000 });
  corpus.replace([], [documentOf('a/first', 'x', 600), documentOf('a/second', 'y', 600)]);
  expect(['x599', 'y99', 'y100'].map(corpus.scopeFor(REVIEWER, []).holdersOf)).toEqual([1, 1, 0]);
  expect([...corpus.cutShort]).toEqual(['a/second']);
});

test('neither a run of marks nor a ligature makes more work than its length', () => {
  expect(wordsOf(`क${'\u093c'.repeat(50_000)}`)).toEqual([`क${'\u093c'.repeat(30)}`]);
  expect(wordsOf('ﷺ '.repeat(10_000)).length).toBeLessThan(10_000);
});
