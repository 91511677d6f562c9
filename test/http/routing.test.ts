import { once } from 'node:events';
import { request } from 'node:http';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { X } from '../support/api.js';
import { registryForSuite } from '../support/registry.js';

const lines = [];
const registry = registryForSuite({ logger: pino({}, { write: (line) => lines.push(JSON.parse(line)) }) });

async function statusOf(method, path, key = registry.adminKey) {
  const headers = { authorization: `Bearer ${key}`, connection: 'close' };
  const [response] = await once(request(registry.url, { method, path, headers }).end(), 'response');
  expect(response.resume().headers).toMatchObject({
    'x-request-id': expect.any(String),
    'x-content-type-options': 'nosniff',
  });
  return response.statusCode;
}

test.each([
  ['GET', 'http://registry.example/v0/servers?limit=1', 200],
  ['GET', '/V0.1/Servers/', 200],
  ['HEAD', '/v0.1/servers', 200],
  ['GET', '/v0x1/servers', 404],
  ['GET', '/v0.1/servers/%E0/versions', 400],
  ['POST', '/v0.1/servers', 405],
  ['OPTIONS', '*', 204],
])('%s %s is answered with %i and the common headers', async (method, path, status) => {
  expect(await statusOf(method, path)).toBe(status);
});

test('a refusal has its address, also where the connection has closed by then', async () => {
  const { key } = await registry.key('reader');
  for (const _ of ['checked', 'known']) expect(await statusOf('GET', `${X}/keys`, key)).toBe(403);
  await expect
    .poll(() => lines.filter(({ kind }) => kind === 'refusal').map(({ client }) => client.address))
    .toEqual(['127.0.0.1', '127.0.0.1']);
});
