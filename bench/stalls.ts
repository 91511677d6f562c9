// The costliest requests that stay within the limits, against a replica with a 512 MB heap.
import { readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenOnLoopback, sendJson } from '../src/demo/loopback.js';
import { createDatabase, startPostgres } from '../test/support/services.js';
import { heading, machine, row } from './figures.js';
import { ADMIN_KEY, startReplica } from './replica.js';

const X = '/v0.1/x/internal.lookout';
const STALLS = join(tmpdir(), `lookout-stalls-${process.pid}`);
const many = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const keys = (count: number, value: unknown): object =>
  Object.fromEntries(many(count, (index) => [index.toString(36), value]));
const PHRASES = `when${' '.repeat(30)}is used `.repeat(23_000);
const SHAPES: Record<string, (seed: number) => unknown> = {
  'one long text': (seed) => PHRASES + seed,
  '80,000 keys under a long key': (seed) => ({ ['k'.repeat(10_000)]: keys(80_000, seed % 10) }),
  '300,000 empty objects': (seed) => [seed, ...many(300_000, () => ({}))],
};

let tools: object[] = [];
const live = await listenOnLoopback(async (request, response) => {
  const { id, method } = JSON.parse((await text(request)) || '{}');
  if (id === undefined) return void response.writeHead(202).end();
  const result = {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'large', version: '1' },
    },
    'tools/list': { tools },
  }[method as string];
  sendJson(response, 200, {
    jsonrpc: '2.0',
    id,
    ...(result ? { result } : { error: { code: -32601, message: 'Unknown' } }),
  });
});
const postgres = await startPostgres();
const replica = await startReplica({
  DATABASE_URL: await createDatabase(postgres.url),
  LOOKOUT_PROBE_ALLOW: '127.0.0.1',
  NODE_OPTIONS: `--max-old-space-size=512 --import ${new URL('stall-meter.js', import.meta.url)}`,
  STALLS,
});

async function send(key: string, method: string, path: string, body?: unknown): Promise<number> {
  const response = await fetch(replica.url + path, {
    method,
    headers: { Authorization: `Bearer ${key}` },
    body: JSON.stringify(body),
  });
  await response.body?.pipeTo(new WritableStream());
  return response.status;
}

async function measure(title: string, requests: () => Promise<number[]>): Promise<void> {
  const before = readFileSync(STALLS, 'utf8').length;
  const statuses = await requests();
  await sleep(300);
  const stalls = readFileSync(STALLS, 'utf8').slice(before).split('\n').map(Number);
  const tally = [...new Set(statuses)].map(
    (status) => `${statuses.filter((one) => one === status).length} × ${status}`,
  );
  row(title, tally.join(', '), Math.max(...stalls).toFixed(0), (await replica.megabytes()).toFixed(0));
}

const together = (count: number, request: (index: number) => Promise<number>) => () =>
  Promise.all(many(count, request));
const inTurn = (count: number, request: (index: number) => Promise<number>) => async () => {
  const statuses = [];
  for (let index = 0; index < count; index++) statuses.push(await request(index));
  return statuses;
};

try {
  const { key: owner } = await replica.admin.createKey({
    name: 'owner',
    roles: ['publisher'],
    namespaces: ['com.example'],
  });
  const { key: reader } = await replica.admin.createKey({ name: 'reader', roles: ['reader'] });
  heading(`On ${machine()}`, 'Requests', 'Answers', 'Longest stall, ms', 'Resident, MB');
  for (const [index, [shape, make]] of Object.entries(SHAPES).entries()) {
    const name = `com.example/large-${index}`;
    const [path, count] = [`/servers/${encodeURIComponent(name)}`, index === 0 ? 100 : 8];
    const document = (minor: number, seed = minor): object => ({
      name,
      description: 'Large',
      version: `1.${minor}.0`,
      _meta: { large: make(seed) },
    });
    const read = (key: string, url: string, times = 30): (() => Promise<number[]>) =>
      together(times, () => send(key, 'GET', url));
    await measure(
      `${shape}: validate`,
      together(30, () => send('', 'POST', '/v0.1/validate', document(0))),
    );
    await send(ADMIN_KEY, 'POST', '/v0.1/publish', document(0));
    await measure(
      'publish',
      inTurn(count, (minor) => send(owner, 'POST', '/v0.1/publish', document(minor + 1))),
    );
    await measure(
      'edit',
      inTurn(2, (seed) => send(owner, 'PUT', `/v0.1${path}/versions/1.0.0`, document(0, seed + 1))),
    );
    await measure("a reader's versions", read(reader, `/v0.1${path}/versions`));
    await measure("the owner's versions", read(owner, `/v0.1${path}/versions`, 10));
    await measure('the queue', read(owner, `${X}/reviews?limit=100&pattern=${name}`, 10));
    await measure(
      'approve',
      inTurn(count, (minor) =>
        send(ADMIN_KEY, 'PUT', `${X}${path}/versions/1.${minor}.0/trust`, { status: 'approved' }),
      ),
    );
    await measure(
      'pages',
      together(120, (n) => send(reader, 'GET', `/v0.1/servers?limit=100&search=large-${index}&n=${n}`)),
    );
    await measure('discover', read(reader, `${X}${path}/discover`));
    await measure('search', read(reader, `${X}/search?q=large&limit=50`));
    await measure('audit', read(ADMIN_KEY, `${X}/audit?limit=100&actor=owner`, 10));
    await measure('export', read(ADMIN_KEY, `${X}/export?limit=100`, 10));
  }
  const path = `${X}/servers/${encodeURIComponent('com.example/live')}`;
  await replica.admin.publish({
    name: 'com.example/live',
    description: 'Live',
    version: '1.0.0',
    remotes: [{ type: 'streamable-http', url: live.origin }],
  });
  const lists = {
    'a probe of one long text': (seed: number) => [{ name: 'a', description: PHRASES + seed }],
    'a probe of 1,000 tools of 60 arguments': (seed: number) =>
      many(1000, (n) => ({
        name: `t${n}`,
        inputSchema: { type: 'object', properties: keys(60, { type: 'string', description: `Argument ${seed}` }) },
      })),
  };
  for (const [title, list] of Object.entries(lists)) {
    await measure(
      title,
      inTurn(2, async (seed) => {
        tools = list(seed);
        const status = await send(owner, 'POST', `${path}/validate`);
        return seed > 0 ? status : send(ADMIN_KEY, 'PUT', `${path}/versions/1.0.0/trust`, { status: 'approved' });
      }),
    );
    await measure(
      'its review',
      together(5, () => send(owner, 'GET', `${path}/versions/1.0.0/review`)),
    );
    await measure(
      'its discovery',
      together(10, () => send(reader, 'GET', `${path}/discover`)),
    );
  }
} finally {
  await Promise.all([replica.stop(), live.close()]);
  await postgres.close();
  rmSync(STALLS, { force: true });
}
