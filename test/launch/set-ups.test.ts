// All that a developer is offered, against the lists that an admin makes, over the public registry's snapshot.
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { choicesFor } from '../../src/launch/choices.js';
import { getWaysIn } from '../../src/registry/catalogue/ways-in.js';
import { galleryAt, installsOf } from '../clients/vscode-gallery.js';
import { SECRET } from '../hosted/support.js';
import { official, X } from '../support/api.js';
import { startRegistry } from '../support/registry.js';
import { hasSharedData, readJsonLines } from '../support/shared-data.js';
import { MATCHERS, serverIn } from './products.js';

const LIST_OF = { vscode: 'copilot', copilot: 'copilot', 'claude-code': 'claude-code', cursor: 'cursor' };
// The developer is admitted to the first, is refused the second, and no rule names the rest.
const allow = [
  { servers: ['ai.*', 'io.*'], groups: ['staff'] },
  { servers: ['com.*'], groups: ['finance'] },
];

describe.skipIf(!hasSharedData)('over the snapshot', () => {
  const without = ['validator'];
  let first = null;
  let names = [];
  beforeAll(async () => {
    first = await startRegistry({ without });
    const entries = readJsonLines('data/registry-snapshot.jsonl').filter((entry) => official(entry).isLatest);
    while (entries.length > 0) await first.admin.ok('post', `${X}/import`, { entries: entries.splice(0, 100) });
    await first.admin.ok('put', `${X}/collections/team`, { title: 'Team', include: ['ai.e*'] });
    names = (await first.admin.walk('/v0.1/servers?limit=100&version=latest')).map(({ server }) => server.name);
    await first.stop();
  });
  afterAll(() => first?.close());

  const gatewayUrl = 'https://gateway.corp.example/{namespace}/{server}';
  test.each([
    ['direct', { snippets: 1199, installs: 1064, kiro: 1005 }, {}],
    ['gatewayUrl', { snippets: 1200, installs: 1065, kiro: 1006 }, { config: { gatewayUrl } }],
    [
      'hosted',
      { snippets: 1013, installs: 1066, kiro: 1008 },
      { config: { gateway: { allow } }, env: { LOOKOUT_GATEWAY_SECRET: SECRET } },
    ],
  ])(
    '%s: each list admits every snippet, and all that the gallery installs',
    async (setUp, counts, { config, env }) => {
      const { DATABASE_URL, LOOKOUT_DATA_DIR } = first.env;
      const registry = await startRegistry({ without, config, env: { DATABASE_URL, LOOKOUT_DATA_DIR, ...env } });
      onTestFinished(registry.stop);
      const developer = await registry.key('reader', { groups: ['staff'] });
      const caller = await developer.read(`${X}/whoami`);
      const all = await Promise.all(names.map((name) => getWaysIn(registry.parts, caller, name, {})));
      if (env) for (const query of ['', '?collection=team']) all.push(await developer.read(`${X}/ways-in${query}`));
      const admits = {};
      for (const product of Object.keys(MATCHERS))
        admits[product] = MATCHERS[product](await registry.admin.read(`${X}/allowlists/${product}`));
      const blocked = (product, servers) => servers.filter((server) => !admits[product](server));

      // The console and `connect` both show these choices.
      for (const [editor, product] of Object.entries(LIST_OF)) {
        const snippets = all
          .flatMap((waysIn) => choicesFor(editor, waysIn).choices)
          .filter(({ unlisted }) => !unlisted)
          .map(({ snippet }) => serverIn(editor, snippet.text));
        expect([snippets.length, blocked(product, snippets)], editor).toEqual([counts.snippets, []]);
      }

      const installsAt = async (path) =>
        (await galleryAt(registry.url + path, { Authorization: `Bearer ${developer.key}` }).pages())
          .flat()
          .flatMap(installsOf);
      const installs = await installsAt('/gallery');
      expect([installs.length, blocked('copilot', installs)]).toEqual([counts.installs, []]);

      // Kiro offers exactly what its list holds, so that must be what the other editors are given.
      const { servers } = await registry.admin.read(`${X}/allowlists/kiro`);
      const remotes = servers.flatMap(({ server }) => server.remotes ?? []);
      expect([servers.length, blocked('copilot', remotes)]).toEqual([counts.kiro, []]);

      if (setUp !== 'direct') return;
      // The rest have a prompt in their line, name no release, or would run something else.
      const stored = (await installsAt('')).filter(({ line }) => line);
      expect([stored.length, blocked('copilot', stored).length]).toEqual([651, 98]);
    },
  );
});
