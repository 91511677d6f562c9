import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claimJob, registerJob } from '../../src/db/jobs.js';
import { waitBeforeProbeMs } from '../../src/domain/observation/health.js';
import { remote, x } from '../support/api.js';
import { pinnedServer } from '../support/gateway.js';
import { listingTools, serve } from '../support/http-servers.js';
import { onBothStacks, registryForTest } from '../support/registry.js';

const DAY = 86_400_000;
const env = { LOOKOUT_PROBE_ALLOW: '127.0.0.1', LOOKOUT_PROBE_INTERVAL_SECONDS: '1' };

// The embedded database shares the replica's clock, so there the schedule has to mend itself.
onBothStacks('a clock that is a day ahead for a moment', (stack) => {
  test('puts off no probe', async () => {
    const registry = await registryForTest({ stack, env });
    const live = await pinnedServer(registry, 'com.example/clock');
    const probes = () => live.requests.filter(({ method }) => method === 'tools/list').length;
    onTestFinished(() => void vi.useRealTimers());
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + DAY, shouldAdvanceTime: true });
    await registry.admin.ok('post', `${x(live.name)}/validate`);
    vi.useRealTimers();
    const before = probes();
    await expect.poll(probes).toBeGreaterThan(before + 1);
    const checkedAt = async () => Date.parse((await registry.admin.read(x(live.name))).health.checkedAt);
    await expect.poll(checkedAt).toBeLessThan(Date.now() + DAY / 2);
  });
});

test('a job that was last run by a clock that was ahead is due', async () => {
  const { db } = (await registryForTest()).parts.database;
  await registerJob(db, 'late', {});
  await db.execute(
    sql`update jobs set due_at = ${Date.now() + DAY}, leased_until = ${Date.now() - 1} where name = 'late'`,
  );
  expect(await claimJob(db, 'late', 'a')).toBeUndefined();
  await db.execute(sql`update jobs set leased_until = ${Date.now() + DAY} where name = 'late'`);
  expect(await claimJob(db, 'late', 'a')).toMatchObject({ name: 'late' });
});

test('a server that limits its rate keeps its health and is left alone, and one that turns strangers away is running', async () => {
  const registry = await registryForTest({ env, without: ['validator'] });
  let [status, requests] = [200, 0];
  const healthy = listingTools(() => '{"tools":[]}');
  const { origin } = await serve((request, response) => {
    requests += 1;
    return status === 200 ? healthy(request, response) : response.writeHead(status, { 'Retry-After': 600 }).end();
  });
  const [name, { admin, parts }] = ['com.example/busy', registry];
  await admin.publish(name, remote(origin));
  const health = async () => (await admin.ok('post', `${x(name)}/validate`)).health.status;
  await health();
  status = 429;
  expect([await health(), await health(), await health(), await health()]).toEqual(['ok', 'ok', 'ok', 'ok']);

  const { rows } = await parts.database.db.execute(
    sql`update remotes set checked_at = checked_at - 5000 returning due_at`,
  );
  expect(Number(rows[0].due_at) - Date.now()).toBeGreaterThan(500_000);
  const before = requests;
  expect([(await admin.read(`${x(name)}/discover`)).source, requests]).toEqual(['cache', before]);
  status = 403;
  expect(await health()).toBe('auth_required');
});

test('however long a server has been down, it is probed within the interval', () => {
  for (const failures of [1, 3, 10, 5000]) expect(waitBeforeProbeMs(failures, 300)).toBeLessThan(300_000);
});
