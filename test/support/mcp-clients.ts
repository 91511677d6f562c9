// Real clients of both SDK generations, which answer whatever a server may ask and record what they are told.
import * as modern from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OlderHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import * as older from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished } from 'vitest';

export const GENERATIONS = ['older', 'modern'];

const ANSWERS = [
  [
    'elicitation/create',
    older.ElicitRequestSchema,
    ({ mode }) => ({ action: 'accept', ...(mode !== 'url' && { content: { name: 'the answer' } }) }),
  ],
  [
    'sampling/createMessage',
    older.CreateMessageRequestSchema,
    () => ({ role: 'assistant', model: 'test', content: { type: 'text', text: 'the sample' } }),
  ],
  ['roots/list', older.ListRootsRequestSchema, () => ({ roots: [{ uri: 'file:///the-root' }] })],
];

/** `target` is `{ url, key }` or `{ command, args, env }`. A `plain` client offers no capability. */
export async function openClient(
  generation,
  target,
  { plain = false, extensions = undefined, onAsked = (_params) => {} } = {},
) {
  const isOlder = generation === 'older';
  const capabilities = plain ? {} : { elicitation: { form: {}, url: {} }, sampling: {}, roots: {}, extensions };
  const options = { capabilities, versionNegotiation: { mode: 'auto' } };
  const client = new (isOlder ? OlderClient : modern.Client)({ name: 'test', version: '1' }, options);
  const [notices, asked] = [[], []];
  for (const [method, schema, answer] of plain ? [] : ANSWERS)
    client.setRequestHandler(isOlder ? schema : method, async ({ params = {} }) => {
      asked.push({ method, ...params });
      await onAsked(params);
      return answer(params);
    });
  client.fallbackNotificationHandler = async (notice) => void notices.push(notice);
  const requestInit = { headers: target.key ? { authorization: `Bearer ${target.key}` } : {} };
  const transport = target.url
    ? new (isOlder ? OlderHttp : modern.StreamableHTTPClientTransport)(new URL(target.url), {
        requestInit,
        fetch: target.fetch,
      })
    : new (isOlder ? OlderStdio : StdioClientTransport)({ ...target, stderr: 'ignore' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const isModern = !isOlder && client.getNegotiatedProtocolVersion() === '2026-07-28';
  return {
    client,
    transport,
    notices,
    asked,
    isModern,
    heard: (method) =>
      notices.filter((notice) => notice.method === `notifications/${method}`).map(({ params }) => params),
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    async call(name, input = {}, { _meta, ...options } = {}) {
      const params = { name, arguments: input, _meta };
      const result = await (isOlder ? client.callTool(params, undefined, options) : client.callTool(params, options));
      return { ...result, text: result.content.map(({ text = '' }) => text).join('') };
    },
  };
}
