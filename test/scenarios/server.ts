// A server of either era with every feature. It is written by hand, to record all that it gets and to answer on cue.
import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { listenOnLoopback, sendJson } from '../../src/demo/loopback.js';
import { tool } from '../gateway/odd-servers.js';
import { pinnedRemote } from '../support/gateway.js';

const READ_ONLY = { annotations: { readOnlyHint: true } };
const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
};
const TASKS = { list: {}, cancel: {}, requests: { tools: { call: {} } } };
const SOME_TIME = '2026-01-01T00:00:00Z';

const textResult = (text) => ({ content: [{ type: 'text', text }] });

function emit(response, message) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
}

function createServer(name, isModern) {
  const received = [];
  const streams = new Map();
  const questions = new Map();
  const gates = new Map();
  const subscribed = new Set();
  const lists = {
    tools: [
      tool('read', READ_ONLY),
      ...['write', 'report', 'fail', 'ask', 'wait', 'link', 'large', 'begin', 'spare'].map((one) => tool(one)),
    ],
    prompts: [{ name: 'greet', arguments: [{ name: 'who' }] }, { name: 'link' }],
    resources: [{ name: 'handbook', uri: 'file:///handbook' }],
    resourceTemplates: [{ name: 'people', uriTemplate: 'file:///hr/{name}' }],
  };
  const task = {
    taskId: '1',
    status: 'working',
    statusMessage: name,
    ttl: null,
    createdAt: SOME_TIME,
    lastUpdatedAt: SOME_TIME,
  };
  const link = (uri) => ({ type: 'resource_link', name: 'made', uri });

  async function ask({ params, response, credential }) {
    const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
    const question = { method: 'elicitation/create', params: { message: `Who has ${credential}?`, requestedSchema } };
    if (isModern && !params.inputResponses)
      return { resultType: 'input_required', inputRequests: { who: question }, requestState: 'asked' };
    if (isModern) return textResult(`${params.requestState}: ${params.inputResponses.who.content.name}`);
    const id = randomUUID();
    emit(response, { id, ...question });
    const { result } = await new Promise((resolve) => questions.set(id, resolve));
    return textResult(`asked: ${result?.content.name}`);
  }

  const tools = {
    ask,
    async report({ params, response, credential }) {
      const progress = { progressToken: params._meta.progressToken, progress: 1, message: `At ${credential}` };
      emit(response, { method: 'notifications/progress', params: progress });
      emit(response, { method: 'notifications/message', params: { level: 'error', data: `Saw ${credential}` } });
      await gates.get('report')?.opened;
      return textResult(`Used ${credential}`);
    },
    fail: ({ credential }) => ({ error: { code: -32050, message: `Bad ${credential}`, data: { credential } } }),
    link: ({ params }) => ({ content: [link(params.arguments.uri)] }),
    large({ params: { arguments: input } }) {
      const text = 'x'.repeat(input.bytes);
      return input.fails ? { error: { code: -32050, message: text } } : textResult(text);
    },
    begin: () => ({ task }),
  };

  const methods = {
    ...(isModern
      ? { 'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities: CAPABILITIES }) }
      : {
          initialize({ response }) {
            response.setHeader('mcp-session-id', randomUUID());
            const capabilities = { ...CAPABILITIES, tasks: TASKS };
            return { protocolVersion: '2025-11-25', capabilities, serverInfo: { name, version: '1' } };
          },
        }),
    ping: () => ({}),
    'logging/setLevel': () => ({}),
    'tools/list': () => ({ tools: lists.tools }),
    'prompts/list': () => ({ prompts: lists.prompts }),
    'resources/list': () => ({ resources: lists.resources }),
    'resources/templates/list': () => ({ resourceTemplates: lists.resourceTemplates }),
    'tools/call': (asked) =>
      tools[asked.params.name]?.(asked) ?? {
        ...textResult(name),
        structuredContent: { tool: asked.params.name, arguments: asked.params.arguments },
      },
    'prompts/get': ({ params }) => ({
      messages: [
        {
          role: 'user',
          content:
            params.name === 'link' ? link(params.arguments.uri) : { type: 'text', text: `Hi ${params.arguments.who}` },
        },
      ],
    }),
    'resources/read': ({ params }) => ({ contents: [{ uri: params.uri, text: name }] }),
    'resources/subscribe': ({ params }) => subscribed.add(params.uri) && {},
    'resources/unsubscribe'({ params }) {
      subscribed.delete(params.uri);
      return {};
    },
    'completion/complete': ({ params: { ref, argument } }) => ({
      completion: { values: [`${ref.name ?? ref.uri} ${argument.value}`] },
    }),
    'tasks/get': ({ params }) => (params.taskId === '1' ? task : { error: { code: -32602, message: 'Not mine' } }),
    'tasks/cancel': () => ({ ...task, status: 'cancelled' }),
    'tasks/list': () => ({ tasks: [task] }),
  };

  function listen(response, { id, params }) {
    const _meta = { 'io.modelcontextprotocol/subscriptionId': id };
    for (const uri of params.notifications.resourceSubscriptions ?? []) subscribed.add(uri);
    streams.set(response, { _meta });
    emit(response, {
      method: 'notifications/subscriptions/acknowledged',
      params: { notifications: params.notifications, _meta },
    });
  }

  async function handle(request, response) {
    response.on('close', () => streams.delete(response));
    if (request.method === 'GET' && !isModern) {
      streams.set(response, {});
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    }
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = await json(request);
    const { id, method, params = {} } = message;
    received.push(message);
    if (!method) questions.get(id)?.(message);
    if (method === 'notifications/cancelled')
      (received.findLast((one) => one.method && one.id === params.requestId) ?? {}).isCancelled = true;
    if (!method || id === undefined) return response.writeHead(202).end();
    if (method === 'subscriptions/listen') return listen(response, message);
    response.on('close', () => {
      message.isOver = true;
      if (isModern && !response.writableEnded) message.isCancelled = true;
    });
    if (params.name !== 'report') await gates.get(method === 'tools/call' ? params.name : method)?.opened;
    const { error, ...result } = (await methods[method]?.({
      params,
      response,
      credential: request.headers['x-key'],
    })) ?? { error: { code: -32601, message: 'Not found' } };
    const modern = isModern && { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
    const answer = error ? { id, error } : { id, result: { ...modern, ...result } };
    if (!response.headersSent) return sendJson(response, 200, { jsonrpc: '2.0', ...answer });
    emit(response, answer);
    response.end();
  }

  return {
    name,
    handle,
    lists,
    received,
    subscribed,
    got: (method) => received.filter((message) => message.method === method),
    callsOf: (called) => received.filter(({ method, params }) => method === 'tools/call' && params.name === called),
    /** Keeps back the answers of a tool or a method, until the returned function is called. */
    hold(what) {
      const gate = {};
      gate.opened = new Promise((resolve) => (gate.open = resolve));
      gates.set(what, gate);
      onTestFinished(() => gate.open());
      return () => gate.open();
    },
    /** Sends a notice on every stream that is open now. */
    announce(notice, params = {}) {
      for (const [response, more] of streams)
        emit(response, { method: `notifications/${notice}`, params: { ...params, ...more } });
    },
  };
}

/** One origin for all servers of a suite, so that a credential for them can be configured before they exist. */
export function hostForSuite() {
  const handlers = new Map();
  let listener = null;
  let count = 0;
  beforeAll(async () => {
    listener = await listenOnLoopback(async (request, response) =>
      handlers.has(request.url) ? handlers.get(request.url)(request, response) : response.writeHead(404).end(),
    );
  });
  afterAll(() => listener.close());
  return {
    origin: () => listener.origin,
    /** A new server that is published and approved, in a namespace of its own. */
    async add(registry, { short = 'hr', era = 'legacy' } = {}) {
      const server = createServer(`com.example.n${++count}/${short}`, era === 'modern');
      const path = `/${count}/mcp`;
      handlers.set(path, server.handle);
      await pinnedRemote(registry, server.name, listener.origin + path);
      server.received.length = 0;
      const stop = () => handlers.set(path, (_, response) => response.destroy());
      const start = () => handlers.set(path, server.handle);
      return { ...server, origin: listener.origin, stop, start };
    },
  };
}
