// Each tour uses every feature of one server, and returns what it saw. Through a gateway it must see the same.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { expect, onTestFinished } from 'vitest';
import { serve } from '../support/http-servers.js';
import { sessionEndpoint } from '../support/mcp-servers.js';
import { freePort, until } from '../support/services.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const EVERYTHING = [
  process.execPath,
  here('../../node_modules/@modelcontextprotocol/server-everything/dist/index.js'),
  'stdio',
];
export const PYTHON_SERVER = [here('../../.ci/state/python/bin/python'), here('python-server.py')];
export const hasPython = existsSync(PYTHON_SERVER[0]);

export async function everythingOverHttp() {
  const endpoint = sessionEndpoint(() => {
    const { server, cleanup } = createServer();
    onTestFinished(() => cleanup(server.server.transport?.sessionId));
    return server.server;
  });
  return (await serve((request, response) => endpoint.handle(request, response))).origin;
}

export async function pythonOverHttp() {
  const port = await freePort();
  const child = spawn(PYTHON_SERVER[0], [PYTHON_SERVER[1], String(port)], { stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  await until(() => fetch(`http://127.0.0.1:${port}`).catch(() => false), 60_000);
  return `http://127.0.0.1:${port}/mcp`;
}

const pick = (items, fields, prefix) =>
  items
    .filter(({ name }) => !name.startsWith('capability_'))
    .map((item) =>
      Object.fromEntries(
        fields.map((field) => [field, field === 'name' ? item.name.replace(prefix, '') : item[field]]),
      ),
    )
    .sort((a, b) => a.name.localeCompare(b.name));

async function listsOf({ client }, prefix) {
  return {
    tools: pick(
      (await client.listTools()).tools,
      ['name', 'title', 'description', 'inputSchema', 'outputSchema', 'annotations'],
      prefix,
    ),
    prompts: pick((await client.listPrompts()).prompts, ['name', 'description', 'arguments'], prefix),
    resources: (await client.listResources()).resources,
    templates: pick((await client.listResourceTemplates()).resourceTemplates, ['name', 'uriTemplate'], prefix),
  };
}

const withoutTimes = (value) => JSON.parse(JSON.stringify(value).replace(/\d+:\d\d:\d\d(?:.[AP]M)?/g, 'TIME'));

export async function tourEverything(peer, prefix = '') {
  const { client } = peer;
  const call = async (name, ...rest) => {
    const { content, structuredContent, isError } = await peer.call(prefix + name, ...rest);
    return { content, structuredContent, isError };
  };
  await expect.poll(peer.names).toContain(`${prefix}trigger-sampling-request`);
  const lists = await listsOf(peer, prefix);
  const progress = [];
  const seen = {
    lists,
    echo: await call('echo', { message: 'hello' }),
    invalid: (await call('get-sum', { a: 'x' })).isError,
    image: await call('get-tiny-image'),
    annotated: await call('get-annotated-message', { messageType: 'error', includeImage: true }),
    links: await call('get-resource-links', { count: 2 }),
    embedded: await call('get-resource-reference', { resourceType: 'Text', resourceId: 2 }),
    structured: await call('get-structured-content', { location: 'Chicago' }),
    long: await call(
      'trigger-long-running-operation',
      { duration: 0.6, steps: 3 },
      { onprogress: (step) => progress.push(step.progress) },
    ),
    sampled: await call('trigger-sampling-request', { prompt: 'Say something' }),
    elicited: await call('trigger-elicitation-request'),
    opened: await call('trigger-url-elicitation', { url: 'http://127.0.0.1:1/consent', elicitationId: 'one' }),
    roots: await call('get-roots-list'),
    prompt: (await client.getPrompt({ name: `${prefix}args-prompt`, arguments: { city: 'Oslo' } })).messages,
    document: (await client.readResource({ uri: lists.resources[0].uri })).contents,
    templated: (await client.readResource({ uri: 'demo://resource/dynamic/text/7' })).contents,
    promptValues: (
      await client.complete({
        ref: { type: 'ref/prompt', name: `${prefix}completable-prompt` },
        argument: { name: 'department', value: 'E' },
      })
    ).completion,
    resourceValues: (
      await client.complete({
        ref: { type: 'ref/resource', uri: 'demo://resource/dynamic/text/{resourceId}' },
        argument: { name: 'resourceId', value: '3' },
      })
    ).completion,
  };
  expect(progress).toEqual(expect.arrayContaining([1, 2]));
  expect(JSON.stringify([seen.sampled, seen.elicited, seen.roots])).toMatch(/the sample.*the answer.*the-root/s);

  const [{ uri: made }] = (await call('gzip-file-as-resource', { name: 'a.gz', data: 'data:text/plain,abc' })).content;
  seen.made = (await client.readResource({ uri: made })).contents;

  const { uri } = lists.resources[0];
  if (peer.isModern) await client.listen({ resourceSubscriptions: [uri] });
  else await client.subscribeResource({ uri });
  await call('toggle-subscriber-updates');
  await expect.poll(() => peer.heard('resources/updated')).toContainEqual(expect.objectContaining({ uri }));
  await call('toggle-subscriber-updates');

  if (!peer.isModern) {
    peer.notices.length = 0;
    await client.setLoggingLevel('debug');
    await call('toggle-simulated-logging');
    await expect.poll(() => peer.heard('message').length).toBeGreaterThan(0);
    await call('toggle-simulated-logging');
  }
  if (client.experimental?.tasks) {
    const request = { name: `${prefix}simulate-research-query`, arguments: { topic: 'tides' } };
    for await (const { type, result, error } of client.experimental.tasks.callToolStream(request))
      if (type === 'result' || type === 'error') seen.task = error ?? result.content;
    expect(JSON.stringify(seen.task)).toContain('tides');
  }
  return withoutTimes(seen);
}

export async function tourPython(peer, prefix = '') {
  const { client } = peer;
  const progress = [];
  const seen = {
    lists: await listsOf(peer, prefix),
    sum: (await peer.call(`${prefix}add`, { a: 1, b: '2' })).structuredContent,
    sound: (await peer.call(`${prefix}sound`)).content,
    greeted: (await peer.call(`${prefix}greet`)).text,
    prompt: (await client.getPrompt({ name: `${prefix}review`, arguments: { code: 'x = 1' } })).messages,
    note: (await client.readResource({ uri: 'notes://monday' })).contents,
    missing: await client.readResource({ uri: 'nothing://here' }).catch(() => 'refused'),
    values: (
      await client.complete({
        ref: { type: 'ref/resource', uri: 'notes://{day}' },
        argument: { name: 'day', value: 'mo' },
      })
    ).completion,
  };
  expect(seen).toMatchObject({ sum: { result: 3 }, greeted: 'Hello, the answer', values: { values: ['monday'] } });
  const [stop, onprogress] = [new AbortController(), (step) => progress.push(step.progress)];
  const _meta = peer.isModern ? { 'io.modelcontextprotocol/logLevel': 'debug' } : undefined;
  const waiting = peer.call(`${prefix}wait`, {}, { signal: stop.signal, onprogress, _meta }).catch(() => 'cancelled');
  await expect.poll(() => progress).toEqual([1]);
  await expect.poll(() => peer.heard('message')).toContainEqual(expect.objectContaining({ data: 'waiting' }));
  const cancelled = async () => (await peer.call(`${prefix}count_cancelled`)).structuredContent.result;
  const before = await cancelled();
  stop.abort();
  expect(await waiting).toBe('cancelled');
  await expect.poll(cancelled).toBe(before + 1);
  return seen;
}
