import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const INDEX = join('docs', 'README.md');

const pagesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

const proseOf = (page) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');

/** As GitHub makes them: a heading that repeats another gets a number. */
function anchorsOf(page) {
  const anchors = new Set();
  for (const [, heading] of proseOf(page).matchAll(/^#+ (.+)/gm)) {
    const plain = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-');
    let anchor = plain;
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${plain}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}

function relativeLinksOf(page) {
  const targets = [...proseOf(page).matchAll(/\]\(([^)\s]+)/g)].map(([, target]) => target);
  return targets
    .filter((target) => !URL.canParse(target))
    .map((target) => {
      const [path, anchor] = target.split('#');
      return { target, file: path ? join(dirname(page), path) : page, anchor };
    });
}

const resolves = ({ file, anchor }) => existsSync(file) && (anchor === undefined || anchorsOf(file).has(anchor));

test.each([...pagesIn('.'), ...pagesIn('docs')])('each relative link and anchor in %s resolves', (page) => {
  const broken = relativeLinksOf(page).filter((link) => !resolves(link));
  expect(broken.map(({ target }) => target)).toEqual([]);
});

test('the index links to every page of the manual as a whole', () => {
  const listed = relativeLinksOf(INDEX)
    .filter(({ anchor }) => anchor === undefined)
    .map(({ file }) => file);
  expect(pagesIn('docs').filter((page) => page !== INDEX && !listed.includes(page))).toEqual([]);
});
