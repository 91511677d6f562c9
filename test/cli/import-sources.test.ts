import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { EntrySplitter } from '../../src/cli/import/entry-splitter.js';
import { readEntries } from '../../src/cli/import/files.js';

const folder = mkdtempSync(join(tmpdir(), 'lookout-sources-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Each entry's value, or `line:column fault`. */
async function read(content) {
  const file = join(folder, 'input.json');
  writeFileSync(file, content);
  const found = [];
  for await (const { place, value, fault } of readEntries(file, () => {})) {
    found.push(fault ? `${place.line}:${place.column} ${fault}` : value);
  }
  return found;
}

const entries = ['a', 'b', 'c'].map((name) => ({
  server: { name, description: 'Café "}]" \\ 日本 "servers":[', remotes: [{ url: 'x' }, { url: 'y' }], servers: [1] },
}));
const [a, b, c] = entries;
const lines = (values) => values.map((value) => JSON.stringify(value)).join('\n');
const pretty = (value) => JSON.stringify(value, null, 2);
const pages = [
  { servers: [a, b], metadata: { count: 2, nextCursor: 'b' } },
  { metadata: { count: 1 }, servers: [c] },
  { servers: null, metadata: { count: 0 } },
];
const forms = {
  'JSON Lines': lines(entries),
  'an array': JSON.stringify(entries),
  'a pretty array': pretty(entries),
  'an array without indentation': pretty(entries).replace(/^ +/gm, ''),
  'an array with one entry a line': `[\n${lines(entries).replaceAll('\n', ',\n')}\n]`,
  'pretty values in a row': entries.map(pretty).join('\n'),
  'files joined with their byte-order marks': entries.map((entry) => JSON.stringify(entry)).join('\ufeff'),
  'one page a line': lines(pages),
  'pretty pages in a row': pages.map(pretty).join(''),
  'an array of pages': pretty(pages),
};

it.each(Object.keys(forms))('reads %s, also with a byte-order mark, CRLF and blank lines', async (form) => {
  expect(await read(forms[form])).toEqual(entries);
  expect(await read(`\ufeff\r\n${forms[form].replaceAll('\n', '\r\n \r\n')}\r\n\r\n`)).toEqual(entries);
});

it('finds the same pieces wherever the chunks end', () => {
  const split = (chunks) => {
    const splitter = new EntrySplitter();
    return [...chunks.flatMap((chunk) => splitter.write(chunk)), ...splitter.end()];
  };
  const property = fc.property(
    fc.constantFrom(...Object.values(forms)),
    fc.integer({ min: 1, max: 40 }),
    (form, size) => {
      const bytes = Buffer.from(`\ufeff${form.replaceAll('\n', '\r\n')}`);
      const chunks = Array.from({ length: bytes.length / size + 1 }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      expect(split(chunks)).toEqual(split([bytes]));
    },
  );
  fc.assert(property, { seed: 1 });
});

it('gives out the entries of a page before the page has ended', () => {
  expect(new EntrySplitter().write(Buffer.from(`{"servers":[${JSON.stringify(a)},{"ser`))).toHaveLength(1);
});

it('refuses a line that is cut at any byte, and nothing else', async () => {
  const line = Buffer.from(JSON.stringify(b));
  for (let end = 1; end < line.length; end++) {
    const cut = line.subarray(0, end);
    const content = Buffer.concat([cut, Buffer.from(`\n${lines([a])}\n`), cut, Buffer.from(`\n${lines([c])}`)]);
    expect(await read(content), cut.toString()).toEqual([
      expect.stringMatching(/^1:/),
      a,
      expect.stringMatching(/^3:/),
      c,
    ]);
  }
});

it('reports a page that is cut at any byte, and still reads the next', async () => {
  const line = Buffer.from(JSON.stringify(pages[0]));
  for (let end = 1; end < line.length; end++) {
    const found = await read(Buffer.concat([line.subarray(0, end), Buffer.from(`\n${lines([pages[1]])}`)]));
    expect(found).toContainEqual(c);
    expect(found).toContainEqual(expect.stringMatching(/^1:/));
  }
});

it('names the line and column of a fault, and reads on', async () => {
  expect(await read('[\n  {"n": 1},\n  {\n    "é": 2 "m": 3\n  },\n  {"n": 4}\n]')).toEqual([
    { n: 1 },
    '4:12 Not valid JSON: comma expected',
    { n: 4 },
  ]);
  expect(await read('curl: (56) {failure\n{"n":1}')).toEqual(['1:1 Not valid JSON: invalid symbol', { n: 1 }]);
  expect(await read('[{"n":1},')).toEqual([{ n: 1 }, expect.stringMatching(/^1:1 .* never closed/)]);
});

it('refuses text that is not UTF-8 instead of guessing', async () => {
  expect(await read(Buffer.from('{"n":"é"}\n{"n":1}', 'latin1'))).toEqual([
    expect.stringMatching(/^1:7 .*UTF-8/),
    { n: 1 },
  ]);
  expect(await read(Buffer.from('1f8b08000000000a0a7b7d0a', 'hex'))).toEqual([expect.stringMatching(/^1:2 .*UTF-8/)]);
});

it('reads UTF-16 that has its byte-order mark, in either order and over many chunks', async () => {
  const many = Array.from({ length: 100 }, (_, n) => ({ n, text: '🔭é'.repeat(500) }));
  const bytes = Buffer.from(`\ufeff${lines(many).replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(await read(bytes)).toEqual(many);
  expect((await read(bytes.subarray(0, -1))).at(-1)).toMatch(/Cannot read the file: .*utf-16le/);
  expect(await read(bytes.swap16())).toEqual(many);
});
