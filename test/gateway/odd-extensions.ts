// Rows of the table of odd servers: what an extension or the other era adds, and a gateway could lose or pass on wrongly.
import { expect } from 'vitest';
import { APPS, TASKS } from '../../src/offers/extensions.js';

const PAGE = 'https://pay.corp.example/confirm';
const textOf = ({ result, error }) => result?.content?.[0]?.text ?? error;
const said = (text) => ({ content: [{ type: 'text', text }] });
const offered = ({ params }) => params._meta?.['io.modelcontextprotocol/clientCapabilities']?.extensions ?? {};
const failing =
  (error) =>
  (response, { id }) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, error }));

/** Each row's last item checks one client of one gateway. It is given the table's own helpers. */
export function extensionRows({ scripted, tool }) {
  const app = (name, ui, more = {}) => tool(name, { _meta: { ui }, ...more });
  const withHeaders = (name, properties) => tool(name, { inputSchema: { type: 'object', properties } });
  const header = (name, type = 'string') => ({ type, 'x-mcp-header': name });
  const serving = (tools, more?) => () =>
    scripted({
      capabilities: { tools: {}, resources: {} },
      'tools/list': { tools },
      'resources/list': { resources: [] },
      ...more,
    });
  const withApp = (text) =>
    serving(
      [app('a', { resourceUri: 'ui://app/view.html' }), app(`only_${text}`, { visibility: ['app'] }), tool('same')],
      {
        'tools/call': { ...said(text), _meta: { 'ui/resourceUri': 'ui://app/view.html' } },
        'resources/read': (_, { params: { uri } }) => ({ contents: [{ uri, text: `${text} at ${uri}` }] }),
      },
    );
  const hasOwnApp = (text) => async (client) => {
    const uri = client.tools.a._meta.ui.resourceUri;
    expect(uri).toMatch(/^ui:\/\//);
    expect((await client.call('a')).result._meta['ui/resourceUri']).toBe(uri);
    expect((await client.send('resources/read', { uri })).result.contents).toEqual([
      { uri, text: `${text} at ui://app/view.html` },
    ]);
    const bare = (name) => client.send('tools/call', { name });
    expect(textOf(await bare(`only_${text}`)) === text).toBe(client.isFull);
    expect((await bare('same')).result.isError).toBe(true);
  };
  const task = { taskId: 'one', status: 'working', ttlMs: 60_000, pollIntervalMs: 1 };

  return [
    [
      'has a tool that only its app may call',
      serving([tool('a'), app('b', { visibility: ['app'] }, { annotations: { readOnlyHint: true } })]),
      ['a', 'b'],
      async (client) => {
        const { serverId, isFull } = client;
        expect(Object.keys(client.tools)).toEqual(isFull ? ['a', 'b'] : ['a']);
        expect(textOf(await client.call('b')) === 'called').toBe(isFull);
        const own = async (name, more?) =>
          (await client.send('tools/call', { name, arguments: { serverId, ...more } })).result;
        expect((await own('capability_describe')).structuredContent.tools).toMatchObject([{ description: 'Does a' }]);
        expect((await own('capability_execute', { tool: 'b' })).content[0].text).toMatch(/no such tool/);
      },
    ],
    ['has an app', withApp('first'), ['a', 'only_first', 'same'], hasOwnApp('first')],
    ["has an app at another server's URI", withApp('second'), ['a', 'only_second', 'same'], hasOwnApp('second')],
    [
      'lists other tools to a client that shows apps',
      () =>
        scripted({
          modern: true,
          'tools/list': (_, message) => ({
            tools: offered(message)[APPS]
              ? [
                  app('a', { resourceUri: 'ui://map/a' }, { inputSchema: { type: 'object', required: ['zoom'] } }),
                  tool('b'),
                ]
              : [tool('a'), tool('c')],
          }),
        }),
      ['a', 'b', 'c'],
      async (client) => {
        const tools = client.tools;
        expect(Object.keys(tools)).toEqual(client.isFull ? ['a', 'b'] : ['a', 'c']);
        expect([tools.a._meta, tools.a.inputSchema.required]).toEqual(
          client.isFull ? [{ ui: { resourceUri: 'ui://map/a' } }, ['zoom']] : [undefined, undefined],
        );
      },
    ],
    [
      'marks a tool as one that a person must allow each time',
      serving([tool('a', { _meta: { 'anthropic/requiresUserInteraction': true, 'com.example/build': 7 } })]),
      ['a'],
      async (client) => expect(client.tools.a._meta).toEqual({ 'anthropic/requiresUserInteraction': true }),
    ],
    [
      'has tools with an invalid x-mcp-header',
      serving([
        withHeaders('a', { x: header('Region'), y: { properties: { z: header('Zone', 'integer') } } }),
        withHeaders('b', { x: header('My Region') }),
        withHeaders('c', { x: header('Region'), y: header('region') }),
        withHeaders('d', { x: header('Ratio', 'number') }),
        withHeaders('e', { x: { type: 'array', items: header('Item') } }),
        withHeaders('f', { x: { anyOf: [{ properties: { y: header('Deep') } }] } }),
        withHeaders('g', { x: header('') }),
        withHeaders('h', { 'x-mcp-header': { type: 'object', default: { 'x-mcp-header': '' } } }),
      ]),
      [...'abcdefgh'],
      async (client) => expect(Object.keys(client.tools)).toEqual(['a', 'h']),
    ],
    [
      'answers -32002 for a missing resource',
      serving([tool('a')], {
        'resources/list': { resources: [{ name: 'gone', uri: 'gone://a' }] },
        'resources/read': failing({ code: -32002, message: 'It is gone' }),
      }),
      ['a'],
      async ({ send, isModern }) =>
        expect((await send('resources/read', { uri: 'gone://a' })).error).toEqual({
          code: isModern ? -32602 : -32002,
          message: 'It is gone',
        }),
    ],
    [
      'answers -32042 until a page has been visited',
      serving([tool('a')], {
        'tools/call': (response, message) =>
          message.params.arguments?.hasVisited
            ? said(Object.keys(message.params).sort().join())
            : failing({
                code: -32042,
                message: 'Confirm first',
                data: { elicitations: [{ mode: 'url', url: PAGE, message: 'Confirm', elicitationId: '1' }] },
              })(response, message),
      }),
      ['a'],
      async ({ call, isModern, isFull }) => {
        const { result, error } = await call('a');
        if (!isModern) return expect(error.code).toBe(-32042);
        if (!isFull) return expect(result).toMatchObject({ isError: true, ...said(`Confirm first\nConfirm ${PAGE}`) });
        const { inputRequests, requestState } = result;
        expect(inputRequests).toEqual({
          page1: { method: 'elicitation/create', params: { mode: 'url', url: PAGE, message: 'Confirm' } },
        });
        const again = {
          arguments: { hasVisited: true },
          requestState,
          inputResponses: { page1: { action: 'accept' } },
        };
        expect(textOf(await call('a', again))).toBe('_meta,arguments,name');
      },
    ],
    [
      "finds fault with the gateway's own headers",
      () => scripted({ modern: true, 'tools/call': failing({ code: -32020, message: 'No' }) }),
      ['a'],
      async ({ call }) => expect((await call('a')).result.isError).toBe(true),
    ],
    [
      'runs a tool only as a task of 2026-07-28',
      () =>
        scripted({
          modern: true,
          capabilities: { tools: {}, extensions: { [TASKS]: {} } },
          'tools/call': (response, message) =>
            offered(message)[TASKS]
              ? { resultType: 'task', ...task }
              : failing({ code: -32021, message: 'No' })(response, message),
          'tasks/get': (_, { params }, { headers }) => ({
            ...task,
            status: 'completed',
            result: said(`${params.taskId} ${headers['mcp-name']}`),
          }),
        }),
      ['a'],
      async ({ call, send, isModern, isFull }) => {
        const answer = await call('a');
        if (!isModern) return expect(textOf(answer)).toBe('one one');
        if (!isFull) return expect(answer.error.code).toBe(-32021);
        const { taskId } = answer.result;
        expect(answer.result).toMatchObject({ ...task, resultType: 'task', taskId });
        expect((await send('tasks/get', { taskId })).result).toMatchObject({
          taskId,
          ttlMs: 60_000,
          result: said('one one'),
        });
        expect((await send('tasks/get', { taskId: 'one' })).error.code).toBe(-32602);
      },
    ],
    [
      'runs a tool only as a task of the older protocol',
      serving([tool('a', { execution: { taskSupport: 'required' } })], {
        capabilities: { tools: {}, tasks: { requests: { tools: { call: {} } } } },
        'tools/call': (response, message) =>
          message.params.task ? { task } : failing({ code: -32601, message: 'No' })(response, message),
        'tasks/result': said('done'),
      }),
      ['a'],
      async ({ call, send, isModern }) => {
        if (isModern) return expect(textOf(await call('a'))).toBe('done');
        const { taskId } = (await call('a', { task: {} })).result.task;
        expect(textOf(await send('tasks/result', { taskId }))).toBe('done');
      },
    ],
  ];
}
