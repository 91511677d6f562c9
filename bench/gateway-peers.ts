// Starts the hosted gateway's rivals before one MCP server. Each comes from a Python environment that the caller names.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SignJWT } from 'jose';
import { freePort, until } from '../test/support/services.js';

export interface Contender {
  title: string;
  url: string;
  tool: string;
  key?: string;
}

const children: ChildProcess[] = [];
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});

/** `wordsFor` gets a free port. Returns the origin once it answers. */
export async function startOnLoopback(wordsFor: (port: string) => string[], env = {}, cwd?: string): Promise<string> {
  const port = String(await freePort());
  const [command, ...args] = wordsFor(port);
  children.push(spawn(command, args, { env: { PATH: process.env.PATH, ...env }, cwd, stdio: 'ignore' }));
  const origin = `http://127.0.0.1:${port}`;
  await until(() => fetch(`${origin}/health`), 120_000);
  return origin;
}

const titleOf = (python: string, name: string): string =>
  `${name} ${execFileSync(python, ['-c', `import importlib.metadata as m; print(m.version('${name}'))`])
    .toString()
    .trim()}`;

export async function startFastMcp(python: string, target: string): Promise<Contender> {
  const script = `import sys; from fastmcp.server import create_proxy
create_proxy(sys.argv[1]).run('http', host='127.0.0.1', port=int(sys.argv[2]), json_response=True, log_level='error', show_banner=False)`;
  const origin = await startOnLoopback((port) => [python, '-c', script, target, port], {
    FASTMCP_CHECK_FOR_UPDATES: 'off',
  });
  return { title: titleOf(python, 'fastmcp'), url: `${origin}/mcp`, tool: 'echo' };
}

export async function startContextForge(python: string, target: string): Promise<Contender> {
  const [secret, other, password] = [32, 32, 16].map((bytes) => `${randomBytes(bytes).toString('base64url')}aA1!`);
  const email = 'admin@example.com';
  const env = {
    JWT_SECRET_KEY: secret,
    AUTH_ENCRYPTION_SECRET: other,
    PLATFORM_ADMIN_EMAIL: email,
    ...Object.fromEntries(['PLATFORM_ADMIN', 'BASIC_AUTH', 'DEFAULT_USER'].map((who) => [`${who}_PASSWORD`, password])),
    SSRF_ALLOW_LOCALHOST: 'true',
    RATE_LIMITING_ENABLED: 'false',
    TOOL_RATE_LIMIT: '1000000',
    LOG_LEVEL: 'ERROR',
  };
  const words = (port: string): string[] => [
    python,
    '-m',
    'uvicorn',
    'mcpgateway.main:app',
    '--host',
    '127.0.0.1',
    '--port',
    port,
    '--no-access-log',
  ];
  const origin = await startOnLoopback(words, env, mkdtempSync(join(tmpdir(), 'lookout-peer-')));
  const key = await new SignJWT({ sub: email, jti: 'benchmark', teams: null, user: { email, is_admin: true } })
    .setProtectedHeader({ alg: 'HS256' })
    .setIssuer('mcpgateway')
    .setAudience('mcpgateway-api')
    .setExpirationTime('1h')
    .sign(Buffer.from(secret));
  const added = await fetch(`${origin}/gateways`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ name: 'instant', url: target, transport: 'STREAMABLEHTTP' }),
  });
  if (!added.ok) throw new Error(`ContextForge refused the server: ${await added.text()}`);
  return { title: titleOf(python, 'mcp-contextforge-gateway'), url: `${origin}/mcp/`, tool: 'instant-echo', key };
}
