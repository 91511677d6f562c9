import { beforeAll, describe, expect, test } from 'vitest';
import { nameAndRelease, namesOf } from '../../src/domain/catalogue/packages.js';
import { TASKS } from '../../src/domain/examine.js';
import { runOf } from '../../src/domain/recognise/runners.js';
import { AllowListBuilder } from '../../src/launch/allow-lists.js';
import { EDITORS, snippetFor, suits } from '../../src/launch/snippets.js';
import { waysOf } from '../../src/launch/ways.js';
import { official } from '../support/api.js';
import { hasSharedData, readJsonLines } from '../support/shared-data.js';
import { EDITOR_OF, MATCHERS, serverIn } from './products.js';

function listOf(product, servers) {
  const builder = new AllowListBuilder(product);
  for (const server of servers) builder.add(server);
  return builder;
}

const launchesOf = (editor, server) =>
  waysOf(server)
    .ways.filter((way) => suits(editor, way))
    .map((way) => ({ way, ...serverIn(editor, snippetFor(editor, server.name, way).text) }));

describe.skipIf(!hasSharedData)("over the public registry's snapshot", () => {
  let servers = [];
  beforeAll(() => {
    servers = readJsonLines('data/registry-snapshot.jsonl')
      .filter((entry) => official(entry).isLatest)
      .map(
        ({ server }) =>
          TASKS.examineDocument({ document: server, categories: [], repair: true }).valid.submission.server,
      );
  });

  test.each(Object.keys(EDITORS))(
    'each snippet for %s parses, has a key of its own, and runs its own package',
    (editor) => {
      const owners = new Map();
      for (const server of servers) {
        for (const { way, key, line } of launchesOf(editor, server)) {
          expect(owners.get(key) ?? server.name).toBe(server.name);
          owners.set(key, server.name);
          if (!line) continue;
          // The parser of `lookout scan` shares no code with the snippets.
          const { package: run } = runOf({ words: line, variables: [] }) ?? {};
          expect(run && namesOf(way.package).includes(namesOf(run)[0]), line.join(' ')).toBe(true);
          const { release } = nameAndRelease(way.package);
          expect(
            line.some((word) => word.endsWith(release)),
            line.join(' '),
          ).toBe(true);
        }
      }
      expect(owners.size).toBeGreaterThan(800);
    },
  );

  test.each(Object.keys(MATCHERS))(
    'the list of %s admits each snippet that it does not report, and no unapproved one',
    (product) => {
      const [approved, unapproved] = [0, 1].map((half) => servers.filter((_, index) => index % 2 === half));
      const launches = (among) =>
        among.flatMap((server) =>
          launchesOf(EDITOR_OF[product], server).map((launch) => ({ ...launch, name: server.name })),
        );
      const whole = listOf(product, servers);
      const isReported = ({ name, way }) =>
        whole.leftOut.some((item) => item.name === name && item.source === way.label.slice(0, 200));
      const admitsAll = MATCHERS[product](whole.list);
      expect(launches(servers).filter((launch) => !isReported(launch) && !admitsAll(launch))).toEqual([]);

      const target = ({ url, line }) => line?.join(' ') ?? url;
      const [admits, shared] = [
        MATCHERS[product](listOf(product, approved).list),
        new Set(launches(approved).map(target)),
      ];
      expect(
        launches(unapproved)
          .filter(admits)
          .map(target)
          .filter((text) => !shared.has(text)),
      ).toEqual([]);
    },
  );

  test("Kiro's file has one source a server, under a name of its own and at the package's version", () => {
    const listed = listOf('kiro', servers).list.servers.map(({ server }) => server);
    expect(new Set(listed.map(({ name }) => name)).size).toBe(listed.length);
    const releases = new Set(
      servers.flatMap(({ packages = [] }) =>
        packages.map((one) => `${nameAndRelease(one).name} ${nameAndRelease(one).release}`),
      ),
    );
    for (const { name, version, remotes = [], packages = [] } of listed) {
      expect([name, remotes.length + packages.length]).toEqual([expect.stringMatching(/^[\w.-]{3,200}$/), 1]);
      for (const one of packages) expect(releases.has(`${nameAndRelease(one).name} ${version}`), name).toBe(true);
    }
    expect(listed.length).toBeGreaterThan(700);
  });
});
