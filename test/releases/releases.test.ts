import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { official, X } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { folderForTest } from '../support/gateway.js';
import { readEverything, STILL } from '../support/history.js';
import { environmentFor, registryForTest } from '../support/registry.js';

const releases = readdirSync(new URL('.', import.meta.url), { withFileTypes: true }).flatMap((entry) =>
  entry.isDirectory() ? entry.name : [],
);

describe.each(releases)('what release %s stored', (release) => {
  const pathOf = (file) => fileURLToPath(new URL(`${release}/${file}`, import.meta.url));

  /** A later release may answer with more fields, but never with fewer or other ones. */
  async function expectWhole(registry) {
    const { memberKey, answers } = JSON.parse(gunzipSync(readFileSync(pathOf('answers.json.gz'))));
    expect(await readEverything(registry, memberKey)).toMatchObject(answers);
    await registry.admin.publish('com.example/wiki', { version: '4.0.0', title: 'Knowledge base' });
    await registry.indexed();
    expect(await registry.as(memberKey).found('knowledge')).toEqual(['com.example/wiki']);
  }

  test('opens as an embedded database', async () => {
    const folder = folderForTest();
    execFileSync('tar', ['-x'], { cwd: folder, input: brotliDecompressSync(readFileSync(pathOf('embedded.tar.br'))) });
    const env = { ...STILL.env, LOOKOUT_DATA_DIR: folder };
    await expectWhole(await registryForTest({ ...STILL, stack: 'embedded', env }));
  });

  test('is imported from its export, with every decision', async () => {
    const { versions } = JSON.parse(gunzipSync(readFileSync(pathOf('answers.json.gz')))).answers;
    const { admin } = await registryForTest(STILL);
    const { results } = await admin.ok('post', `${X}/import`, { entries: versions });
    expect(results.map(({ outcome }) => outcome)).toEqual(versions.map(() => 'imported'));
    // `updatedAt` is always the registry's own.
    for (const entry of versions) delete official(entry).updatedAt;
    expect(await admin.walk(`${X}/export`)).toMatchObject(versions);
  });

  test('is restored from its backup', async () => {
    const env = await environmentFor(STILL);
    expect(await runCli(['restore', pathOf('backup.jsonl.gz')], { env })).toMatchObject({ code: 0 });
    await expectWhole(await registryForTest({ ...STILL, env }));
  });
});
