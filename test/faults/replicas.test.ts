import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listenOnLoopback } from '../../src/demo/loopback.js';
import { at, official, server, X, x } from '../support/api.js';
import { environmentForTest, serveProcess } from '../support/process.js';
import { hasServices, lockTable, runSql, until } from '../support/services.js';
import { outlastTheSecond } from './guarantee.js';

const NAME = 'com.example/rota';
const SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;

/** Two processes, started at the same moment on one empty database. */
async function startPair(configOf = (_index) => undefined) {
  const first = await environmentForTest({ stack: 'external', env: { SECRET }, config: configOf(0) });
  const env = { SECRET, DATABASE_URL: first.DATABASE_URL };
  const second = await environmentForTest({ stack: 'external', env, config: configOf(1) });
  return Promise.all([serveProcess(first), serveProcess(second)]);
}

describe.skipIf(!hasServices)('two replicas', () => {
  test('migrate an empty database once, and agree on latest under racing publishes', async () => {
    const replicas = await startPair();
    const { entries } = JSON.parse(readFileSync('migrations/meta/_journal.json', 'utf8'));
    const { rows } = await runSql(
      replicas[0].env.DATABASE_URL,
      'select (select count(*) from lookout_migrations)::int as migrations, count(*)::int as logs from registry',
    );
    expect(rows).toEqual([{ migrations: entries.length, logs: 1 }]);

    // Each version is sent to both, in an order that is not that of the versions.
    const versions = Array.from({ length: 12 }, (_, index) => `1.${(index * 7) % 12}.0`);
    const outcomes = await Promise.all(
      versions.map(async (version) => {
        const sent = replicas.map(({ admin }) => admin.send('post', '/v0.1/publish', server(NAME, { version })));
        return (await Promise.all(sent)).map(({ status, body }) => body.code ?? `${status}`).sort();
      }),
    );
    expect(outcomes).toEqual(versions.map(() => ['200', 'duplicate_version']));

    await outlastTheSecond();
    for (const { admin } of replicas) {
      const { servers } = await admin.read(`${at(NAME)}/versions`);
      expect(servers).toHaveLength(versions.length);
      expect(servers.filter((entry) => official(entry).isLatest)).toMatchObject([{ server: { version: '1.11.0' } }]);
      expect((await admin.read(at(NAME, 'latest'))).server.version).toBe('1.11.0');
      await expect.poll(() => admin.search('rota')).toMatchObject({ matches: [{ version: '1.11.0' }] });
    }
  });

  test('do each job once between them, and one takes over when the other is killed in the middle of it', async () => {
    const deliveries = [];
    const receiver = await listenOnLoopback(async (request, response) => {
      const { name } = JSON.parse(await text(request)).data;
      const hangs = name === 'com.example/cut' && !deliveries.some((delivery) => delivery.name === name);
      deliveries.push({ name, by: Number(request.url.slice(1)) });
      if (!hangs) response.writeHead(204).end();
    });
    onTestFinished(receiver.close);
    // One webhook, and so one job. The path tells which replica did it.
    const replicas = await startPair((index) => ({
      webhooks: [
        { name: 'hook', url: `${receiver.origin}/${index}`, secret: { env: 'SECRET' }, events: ['published'] },
      ],
    }));
    const names = ['a', 'b', 'c', 'd', 'e', 'f', 'cut'].map((name) => `com.example/${name}`);
    for (const [index, name] of names.entries()) await replicas[index % 2].admin.publish(name);
    await expect.poll(() => deliveries.map(({ name }) => name)).toEqual(names);

    const holder = deliveries.at(-1).by;
    await replicas[holder].kill('SIGKILL');
    const { admin } = replicas[1 - holder];
    await admin.publish(NAME);
    await expect
      .poll(() => deliveries.slice(names.length))
      .toEqual(['com.example/cut', NAME].map((name) => ({ name, by: 1 - holder })));
    await expect
      .poll(() => admin.search('rota'))
      .toMatchObject({ engine: 'meilisearch', matches: [{ serverId: NAME }] });
  });

  test("show each other's revocations to every request that starts over a second later", async () => {
    const pair = await startPair();
    for (const [index, disturbance] of ['busy', 'frozen'].entries()) {
      const [revoker, other] = index === 0 ? pair : pair.toReversed();
      const name = `com.example/${disturbance}`;
      await revoker.admin.publish(name);
      const [staying, leaving] = [await revoker.key('reader'), await revoker.key('reader')];
      const { registry_token } = await other.anonymous.ok('post', '/v0.1/auth/github-at', {
        github_token: leaving.key,
      });
      const reader = other.as(staying.key);
      const checks = {
        list: async () => (await reader.read('/v0.1/servers')).servers.length > 0,
        lookup: async () => (await reader.get(at(name, 'latest'))).status,
        synopsis: async () => (await reader.get(x(name))).status,
        search: async () => (await reader.found(disturbance)).length,
        count: async () => (await other.admin.search({ query: disturbance, facets: true })).total,
        key: async () => (await other.as(leaving.key).get('/v0.1/servers')).status,
        token: async () => (await other.as(registry_token).get(`${X}/whoami`)).status,
      };
      const look = async () =>
        Object.fromEntries(await Promise.all(Object.entries(checks).map(async ([what, ask]) => [what, await ask()])));
      await expect
        .poll(look)
        .toEqual({ list: true, lookup: 200, synopsis: 200, search: 1, count: 1, key: 200, token: 200 });

      // A busy replica keeps its caches warm. A frozen one wakes with them, having heard nothing.
      if (disturbance === 'frozen') other.child.kill('SIGSTOP');
      let over = false;
      const traffic = disturbance === 'busy' && until(async () => (await look()) && over);
      await revoker.admin.trust(name, '1.0.0', 'revoked');
      await revoker.admin.ok('delete', `${X}/keys/${leaving.id}`);
      // Nor can it catch up before the first requests, because the log's position is locked.
      const unlock = disturbance === 'frozen' ? await lockTable(other.env.DATABASE_URL, 'registry') : () => {};
      onTestFinished(unlock);
      await outlastTheSecond();
      other.child.kill('SIGCONT');
      over = true;
      expect(await Promise.all([checks.key(), checks.lookup()])).toEqual([401, 404]);
      await unlock();
      expect(await look()).toEqual({
        list: false,
        lookup: 404,
        synopsis: 404,
        search: 0,
        count: 0,
        key: 401,
        token: 401,
      });
      await traffic;
    }
  });
});
