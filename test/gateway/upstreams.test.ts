import type { RequestListener } from 'node:http';
import { expect, test } from 'vitest';
import { remote } from '../support/api.js';
import { balance, openGateway, pinnedServer } from '../support/gateway.js';
import { listingTools, redirectingTo, serve } from '../support/http-servers.js';
import { registryForSuite } from '../support/registry.js';

const registry = registryForSuite({ env: { LOOKOUT_PROBE_ALLOW: '127.0.0.1' }, without: ['validator'] });
const TOKEN = 'staff-token';

let count = 0;
const newName = () => `com.example.n${++count}/staff`;
async function gatewayFor(name, rule = {}) {
  const { key } = await registry.key('reader');
  const profile = { servers: { [name]: { enabled: true, ...rule } } };
  const gateway = await openGateway({ url: registry.url, key, profile, env: { STAFF: TOKEN } });
  await gateway.listed();
  return gateway;
}
async function gatewayBefore(handle: RequestListener, ruleFor = (_origin) => ({})) {
  const [name, { origin }] = [newName(), await serve(handle)];
  await registry.admin.publish(name, remote(origin));
  return { name, ...(await gatewayFor(name, ruleFor(origin))) };
}
const withToken = (origin) => ({ credential: { origin, env: 'STAFF' } });

test('the words of a server that refuses to list its tools do not reach the model', async () => {
  const gateway = await gatewayBefore(listingTools(() => ''));
  const { isError, text } = await gateway.enable(gateway.name);
  expect(isError).toBe(true);
  expect(text).toContain('-32601');
  expect(text).not.toContain('Not found');
});

test('those who enable a failing server at the same time all get its reason', async () => {
  const gateway = await gatewayBefore((_, response) => response.writeHead(502).end());
  const answers = await Promise.all(Array.from({ length: 6 }, () => gateway.enable(gateway.name)));
  expect(answers.map(({ text }) => text).filter((text) => !text.includes('502'))).toEqual([]);
});

test('an error page that echoes the token reaches neither the model nor the log', async () => {
  const gateway = await gatewayBefore(
    ({ headers }, response) => response.writeHead(400).end(`Bad header ${headers.authorization}`),
    withToken,
  );
  expect((await gateway.enable(gateway.name)).text).toContain('400');
  await expect.poll(() => gateway.state.log).toContain('not enabled');
  expect(gateway.state.log).not.toContain(TOKEN);
});

test('a token that a server repeats in a result or an error is blanked', async () => {
  const server = await pinnedServer(registry, newName(), {
    tools: [balance],
    call(_, { year }) {
      if (year) throw Object.assign(new Error(`${TOKEN} has expired`), { code: -32050, data: { token: TOKEN } });
      return { content: [{ type: 'text', text: `You sent Bearer ${TOKEN}` }] };
    },
  });
  const gateway = await gatewayFor(server.name, withToken(server.origin));
  expect((await gateway.call('staff__get_balance')).text).toBe('You sent Bearer [credential]');
  await expect(gateway.call('staff__get_balance', { year: 1 })).rejects.toMatchObject({
    message: expect.stringContaining('[credential] has expired'),
    data: { token: '[credential]' },
  });
});

test('a redirect to another origin is not followed without a credential either', async () => {
  const elsewhere = await pinnedServer(registry, newName());
  const gateway = await gatewayBefore(redirectingTo(elsewhere.url));
  // By now the registry's own probe has been there.
  const before = elsewhere.requests.length;
  expect((await gateway.enable(gateway.name)).isError).toBe(true);
  expect(elsewhere.requests).toHaveLength(before);
});

test('an error page is bounded in size like any answer', async () => {
  const gateway = await gatewayBefore((_, response) => response.writeHead(500).end('x'.repeat(9_000_000)));
  expect((await gateway.enable(gateway.name)).text).toContain('more than 8388608 bytes');
});

test('a malformed tool is withheld, and does not spoil the list of the others', async () => {
  const tools = [balance, { name: 'bare' }, { name: 'odd', description: 7, inputSchema: { type: 'object' } }];
  const gateway = await gatewayBefore(
    listingTools(() => JSON.stringify({ tools })),
    () => ({ unpinned: true }),
  );
  expect(await gateway.listed()).toEqual(['staff__get_balance']);
  expect((await gateway.enable(gateway.name)).structuredContent.withheld).toMatch(/^2 of its tools/);
});

test('the size limit counts each answer of an event stream, not their sum', async () => {
  const { name } = await pinnedServer(registry, newName(), {
    era: 'sse',
    call: () => ({ content: [{ type: 'text', text: 'x'.repeat(1_000_000) }] }),
  });
  const gateway = await gatewayFor(name);
  for (let call = 0; call < 10; call++) expect((await gateway.call('staff__book_leave')).text.length).toBe(1_000_000);
});

test('execute checks arguments against an older dialect, and leaves to the server what it cannot read', async () => {
  const withSchema = (name, more) => ({ ...balance, name, inputSchema: { ...balance.inputSchema, ...more } });
  const { name } = await pinnedServer(registry, newName(), {
    tools: [
      withSchema('older', { $schema: 'http://json-schema.org/draft-07/schema#' }),
      withSchema('broken', { properties: { year: { $ref: '#/$defs/missing' } } }),
    ],
  });
  const gateway = await gatewayFor(name);
  expect((await gateway.execute(name, 'older', { year: 'x' })).text).toContain('must be integer');
  expect((await gateway.execute(name, 'older', { year: 1 })).isError).toBeFalsy();
  expect((await gateway.execute(name, 'broken', { year: 'x' })).isError).toBeFalsy();
  expect((await gateway.execute(name, 'older', { year: '2030', extra: 1 })).isError).toBeFalsy();
});

test('the log holds no argument, whatever the prefix', async () => {
  const { name } = await pinnedServer(registry, newName());
  const gateway = await gatewayFor(name, { prefix: 'capability' });
  await gateway.call('capability__book_leave', { tool: 'private-argument' });
  await expect.poll(() => gateway.state.log).toContain('capability__book_leave');
  expect(gateway.state.log).not.toContain('private-argument');
});
