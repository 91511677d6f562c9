// Clients that give a test each answer as it is on the wire, where an SDK would refuse it, retry or hide it.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { modernHeaders } from '../../src/connector/headers.js';
import { META, MODERN_VERSION, withMeta } from '../../src/connector/messages.js';
import { APP_MIME_TYPE, APPS, TASKS } from '../../src/offers/extensions.js';
import { rpc } from '../hosted/support.js';

export const EXTENSIONS = { [APPS]: { mimeTypes: [APP_MIME_TYPE] }, [TASKS]: {} };

function overStdio({ command, args, env }) {
  const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => void child.stdin.end());
  const waiting = [];
  createInterface({ input: child.stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    if (!message.method) waiting[message.id](message);
  });
  return (method, params) =>
    new Promise((resolve) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: waiting.push(resolve) - 1, method, params })}\n`),
    );
}

function overHttp({ url, key }, isModern) {
  let session = {};
  return async (method, params) => {
    const headers = isModern ? { 'mcp-protocol-version': MODERN_VERSION, ...modernHeaders(method, params) } : session;
    const answer = await rpc(url, key, method, params, headers);
    if (method === 'initialize') session = { 'mcp-session-id': answer.headers.get('mcp-session-id') };
    return answer;
  };
}

/** `target` is `{ url, key }` or `{ command, args, env }`. One that `isFull` has both extensions, and opens pages. */
export async function openWireClient(target, { isModern = true, isFull = true } = {}) {
  const capabilities = isFull ? { elicitation: { form: {}, url: {} }, extensions: EXTENSIONS } : {};
  const post = target.url ? overHttp(target, isModern) : overStdio(target);
  const envelope = { [META.version]: MODERN_VERSION, [META.capabilities]: capabilities };
  if (!isModern) await post('initialize', { protocolVersion: '2025-11-25', capabilities });
  return {
    isModern,
    isFull,
    send: (method, params = {}) => post(method, isModern ? withMeta(params, envelope) : params),
  };
}
