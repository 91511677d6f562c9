// How one replica's ranking grows with the catalogue: in this process, with random vectors and no database.
import { randomFillSync } from 'node:crypto';
import { ANONYMOUS } from '../src/domain/access/caller.js';
import { Corpus } from '../src/search/corpus.js';
import { aliasOf, documentId } from '../src/search/document.js';
import { readGoal } from '../src/search/goal.js';
import { rank } from '../src/search/ranking.js';
import { termOf, wordsOf } from '../src/search/text.js';
import { passageVectorsOf, unit } from '../src/search/vectors.js';
import { latest } from './catalogue.js';
import { heading, machine, median, row, timed } from './figures.js';
import { readCatalogues } from './relevance-sets.js';

const [DIMENSIONS, PROPOSED] = [384, 200];
const [corpus, originals] = [new Corpus(), latest()];
const goals = readCatalogues()[0].sets.ToolE.slice(0, 200);
const reader = { ...ANONYMOUS, id: 'reader', roles: ['reader' as const] };
const randomVector = (): Int8Array => randomFillSync(new Int8Array(DIMENSIONS));

function add(index: number): void {
  const { name: original, description } = originals[index % originals.length];
  const name = original.replace('/', `.c${Math.floor(index / originals.length)}/`);
  const id = documentId(name, 'whole');
  const terms = new Map(wordsOf(`${original} ${description}`).map((word) => [termOf(word), 1]));
  const facts = {
    version: '1.0.0',
    capabilityVersion: 1,
    labels: {},
    passages: id,
    firstJobRow: 2,
    remotes: [],
    faults: 0,
  };
  const aliases = [name, name.slice(name.indexOf('/') + 1)].map(aliasOf);
  corpus.replace([], [{ ...facts, id, name, tier: 'whole', access: { visibility: 'organisation' }, terms, aliases }]);
  for (const member of corpus.unembedded) corpus.give(member, passageVectorsOf([randomVector()]));
}

corpus.useModel('random');
heading(`Ranking, on ${machine()}`, 'Names', 'Median ms', 'Resident MB');
for (const size of [30_000, 300_000]) {
  for (let index = corpus.members.size; index < size; index++) add(index);
  const [members, times] = [[...corpus.members.values()], [] as number[]];
  for (const [turn, { query }] of goals.entries()) {
    const clues = { proposed: members.slice(turn * 100, turn * 100 + PROPOSED), vector: unit(randomVector()) };
    const { ms } = await timed(async () => {
      const scope = corpus.scopeFor(reader, []);
      return rank(readGoal(query, scope, []), scope, clues, { cutOff: 0, strongFrom: 0.41 });
    });
    times.push(ms);
  }
  row(size, median(times).toFixed(1), (process.memoryUsage.rss() / 1e6).toFixed(0));
}
