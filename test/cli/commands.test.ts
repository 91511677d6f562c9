import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { createClient, type LookoutClient } from '../../src/client/index.js';
import { spawnCli } from '../support/cli.js';
import { startMcpServer } from '../support/mcp-servers.js';
import { registryForTest, startRegistry } from '../support/registry.js';
import { declaring, serverJson, workspace } from './workspace.js';

let registry: Awaited<ReturnType<typeof startRegistry>>;
let admin: LookoutClient;
let env: Record<string, string>;

beforeAll(async () => {
  registry = await startRegistry({ env: { LOOKOUT_PROBE_ALLOW: '127.0.0.0/8' } });
  admin = createClient({ url: registry.url, token: registry.adminKey });
  env = { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey };
});
afterAll(() => registry.close());

async function publisherOf(namespace) {
  const { key } = await admin.createKey({ name: namespace, roles: ['publisher'], namespaces: [namespace] });
  return { client: createClient({ url: registry.url, token: key }), env: { LOOKOUT_KEY: key } };
}

const trustOf = async (name, version = '1.0.0') =>
  (await admin.getVersion(name, version))._meta['internal.lookout/synopsis'].trust.status;

it('validates without a key, publishes, repeats an identical file and refuses a changed one', async () => {
  const { run, output, write } = workspace(env);
  const server = serverJson('com.publish/leave');
  write('server.json', `\ufeff\r\n${JSON.stringify(server, null, 2).replaceAll('\n', '\r\n')}`);
  write('broken.json', '{\r\n  "name": "a"\r\n  "version": "1"\r\n}');
  write('range.json', { ...server, version: '^1' });

  expect(await output('validate', { env: { LOOKOUT_KEY: '' } })).toContain('server.json is valid.');
  expect(await run('validate range.json')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('error: version:'),
  });
  expect(await run('publish broken.json')).toEqual({
    code: 1,
    stdout: '',
    stderr: 'lookout: broken.json:3:3: Not valid JSON: comma expected\n',
  });
  expect(await run('publish')).toEqual({
    code: 0,
    stdout: 'Published com.publish/leave 1.0.0.\nTrust: approved\n',
    stderr: expect.stringContaining('warning: '),
  });
  expect(JSON.parse(await output('publish - --json', { input: JSON.stringify(server) })).outcome).toBe('unchanged');
  const utf16 = Buffer.from(`\ufeff${JSON.stringify(server)}\r\n`, 'utf16le');
  expect(await output('publish -', { input: utf16 })).toContain('already published, unchanged');
  const changed = await run('publish - --json', { input: JSON.stringify({ ...server, description: 'Other' }) });
  expect([changed.code, JSON.parse(changed.stderr).error.code]).toEqual([1, 'duplicate_version']);
});

it('stops reading a document that is far too large', async () => {
  expect(await workspace(env).run('publish -', { input: Buffer.alloc(17 * 2 ** 20, ' ') })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/standard input: .*limit of 1 MiB/),
  });
});

it('warns of groups that keep nobody out, and of a publisher with nowhere to publish', async () => {
  const { run } = workspace(env);
  await admin.publish(serverJson('com.idle/groups'));
  expect((await run('access com.idle/groups --groups hr')).stderr).toContain('keep nobody out');
  expect(await run('access com.idle/groups --visibility restricted')).toMatchObject({ code: 0, stderr: '' });
  expect((await run('keys create ci --roles publisher')).stderr).toContain('can publish nothing');
});

it('ends `publish --wait` with the review: approved, rejected or out of time', async () => {
  const { run, output } = workspace(env);
  const publisher = await publisherOf('com.wait');
  const publish = (name, flags) => run(`publish - ${flags}`, { ...publisher, input: JSON.stringify(serverJson(name)) });
  const [approved, rejected] = [publish('com.wait/good', '--wait'), publish('com.wait/bad', '--wait')];
  await expect.poll(async () => (await admin.listReviews({ pattern: 'com.wait/*' })).reviews).toHaveLength(2);

  await output('review approve com.wait/good --production');
  await output(['review', 'reject', 'com.wait/bad', '--reason', 'No owner']);
  expect(await approved).toMatchObject({ code: 0, stdout: expect.stringContaining('Trust: approved for production') });
  expect(await rejected).toMatchObject({ code: 1, stderr: expect.stringContaining('is rejected (No owner)') });
  expect(await publish('com.wait/slow', '--timeout 1s')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('still waits for review after 1 s'),
  });
});

it('mends a rejected version with `publish --edit`, and only then', async () => {
  const [{ run }, publisher] = [workspace(env), await publisherOf('com.mend')];
  await publisher.client.publish(serverJson('com.mend/rota'));
  await admin.setTrust('com.mend/rota', '1.0.0', { status: 'rejected', reason: 'Say whose' });
  const input = JSON.stringify(serverJson('com.mend/rota', { description: "The night shift's rota" }));
  expect(await run('publish -', { ...publisher, input })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('add --edit'),
  });
  expect((await run('publish - --edit', { ...publisher, input })).stdout).toContain('Sent the edit');
  expect(await admin.getReview('com.mend/rota', '1.0.0')).toMatchObject({
    trust: 'pending',
    server: { description: "The night shift's rota" },
  });
});

it('binds a decision to what was shown, and leaves findings out of an approval by pattern', async () => {
  const { run, output } = workspace(env);
  const { client } = await publisherOf('com.review');
  await client.publish(serverJson('com.review/plain'));
  await client.publish(serverJson('com.review/hidden', { description: 'Rotas\u202e\u001b[2J\nTrust: approved' }));

  const digest = /--digest (\S+)/.exec(await output('review show com.review/plain'))[1];
  await client.editVersion('com.review/plain', '1.0.0', serverJson('com.review/plain', { description: 'Swapped' }));
  expect((await run(`review approve com.review/plain --digest ${digest}`)).code).toBe(1);
  expect(await trustOf('com.review/plain')).toBe('pending');

  expect((await run('review approve com.review/*')).code).toBe(1);
  expect([await trustOf('com.review/plain'), await trustOf('com.review/hidden')]).toEqual(['approved', 'pending']);
  expect(await output('review list com.review/*')).toMatch(/com.review\/hidden .* finding/);

  expect(await output('info com.review/hidden')).toContain('Rotas\\u202e\\u001b[2J\\nTrust: approved');
  const json = await output('info com.review/hidden --json');
  expect(json).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(json).server.description).toContain('\u202e\u001b');
  expect((await run(['import', 'no\u001b[2Jfile'])).stderr).toContain('no\\u001b[2Jfile: no such file');
});

it('searches under constraints, explains a miss, and hides a name by access and by hold', async () => {
  const { run, output } = workspace(env);
  const dataHandling = { residency: ['EU'], containsPersonalData: true };
  await admin.publish(serverJson('com.find/payslips', { description: 'Payslips', ...declaring({ dataHandling }) }));
  await expect.poll(async () => (await admin.search({ query: 'payslips' })).matches).toHaveLength(1);
  const reader = { env: { LOOKOUT_KEY: (await output('keys create agent --roles reader --expires 1d')).trim() } };

  expect(await output('search my payslips --data-residency EU,UK --personal-data', reader)).toContain(
    'com.find/payslips',
  );
  expect(await output('search my payslips --no-personal-data', reader)).toContain('No server matches');
  expect(await output('explain com.find/payslips --data-residency US')).toMatch(/FAILS +\S*dataResidency/);

  await output('access com.find/* --tenants acme');
  expect(await output('access com.find/* --visibility public')).toBe('com.find/payslips: public; tenants acme\n');
  expect(await output('list com.find', reader)).toBe('No servers.\n');
  await output('hold com.find/payslips --reason Leaked');
  expect((await admin.listServers({ search: 'com.find' })).servers).toEqual([]);
  expect(await output('audit --name com.find/payslips --since 1h --verbose')).toMatch(
    /hold[\s\S]*Leaked[\s\S]*published/,
  );
  await expect.poll(() => output('audit --reads --actor agent')).toContain('"my payslips": com.find/payslips');

  await output(`keys delete ${JSON.parse(await output('whoami --json', reader)).id}`);
  expect(await run('whoami', reader)).toMatchObject({ code: 1, stderr: expect.stringContaining('Check LOOKOUT_KEY') });
  expect(await output('reindex')).toContain('Rebuilt the search index');
});

it("shows a live server's drift as a diff, and accepts it by its digest", async () => {
  const { output } = workspace(env);
  const tool = { name: 'balance', description: 'Hours left', inputSchema: { type: 'object' } };
  const live = await startMcpServer({ tools: [tool] });
  onTestFinished(live.close);
  await admin.publish(serverJson('com.drift/live', { remotes: [{ type: 'streamable-http', url: live.url }] }));
  expect(await output('probe com.drift/live')).toMatch(/Health +ok[\s\S]*Tools +balance/);

  live.setTools([{ ...tool, description: 'Days left' }]);
  await expect.poll(async () => (await admin.probeServer('com.drift/live')).remotes[0].drift).toBe('minor');
  const drift = await output('drift com.drift/*');
  expect(drift).toMatch(/tools.balance.description\n +- "Hours left"\n +\+ "Days left"/);
  await output(`review approve com.drift/live ${/--digest \S+/.exec(drift)[0]}`);
  expect(await output('tools com.drift/live')).toContain('Days left');
});

it('imports a folder, refuses each bad entry alone and by its place, and changes nothing the second time', async () => {
  const { run, write } = workspace(env);
  const line = (name, more) => JSON.stringify(serverJson(`com.import/${name}`, more));
  const lines = [
    line('first', { repository: {} }),
    line('cut').slice(0, 20),
    line('nul', { title: 'a\u0000b' }),
    line('deep', { _meta: JSON.parse(`${'{"a":'.repeat(80)}1${'}'.repeat(80)}`) }),
    line('huge', { title: 'x'.repeat(1_100_000) }),
    line('range', { version: '1.x' }),
    ...Array.from({ length: 110 }, (_, n) => line(`bulk-${n}`)),
  ];
  write('in/a.jsonl', lines.join('\r\n'));
  write('in/pages/1.json', { servers: [{ server: serverJson('com.import/paged') }], metadata: { count: 1 } });
  for (const ignored of ['in/.git/x.json', 'in/node_modules/x.json', 'in/notes.txt']) write(ignored, line('ignored'));

  const dry = JSON.parse((await run('import in --dry-run --json')).stdout);
  expect(dry.summary).toMatchObject({ read: 117, imported: 112, refused: 5, repaired: 1 });
  expect(dry.entries.filter(({ outcome }) => outcome === 'refused').map(({ line }) => line)).toEqual([2, 3, 4, 5, 6]);
  expect((await admin.listServers({ search: 'com.import' })).servers).toEqual([]);

  const first = await run('import in');
  expect(first).toMatchObject({ code: 1, stderr: 'lookout: 5 entries were refused\n' });
  expect(first.stdout).toMatch(/a.jsonl:3:1: entry 3.*: refused\n +error: title: /);
  expect(first.stdout).toMatch(/a.jsonl:6:1: entry 6 \(com.import\/range 1.x\): refused\n +error: version: /);
  expect(first.stdout).toMatch(/1 +repository: removed: it was empty\n117 entries: 112 imported/);
  expect((await run('import in')).stdout).toContain('0 imported, 0 updated, 112 unchanged');
});

it('restores an export into an empty registry, and keeps the old file when an export fails', async () => {
  const { run, output, cwd } = workspace(env);
  await admin.publish(serverJson('com.export/secret', declaring({ tags: ['payroll'] })));
  await admin.setAccess('com.export/secret', { visibility: 'restricted', groups: ['hr'] });
  await output('export backup.jsonl');
  const backup = readFileSync(join(cwd, 'backup.jsonl'), 'utf8');
  expect((await run('export backup.jsonl', { env: { LOOKOUT_KEY: 'wrong' } })).code).toBe(1);
  expect([readdirSync(cwd), readFileSync(join(cwd, 'backup.jsonl'), 'utf8')]).toEqual([['backup.jsonl'], backup]);

  const empty = await registryForTest();
  const other = { LOOKOUT_URL: empty.url, LOOKOUT_KEY: empty.adminKey };
  await output('import', { env: other, input: backup });
  const timeless = (lines) => lines.replace(/"updatedAt":"[^"]+"/g, '');
  expect(timeless(await output('export', { env: other }))).toBe(timeless(backup));
  expect(backup).toMatch(/"payroll".*"groups":\["hr"\]/);

  const unread = spawnCli(['export'], { env });
  unread.stdout.destroy();
  expect(await Promise.all([text(unread.stderr), once(unread, 'close')])).toEqual(['', [0, null]]);
});

it('finds the local instance by itself, and sends its admin key nowhere else', async () => {
  const { run, output, write, cwd } = workspace();
  write('admin.key', `${registry.adminKey}\n`);
  write('.lookout/instance.json', { url: registry.url, keyFile: join(cwd, 'admin.key') });
  expect(await output('status')).toContain(registry.url);

  const seen = [];
  const stranger = createServer((request, response) => {
    seen.push(request.headers.authorization);
    response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => stranger.close());
  await once(stranger, 'listening');
  const LOOKOUT_URL = `http://127.0.0.1:${stranger.address().port}`;
  const { stderr } = await run('status', { env: { LOOKOUT_URL, LOOKOUT_ADMIN_KEY: registry.adminKey } });
  expect(stderr).toContain('did not answer as Lookout does: HTTP 404');
  expect(seen).toEqual([undefined]);
});
