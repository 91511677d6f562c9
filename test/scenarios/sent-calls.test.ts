// Once a call has reached its server, no answer of the gateway invites the client to send it again.
import { expect, test } from 'vitest';
import { endpointOf, hosting, rpc } from '../hosted/support.js';
import { registryForTest } from '../support/registry.js';
import { hasServices } from '../support/services.js';
import { registryBehindProxy } from './database-proxy.js';
import { callOf, post } from './requests.js';
import { hostForSuite } from './server.js';

const host = hostForSuite();

test.skipIf(!hasServices)('a database that fails after a tool has begun a task causes no HTTP error', async () => {
  const { registry, proxy } = await registryBehindProxy();
  const server = await host.add(registry);
  const release = server.hold('begin');
  const calling = rpc(endpointOf(registry, server.name), registry.adminKey, 'tools/call', { name: 'begin', task: {} });
  await expect.poll(() => server.callsOf('begin')).toHaveLength(1);
  proxy.fail();
  release();
  const { status, headers, id } = await calling;
  expect([status, headers.get('retry-after'), id]).toEqual([200, null, 1]);
  expect(server.callsOf('begin')).toHaveLength(1);
});

test.each(['a result', 'an error'])('%s that finds no room causes no HTTP error', async (answer) => {
  const registry = await registryForTest(hosting({}, { limits: { maxResultBytes: 16 * 2 ** 20 } }));
  const server = await host.add(registry);
  const url = endpointOf(registry, server.name);
  const responses = [];
  // The client reads none of them, and they are too large for the sockets' buffers.
  for (let round = 0; round < 11; round++) {
    const before = server.callsOf('large').length;
    // Four leave less than 256 KiB of the caller's 64 MiB, and an answer that small is read without taking room.
    const bytes = round < 4 ? 16 * 2 ** 20 - 20_000 : round % 2 ? 15 * 2 ** 20 : 200_000;
    const response = await post(url, registry.adminKey, callOf('large', { bytes, fails: answer === 'an error' }));
    if (server.callsOf('large').length > before) responses.push(response);
  }
  expect(new Set(responses.map(({ status, headers }) => `${status} ${headers.has('retry-after')}`))).toEqual(
    new Set(['200 false']),
  );
});
