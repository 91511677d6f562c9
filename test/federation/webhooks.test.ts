import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { listenOnLoopback } from '../../src/demo/loopback.js';
import { at, X, x } from '../support/api.js';
import { serveProcess } from '../support/process.js';
import { environmentFor, registryForTest } from '../support/registry.js';

const env = { SECRET: `whsec_${Buffer.alloc(32, 7).toString('base64')}` };

/** Records each delivery that the library verifies. `answer` gives the status, or nothing to hang. */
async function startReceiver(answer = () => 204) {
  const receiver = { deliveries: [], answer };
  const listener = await listenOnLoopback(async (request, response) => {
    const { type, data } = new Webhook(env.SECRET).verify(await text(request), request.headers);
    receiver.deliveries.push({ id: request.headers['webhook-id'], what: `${type} ${data.name}` });
    const status = receiver.answer(receiver.deliveries.length, data.name);
    if (status) response.writeHead(status, status === 429 ? { 'retry-after': '3600' } : {}).end();
  });
  onTestFinished(listener.close);
  const hook = (name, events) => ({ name, url: listener.origin, secret: { env: 'SECRET' }, events });
  return Object.assign(receiver, { hook, heard: () => receiver.deliveries.map(({ what }) => what) });
}

test('chosen events arrive signed and in order, a failed one again, and a dead receiver holds up no other', async () => {
  const [flaky, dead] = [
    await startReceiver((count) => (count === 1 ? 500 : 204)),
    await startReceiver(() => undefined),
  ];
  const { admin } = await registryForTest({
    env,
    config: { webhooks: [dead.hook('dead'), flaky.hook('flaky', ['published', 'revoked'])] },
  });
  await admin.publish('com.example/a');
  await admin.trust('com.example/a', '1.0.0', 'revoked');
  await admin.ok('put', `${x('com.example/a')}/hold`, { status: 'suspended' });

  await expect
    .poll(flaky.heard)
    .toEqual(['published', 'published', 'revoked', 'hold'].map((type) => `${type} com.example/a`));
  expect(flaky.deliveries[1].id).toBe(flaky.deliveries[0].id);
  await expect
    .poll(async () => (await admin.read(`${X}/status`)).webhooks)
    .toMatchObject([
      { name: 'dead', pending: 4 },
      { name: 'flaky', pending: 0, failures: 0 },
    ]);
});

test('whoever asks for revocations hears of every withdrawal, and of no other change of status or trust', async () => {
  const receiver = await startReceiver();
  const { admin, key } = await registryForTest({ env, config: { webhooks: [receiver.hook('one', ['revoked'])] } });
  await (await key('publisher', { namespaces: ['com.example'] })).publish('com.example/never-served');
  await admin.trust('com.example/never-served', '1.0.0', 'rejected');
  for (const status of ['deprecated', 'deleted']) {
    await admin.publish(`com.example/${status}`);
    await admin.ok('patch', `${at(`com.example/${status}`, '1.0.0')}/status`, { status });
  }
  for (const trust of ['rejected', 'pending']) {
    await admin.publish(`com.example/${trust}`);
    await admin.trust(`com.example/${trust}`, '1.0.0', trust);
  }
  await expect
    .poll(receiver.heard)
    .toEqual(['status com.example/deleted', 'rejected com.example/rejected', 'reopened com.example/pending']);
});

test('events that the receiver refuses are set aside, but only once it takes a later one', async () => {
  const receiver = await startReceiver(() => 413);
  const { admin } = await registryForTest({ env, config: { webhooks: [receiver.hook('one', ['published'])] } });
  const status = () => admin.read(`${X}/status`);
  for (const name of ['bad1', 'bad2', 'good']) await admin.publish(`com.example/${name}`);
  await expect.poll(receiver.heard).toContain('published com.example/good');
  await expect.poll(status).toMatchObject({ webhooks: [{ pending: 3 }], setAside: [] });

  receiver.answer = (_, name) => (name.includes('bad') ? 413 : 204);
  const items = ['bad1', 'bad2'].map((name) => ({ item: expect.stringContaining(name), reason: 'It answered 413' }));
  await expect
    .poll(status)
    .toMatchObject({ webhooks: [{ pending: 0, failures: 0 }], setAside: [{ queue: 'webhook:one', items }] });
});

test('more refused events in a row than one batch holds do not keep a later one back', async () => {
  const receiver = await startReceiver((_, name) => (name.includes('bad') ? 413 : 204));
  const { admin } = await registryForTest({ env, config: { webhooks: [receiver.hook('one', ['published'])] } });
  for (const major of [1, 2]) {
    const entries = Array.from({ length: 60 }, (_, minor) => ({
      name: 'com.example/bad',
      description: 'Bad',
      version: `${major}.${minor}.0`,
    }));
    await admin.ok('post', `${X}/import`, { entries });
  }
  await admin.publish('com.example/good');
  await expect
    .poll(() => admin.read(`${X}/status`))
    .toMatchObject({ webhooks: [{ pending: 0 }], setAside: [{ queue: 'webhook:one', count: 120 }] });
  expect(receiver.heard().filter((event) => event.includes('good'))).toHaveLength(1);
});

test('a restart with a corrected URL delivers at once, whatever wait the old one asked for', async () => {
  const [wrong, right] = [await startReceiver(() => 429), await startReceiver()];
  const first = await registryForTest({ env, config: { webhooks: [wrong.hook('one', ['published'])] } });
  await first.admin.publish('com.example/a');
  await expect.poll(async () => (await first.admin.read(`${X}/status`)).webhooks).toMatchObject([{ failures: 1 }]);
  await first.stop();
  await registryForTest({ env: first.env, config: { webhooks: [right.hook('one', ['published'])] } });
  await expect.poll(right.heard).toEqual(['published com.example/a']);
});

test('a kill in the middle of a delivery loses nothing, and repeats only that delivery under its id', async () => {
  const receiver = await startReceiver((count) => (count === 2 ? undefined : 204));
  const settings = await environmentFor({ env, config: { webhooks: [receiver.hook('one', ['published'])] } });
  const killed = await serveProcess(settings);
  for (const name of ['a', 'b', 'c']) await killed.admin.publish(`com.example/${name}`);
  await expect.poll(receiver.heard).toHaveLength(2);
  await killed.kill('SIGKILL');

  await serveProcess(settings);
  await expect.poll(receiver.heard).toEqual(['a', 'b', 'b', 'c'].map((name) => `published com.example/${name}`));
  expect(new Set(receiver.deliveries.map(({ id }) => id)).size).toBe(3);
});
