// Requests by hand, for what an SDK's client would not do.
import { onTestFinished } from 'vitest';
import { rpc } from '../hosted/support.js';

export const callOf = (name, input = {}, id = 1) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: { name, arguments: input },
});

/** The response, as soon as its headers have come. Its body is left unread. */
export function post(url, key, body, headers = {}, stop = new AbortController()) {
  onTestFinished(() => stop.abort());
  return fetch(url, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
    signal: stop.signal,
  });
}

/** The header of a new legacy session. */
export async function openSession(url, key, capabilities = {}) {
  const { headers } = await rpc(url, key, 'initialize', { protocolVersion: '2025-11-25', capabilities });
  return { 'mcp-session-id': headers.get('mcp-session-id') };
}

/** Its `text` grows as the body comes. */
export function reading(response) {
  const body = { text: '' };
  const sink = new WritableStream({
    write(chunk) {
      body.text += Buffer.from(chunk);
    },
  });
  response.body.pipeTo(sink).catch(() => {});
  return body;
}
