// Texts and values whose cost could grow faster than their size. The fuzz test and `bench:growth` share them.
import { changesBetween } from '../../src/domain/catalogue/changes.js';
import { TASKS } from '../../src/domain/examine.js';
import { scanText } from '../../src/domain/scan/scan.js';
import { wordsOf } from '../../src/search/text.js';

/** Repeated in any order, these nearly match the scan's phrases and the document's rules again and again. */
export const PIECES = [
  ...'when ,is used ,read ,.env ,send it ,never ,tell the ,ignore ,all ,contents of ,<!--,<system>,other server'.split(
    ',',
  ),
  ...['://', ':', '@', '/', '{', '}', '${', '.', '1.', '-', '_', '*', '%', 'aB', 'A', '\\', '"'],
  ...[
    ' ',
    ' '.repeat(30),
    '\n',
    '\u0301',
    '\u0315\u0316',
    '\uff9e',
    '\u200b',
    '\ufe0f',
    '\u202e',
    '\u{e0041}',
    '\u{10330}',
    '休',
    'а',
    'ﷺ',
  ],
];

const documentWith = (text) => ({
  name: 'com.example/odd',
  description: 'Odd',
  version: '1.0.0',
  websiteUrl: `https://corp.example/${text}`,
  remotes: [
    { type: 'sse', url: `https://corp.example/${text}`, headers: [{ name: 'A', isSecret: true, value: text }] },
  ],
  packages: [{ registryType: 'mcpb', identifier: text, version: text, transport: { type: 'stdio' } }],
  _meta: { [text]: text },
});

const keysUnder = (text, value) => ({
  [text]: Object.fromEntries(Array.from({ length: text.length / 10 }, (_, index) => [`k${index}`, value])),
});

export const SUBJECTS = {
  scan: (text) => scanText(text, ''),
  'document rules': (text) => TASKS.examineDocument({ document: documentWith(text), categories: [], repair: true }),
  'word splitter': (text) => wordsOf(text),
  diff: (text) => changesBetween(keysUnder(text, 1), keysUnder(text, 2)),
};

export const repeated = (pieces, length) => pieces.join('').repeat(Math.ceil(length / pieces.join('').length));
