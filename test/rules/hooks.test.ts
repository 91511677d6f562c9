import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { sendJson } from '../../src/demo/loopback.js';
import { callTool, endpointOf, hosting } from '../hosted/support.js';
import { serve } from '../support/http-servers.js';
import { openClient } from '../support/mcp-clients.js';
import { registryForTest } from '../support/registry.js';
import { loggedFor, putRule, READS, ruledServer, said } from './support.js';

test('a hook allows, refuses or replaces, rules have the last word, and a hook that is down refuses', async () => {
  const asked = [];
  let answers = {};
  const { origin } = await serve(async (request, response) => {
    const { input } = JSON.parse(await text(request));
    asked.push({ ...input, authorization: request.headers.authorization });
    const answer = answers[input.on] ?? { result: true };
    if (typeof answer === 'function') answer(response);
    else sendJson(response, 200, answer);
  });
  const hooks = [
    { url: origin, servers: ['com.example/code'], on: ['call', 'result'], token: { env: 'HOOK' }, timeoutSeconds: 2 },
  ];
  const registry = await registryForTest(hosting({ env: { HOOK: 'the-token' } }, { hooks }));
  const code = await ruledServer(registry, 'com.example/code', { log: { annotations: READS } });
  const user = await registry.key('reader', { groups: ['support'] });
  async function outcome(given) {
    answers = given;
    code.calls.length = 0;
    const { text } = await callTool(endpointOf(registry, code.name), user.key, 'log', { repo: 'docs' });
    return [text, code.calls.map(({ args }) => args.repo), (await loggedFor(registry, user.id)).at(-1).reason];
  }

  expect(await outcome({})).toEqual(['done', ['docs'], undefined]);
  const input = {
    method: 'tools/call',
    caller: { id: user.id, groups: ['support'] },
    server: { name: code.name },
    tool: { name: 'log', readOnly: true },
    args: { repo: 'docs' },
    authorization: 'Bearer the-token',
  };
  expect(asked).toMatchObject([
    { on: 'call', ...input },
    { on: 'result', ...input, result: said('done') },
  ]);
  const replacing = {
    call: { result: { allow: true, args: { repo: 'wiki' } } },
    result: { result: { allow: true, result: said('other') } },
  };
  expect(await outcome(replacing)).toEqual(['other', ['wiki'], undefined]);
  expect(await outcome({ call: { result: { allow: false, message: 'Not today' } } })).toEqual([
    "This call is refused by the operator's hook: Not today.",
    [],
    'hook_denied',
  ]);
  expect(await outcome({ result: { result: false } })).toEqual([
    expect.stringContaining('The call ran'),
    ['docs'],
    'hook_denied',
  ]);
  for (const call of [{}, { result: {} }]) expect((await outcome({ call })).slice(1)).toEqual([[], 'hook_denied']);
  for (const call of [
    { result: 'true' },
    (response) => sendJson(response, 500, { result: true }),
    (response) => response.destroy(),
    () => {},
  ])
    expect((await outcome({ call })).slice(1)).toEqual([[], 'hook_unavailable']);

  await putRule(registry, 'only-docs', { servers: ['*'], when: "args.repo != 'docs'", effect: 'deny' });
  expect((await outcome(replacing)).slice(1)).toEqual([[], 'rule_denied']);
});

test.each(['older', 'modern'])('a call that waits for the %s client to confirm holds no place', async (generation) => {
  const registry = await registryForTest(hosting({}, { limits: { callerCallsAtOnce: 1, serverCallsAtOnce: 1 } }));
  const code = await ruledServer(registry, 'com.example/code', { push: {}, log: {} });
  await putRule(registry, 'pushes', { servers: ['*'], tools: ['push'], effect: 'confirm' });
  const [url, { key }] = [endpointOf(registry, code.name), await registry.key('reader')];
  const { call } = await openClient(generation, { url, key }, { onAsked: () => callTool(url, key, 'log') });
  expect((await call('push')).text).toBe('done');
  expect(code.calls.map(({ name }) => name)).toEqual(['log', 'push']);
});
