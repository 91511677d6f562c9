// Installs the last commit outside the checkout, from a tarball and from a git URL, and uses it as a newcomer would.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import ts from 'typescript';

const PROGRAM = `
import { createClient, type Schemas } from 'mcp-lookout/client';

export async function bestMatch(url: string, token: string): Promise<string | undefined> {
  const { matches }: Schemas['SearchResult'] = await createClient({ url, token }).search({ query: 'holiday hours' });
  return matches[0]?.serverId;
}

// @ts-expect-error If the types were missing, this would pass.
export const wrong = () => createClient({ url: '' }).search({ limit: 'five' });
`;

const MOST_MEGABYTES = 170;

const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function pack(scratch) {
  const clone = join(scratch, 'clone');
  run('.', 'git', 'clone', '--quiet', '.', clone);
  symlinkSync(resolve('node_modules'), join(clone, 'node_modules'));
  return join(clone, run(clone, 'npm', 'pack', '--silent').trim().split('\n').at(-1));
}

async function greeting(demo) {
  let text = '';
  for await (const line of createInterface({ input: demo.stderr })) {
    text += `${line}\n`;
    const [, url, key] = /is at (http:\S+)\..*Admin key: (\S+)/s.exec(text) ?? [];
    if (key) return { url, key };
  }
  throw new Error(`The demo ended:\n${text}`);
}

async function post(url, key, body) {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  return (await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })).text();
}

/** The goal shares no word with the entry, so only the model can find it. */
async function searchByMeaning(url, key) {
  const deadline = Date.now() + 90_000;
  for (; Date.now() < deadline; await pause(500)) {
    const { semantic, matches } = JSON.parse(
      await post(`${url}/v0.1/x/internal.lookout/search`, key, { query: 'dollars versus yen' }),
    );
    if (semantic && matches[0]?.serverId === 'com.example.finance/exchange-rates') return;
  }
  assert.fail('No search by meaning found the server');
}

/** Every library that is run must be seen by a scanner: in npm's list, or else in the list of what is copied. */
function checkInventory(folder) {
  const read = (file) => readFileSync(join(folder, 'node_modules/mcp-lookout', file), 'utf8');
  const namesIn = (sbom) => JSON.parse(sbom).components.map(({ purl }) => /^pkg:npm\/([^@?]+)/.exec(purl)[1]);
  const installed = namesIn(run(folder, 'npm', 'sbom', '--omit=dev', '--sbom-format=cyclonedx')).map(
    decodeURIComponent,
  );
  for (const name of ['zod', 'drizzle-orm', '@modelcontextprotocol/client', '@modelcontextprotocol/server'])
    assert.ok(installed.includes(name), `npm sbom lacks ${name}`);

  const dist = readdirSync(join(folder, 'node_modules/mcp-lookout/dist'), { recursive: true });
  for (const file of dist.filter((path) => path.endsWith('.js') && !path.startsWith('web'))) {
    const code = read(`dist/${file}`);
    // esbuild names each module that it copies in a comment.
    assert.doesNotMatch(
      code,
      /^\/\/ .*node_modules\/(?!onnxruntime-)[^/]+\/(?!.*onnxruntime-)/m,
      `${file} holds a copy`,
    );
    for (const { fileName } of ts.preProcessFile(code).importedFiles) {
      if (fileName.startsWith('.') || isBuiltin(fileName)) continue;
      const [name] = /^(?:@[^/]+\/)?[^/]+/.exec(fileName);
      assert.ok(installed.includes(name), `${file} imports ${name}, which npm sbom lacks`);
    }
  }

  const copied = namesIn(read('dist/bundled.cdx.json')).map(decodeURIComponent);
  for (const name of ['onnxruntime-web', 'onnxruntime-common', 'preact', 'swagger-ui', 'dompurify', 'readable-stream'])
    assert.ok(copied.includes(name), `bundled.cdx.json lacks ${name}`);
  const licences = read('dist/LICENSES.txt').split(/^={80}\n/m);
  for (const name of copied) {
    const text = licences.find((part) => part.startsWith(`${name} `)) ?? '';
    assert.match(
      text,
      /permission|redistribut|public domain|apache license/i,
      `LICENSES.txt lacks the terms of ${name}`,
    );
  }
}

async function check(folder, source) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{"name": "newcomer", "version": "1.0.0", "type": "module"}');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error', source);
  const megabytes = (Number.parseInt(run(folder, 'du', '-sk', 'node_modules'), 10) * 1024) / 1e6;
  assert.ok(megabytes <= MOST_MEGABYTES, `The install takes ${megabytes} MB`);
  checkInventory(folder);
  writeFileSync(join(folder, 'program.ts'), PROGRAM);
  run(folder, resolve('node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', 'program.ts');

  const { PATH, HF_ENDPOINT, NODE_EXTRA_CA_CERTS } = process.env;
  const env = { PATH, HF_ENDPOINT, NODE_EXTRA_CA_CERTS, PORT: '0' };
  const demo = spawn('node_modules/.bin/lookout', ['serve', '--demo'], { cwd: folder, env, timeout: 120_000 });
  const exited = once(demo, 'exit');
  try {
    const { url, key } = await greeting(demo);
    for (const page of ['/', '/docs']) {
      const assets = (await (await fetch(url + page)).text()).match(/assets\/[\w.-]+/g) ?? [];
      assert.ok(assets.length > 0, `${page} loads nothing`);
      for (const asset of assets) assert.equal((await fetch(`${url}/${asset}`, { method: 'HEAD' })).status, 200, asset);
    }
    const { bestMatch } = await import(pathToFileURL(join(folder, 'program.js')));
    assert.equal(await bestMatch(url, key), 'com.example/staff-operations');
    await searchByMeaning(url, key);
    const call = {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'get_rota', arguments: { day: 'mon' } },
    };
    assert.match(await post(`${url}/gateway/servers/com.example/staff-operations/mcp`, key, call), /E1001/);
  } finally {
    demo.kill();
    await exited;
  }
  console.log(
    `The demo, the console, the typed client, a search by meaning and a call through the gateway work from ${source}, in ${megabytes.toFixed(0)} MB on Node ${process.versions.node}`,
  );
}

const scratch = mkdtempSync(join(tmpdir(), 'lookout-package-'));
try {
  await check(join(scratch, 'from-tarball'), pack(scratch));
  await check(join(scratch, 'from-git'), `git+${pathToFileURL(join(scratch, 'clone'))}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
