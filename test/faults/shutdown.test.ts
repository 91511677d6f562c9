import { once } from 'node:events';
import { get } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { server, X } from '../support/api.js';
import { holdRequest } from '../support/held-request.js';
import { environmentForTest, serveProcess } from '../support/process.js';
import { onBothStacks } from '../support/registry.js';

const refusal = (caller) => caller.get('/v0.1/ping').catch(({ message }) => message.split(':')[0]);

onBothStacks('SIGTERM', (stack) => {
  test('answers long polls, lets a write under way finish, takes nothing new, and exits with 0', async () => {
    const env = await environmentForTest({ stack });
    const { url, adminKey, anonymous, kill } = await serveProcess(env);
    // Browsers and load balancers open connections ahead of need.
    const silent = connect(Number(new URL(url).port), '127.0.0.1').resume();
    const silentClosed = once(silent, 'close');
    await once(silent, 'connect');
    const poll = (await holdRequest(`${url}${X}/changes?wait=30`, adminKey, { method: 'GET' })).finish();
    const write = await holdRequest(`${url}/v0.1/publish`, adminKey, { body: JSON.stringify(server('com.example/a')) });

    const exited = kill('SIGTERM');
    // The write is still held, and would be cut off if the drain had to sit either of these out.
    expect(await poll).toMatchObject({
      status: 200,
      body: { changes: [], metadata: { nextCursor: expect.any(String) } },
    });
    await silentClosed;
    expect(await refusal(anonymous)).toBe('ECONNREFUSED');
    expect(await write.finish()).toMatchObject({ status: 200, headers: { connection: 'close' } });
    expect(await exited).toBe(0);

    const { admin } = await serveProcess(env);
    const { changes } = await admin.read(`${X}/changes?cursor=${(await poll).body.metadata.nextCursor}`);
    expect(changes).toMatchObject([{ type: 'upsert', name: 'com.example/a' }]);
  });
});

test('SIGTERM lets a slow reader have the whole of a large answer', async () => {
  const { url, admin, anonymous, kill } = await serveProcess(await environmentForTest());
  // Together more than the buffers of a socket hold.
  const [count, _meta] = [16, { 'com.example/notes': '0 '.repeat(450_000) }];
  for (let index = 0; index < count; index++)
    await admin.publish('com.example/large', { version: `1.${index}.0`, _meta });
  const headers = { Authorization: `Bearer ${admin.key}` };
  const [unread] = await once(
    get(`${url}/v0.1/servers/com.example%2Flarge/versions`, { headers, agent: false }),
    'response',
  );

  const exited = kill('SIGTERM');
  await expect.poll(() => refusal(anonymous)).toBe('ECONNREFUSED');
  expect((await json(unread)).servers).toHaveLength(count);
  expect(await exited).toBe(0);
});
