// What a client gets from either gateway, at every endpoint and in every pairing of eras.
import { expect, test } from 'vitest';
import { tool } from '../gateway/odd-servers.js';
import { hosting } from '../hosted/support.js';
import { GENERATIONS } from '../support/mcp-clients.js';
import { registryForSuite } from '../support/registry.js';
import { block, CREDENTIAL, connect, ENDPOINTS, expectUpdate, refusalOf, subscribe } from './endpoints.js';
import { hostForSuite } from './server.js';

const host = hostForSuite();
const registry = registryForSuite(() => {
  const header = { name: 'X-Key', value: { env: 'CREDENTIAL' } };
  const credentials = [{ urlPrefix: host.origin(), namespaces: ['com.example'], header }];
  return hosting({ env: { CREDENTIAL } }, { credentials });
});

async function expectRefused({ server, call, prefix }, name) {
  expect(await refusalOf(call(prefix + name))).toBe(prefix ? 'isError' : -32602);
  expect(server.callsOf(name)).toEqual([]);
}

/** They run in this order on one connection. Those that change what is approved come last. */
const SCENARIOS = {
  async lists({ server: { lists }, client, prefix }) {
    const prefixed = (items) => items.map((item) => ({ ...item, name: prefix + item.name }));
    const { tools } = await client.listTools();
    expect(tools.filter(({ name }) => !name.startsWith('capability_'))).toEqual(prefixed(lists.tools));
    expect((await client.listPrompts()).prompts).toEqual(prefixed(lists.prompts));
    expect((await client.listResources()).resources).toEqual(lists.resources);
    expect((await client.listResourceTemplates()).resourceTemplates).toMatchObject([
      { uriTemplate: 'file:///hr/{name}' },
    ]);
  },

  async 'calls, each sent once'({ server, call, prefix }) {
    for (const name of ['read', 'write']) {
      const { text, structuredContent } = await call(prefix + name, { year: 7 }, { _meta: { 'com.example/a': 1 } });
      expect([text, structuredContent]).toEqual([server.name, { tool: name, arguments: { year: 7 } }]);
      expect(server.callsOf(name)).toMatchObject([{ params: { _meta: { 'com.example/a': 1 } } }]);
    }
  },

  async 'prompts, resources and completion'({ server, client, prefix }) {
    const name = `${prefix}greet`;
    const { messages } = await client.getPrompt({ name, arguments: { who: 'Ann' } });
    expect(messages).toEqual([{ role: 'user', content: { type: 'text', text: 'Hi Ann' } }]);
    for (const uri of ['file:///handbook', 'file:///hr/ann'])
      expect((await client.readResource({ uri })).contents).toEqual([{ uri, text: server.name }]);
    const valuesFor = async (ref) =>
      (await client.complete({ ref, argument: { name: 'who', value: 'A' } })).completion.values;
    expect(await valuesFor({ type: 'ref/prompt', name })).toEqual(['greet A']);
    expect(await valuesFor({ type: 'ref/resource', uri: 'file:///hr/{name}' })).toEqual(['file:///hr/{name} A']);
  },

  async 'progress, logs and a result, without the credential'({ server, client, call, prefix, heard, isModern }) {
    const progress = [];
    const release = server.hold('report');
    if (!isModern) await client.setLoggingLevel('info');
    const _meta = isModern ? { 'io.modelcontextprotocol/logLevel': 'info' } : undefined;
    const calling = call(`${prefix}report`, {}, { _meta, onprogress: (step) => progress.push(step) });
    await expect.poll(() => progress).toMatchObject([{ progress: 1, message: 'At [credential]' }]);
    await expect.poll(() => heard('message')).toMatchObject([{ level: 'error', data: 'Saw [credential]' }]);
    release();
    expect((await calling).text).toBe('Used [credential]');
  },

  async "a server's error, without the credential"({ call, prefix }) {
    await expect(call(`${prefix}fail`)).rejects.toMatchObject({
      code: -32050,
      message: expect.stringContaining('Bad [credential]'),
      data: { credential: '[credential]' },
    });
  },

  async cancellation({ server, call, prefix }) {
    const stop = new AbortController();
    server.hold('wait');
    const calling = call(`${prefix}wait`, {}, { signal: stop.signal }).catch(() => {});
    await expect.poll(() => server.callsOf('wait')).toHaveLength(1);
    stop.abort();
    await calling;
    await expect.poll(() => server.callsOf('wait')).toMatchObject([{ isCancelled: true }]);
  },

  async 'the log of calls'({ log, endpoint, prefix }) {
    const shown = endpoint === 'stdio' ? prefix : '';
    const outcomes = { read: 'ok', write: 'ok', report: 'ok', fail: 'failed', wait: 'cancelled' };
    const ofTools = async () => (await log()).filter(({ method = 'tools/call' }) => method === 'tools/call');
    await expect
      .poll(async () => (await ofTools()).map(({ tool, outcome }) => `${tool} ${outcome}`).sort())
      .toEqual(
        Object.entries(outcomes)
          .map(([name, outcome]) => `${shown}${name} ${outcome}`)
          .sort(),
      );
    const others = (await log()).filter(({ method }) => ['prompts/get', 'resources/read'].includes(method));
    expect(others.map(({ method, outcome }) => `${method} ${outcome}`).sort()).toEqual([
      'prompts/get ok',
      'resources/read ok',
      'resources/read ok',
    ]);
    expect(JSON.stringify(await log())).not.toMatch(/year|Ann|credential/);
  },

  async 'a question, without the credential'({ call, prefix, asked }) {
    expect((await call(`${prefix}ask`)).text).toBe('asked: the answer');
    expect(asked).toMatchObject([{ method: 'elicitation/create', message: 'Who has [credential]?' }]);
  },

  async subscriptions(peer) {
    await subscribe(peer, 'file:///handbook');
    await expectUpdate(peer.server, peer, 'file:///handbook');
  },

  async "a server's change is announced"({ server, client, names, prefix, heard, notices, isModern }) {
    if (isModern) await client.listen({ toolsListChanged: true });
    await names();
    notices.length = 0;
    server.lists.tools = server.lists.tools.filter(({ name }) => name !== 'large');
    await expect
      .poll(() => {
        server.announce('tools/list_changed');
        return heard('tools/list_changed');
      })
      .not.toEqual([]);
    expect(await names()).not.toContain(`${prefix}large`);
  },

  async 'a block is announced, and the tool is refused'(peer) {
    peer.notices.length = 0;
    await block(registry, peer.server, 'tools/spare');
    await expect.poll(() => peer.heard('tools/list_changed')).not.toEqual([]);
    await expect.poll(peer.names).not.toContain(`${peer.prefix}spare`);
    await expectRefused(peer, 'spare');
    await expect
      .poll(peer.log)
      .toContainEqual(expect.objectContaining({ tool: expect.stringMatching(/spare$/), outcome: 'refused' }));
  },

  async 'a block ends a call under way'({ server, call, prefix }) {
    const calling = refusalOf(call(`${prefix}wait`));
    await expect.poll(() => server.callsOf('wait')).toHaveLength(2);
    await block(registry, server, 'tools/wait');
    expect(await calling).toBe('isError');
  },

  async 'a tool that has drifted is refused'(peer) {
    const { lists } = peer.server;
    const drifted = tool('link', { inputSchema: { type: 'object', properties: { to: { type: 'string' } } } });
    lists.tools = lists.tools.map((one) => (one.name === 'link' ? drifted : one));
    await expect.poll(peer.names).not.toContain(`${peer.prefix}link`);
    await expectRefused(peer, 'link');
  },
};

const PAIRINGS = ENDPOINTS.flatMap((endpoint) =>
  GENERATIONS.flatMap((generation) => ['legacy', 'modern'].map((era) => [endpoint, generation, era])),
);

test.each(PAIRINGS)('at %s, between the %s SDK and a %s server', async (endpoint, generation, era) => {
  const server = await host.add(registry, { era });
  const peer = await connect(registry, endpoint, [server], generation);
  expect(peer.isModern).toBe(generation === 'modern');
  for (const [title, scenario] of Object.entries(SCENARIOS))
    await scenario({ ...peer, server, endpoint }).catch((error) => {
      error.message = `${title}: ${error.message}`;
      throw error;
    });
});
