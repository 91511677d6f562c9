// The four ways in which a client reaches servers, behind one interface.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { endpointOf } from '../hosted/support.js';
import { X, x } from '../support/api.js';
import { folderForTest, gatewayCommand } from '../support/gateway.js';
import { openClient } from '../support/mcp-clients.js';

export const CREDENTIAL = 'the-credential-of-the-servers';
export const HOSTED = ['one server', 'a collection', '/gateway/mcp'];
export const ENDPOINTS = ['stdio', ...HOSTED];

export const block = ({ admin }, { name }, offer) =>
  admin.ok('put', `${x(name)}/${offer}/trust`, { status: 'blocked' });
export const suspend = ({ admin }, { name }) =>
  admin.ok('put', `${x(name)}/hold`, { status: 'suspended', reason: 'A test' });

/** Oldest first. */
export const loggedCalls = async ({ admin }, { name }) =>
  (await admin.walk(`${X}/usage/calls?server=${name}`, 'calls')).reverse();

/** Makes a collection of these servers, or changes one, and returns its endpoint. */
export async function collectionOf({ admin, url }, servers, id = `c-${randomUUID()}`) {
  await admin.ok('put', `${X}/collections/${id}`, { title: 'Some', include: servers.map(({ name }) => name) });
  return `${url}/gateway/collections/${id}/mcp`;
}

/** A stdio gateway. A second one with the same `folder` has the first one's state. */
export async function openStdio({ url }, key, generation, servers, folder = folderForTest()) {
  const { command, args, env } = gatewayCommand({ url, key, folder, profile: { servers }, env: { CREDENTIAL } });
  const file = join(folder, 'stderr');
  const redirected = { command: 'sh', args: ['-c', 'exec "$@" 2>>"$0"', file, command, ...args], env };
  const log = async () =>
    readFileSync(file, 'utf8')
      .split('\n')
      .slice(0, -1)
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line))
      .filter(({ outcome }) => outcome);
  return { ...(await openClient(generation, redirected)), log };
}

async function openHosted(registry, key, generation, endpoint, servers) {
  const url =
    endpoint === 'a collection'
      ? await collectionOf(registry, servers)
      : endpointOf(registry, endpoint === 'one server' ? servers[0].name : undefined);
  const peer = await openClient(generation, { url, key });
  for (const { name } of endpoint === '/gateway/mcp' ? servers : [])
    expect((await peer.call('capability_enable', { serverId: name })).isError).toBeFalsy();
  return { ...peer, url, log: () => loggedCalls(registry, servers[0]) };
}

/** A new caller's client, which has these servers. `prefix` and `log` are those of the first. */
export async function connect(registry, endpoint, servers, generation = 'older') {
  const { key } = await registry.key('reader');
  const ruleFor = ({ origin }) => ({
    enabled: true,
    allow: ['elicitation'],
    credential: { origin, env: 'CREDENTIAL', header: 'X-Key' },
  });
  const peer =
    endpoint === 'stdio'
      ? await openStdio(registry, key, generation, Object.fromEntries(servers.map((one) => [one.name, ruleFor(one)])))
      : await openHosted(registry, key, generation, endpoint, servers);
  const prefixes = servers.map(({ name }) => (endpoint === 'one server' ? '' : `${name.split('/')[1]}__`));
  await expect.poll(peer.names).toEqual(expect.arrayContaining(prefixes.map((prefix) => `${prefix}read`)));
  return { ...peer, key, prefix: prefixes[0] };
}

/** A refusal is a result at some endpoints and a JSON-RPC error at others. This gives the code, or `isError`. */
export const refusalOf = (calling) =>
  calling.then(
    ({ isError }) => isError && 'isError',
    ({ code }) => code,
  );

/** Has the server repeat a notice until the client hears it, since streams open in the background. */
export const expectUpdate = (server, peer, uri) =>
  expect
    .poll(() => {
      if (server.subscribed.has(uri)) server.announce('resources/updated', { uri });
      return peer.heard('resources/updated').map((params) => params.uri);
    })
    .toContain(uri);

export const subscribe = ({ client, isModern }, uri) =>
  isModern ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri });
