import { onTestFinished } from 'vitest';
import { remote, X, x } from '../support/api.js';
import { NOTE_TOOLS, startOAuthPair } from '../support/authorization-server.js';

export const SECRET = 'the-gateway-secret-of-the-test-registry';

/** The options of a registry whose gateway is on. */
export const hosting = ({ env, config, ...options } = {}, gateway = {}) => ({
  without: ['validator'],
  ...options,
  env: { LOOKOUT_PROBE_ALLOW: '127.0.0.1', LOOKOUT_GATEWAY_SECRET: SECRET, ...env },
  config: { ...config, gateway: { allow: [{ servers: ['com.example*'] }], ...gateway } },
});

export const endpointOf = ({ url }, name?) => `${url}/gateway${name ? `/servers/${name}` : ''}/mcp`;
export const connectionOf = (name) => `${X}/connections/${encodeURIComponent(name)}`;

/** One request by hand, as a legacy client with no session sends it. */
export async function rpc(url, key, method, params?, headers = {}) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { ...(key && { authorization: `Bearer ${key}` }), 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  const text = await response.text();
  const body = JSON.parse(text.startsWith('{') ? text : text.trim().split('data: ').at(-1));
  return {
    status: response.status,
    headers: response.headers,
    raw: text,
    ...body,
    text: body.result?.content?.[0]?.text,
  };
}

export const callTool = (url, key, name, input = {}, headers?) =>
  rpc(url, key, 'tools/call', { name, arguments: input }, headers);

/** A legacy session's stream, whose `text` grows until it has `ended`. */
export async function openStream(url, key) {
  const { headers } = await rpc(url, key, 'initialize', { protocolVersion: '2025-11-25', capabilities: {} });
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const session = { 'mcp-session-id': headers.get('mcp-session-id') };
  const response = await fetch(url, { headers: { authorization: `Bearer ${key}`, ...session }, signal: stop.signal });
  const stream = { session, status: response.status, text: '', ended: false };
  const sink = new WritableStream({
    write(chunk) {
      stream.text += Buffer.from(chunk);
    },
  });
  response.body.pipeTo(sink).then(
    () => Object.assign(stream, { ended: true }),
    () => {},
  );
  return stream;
}

/** A fetch that sends each request to the next of the replicas, as a load balancer would. */
export function takingTurns(replicas) {
  let turn = 0;
  return (url, init) => fetch(new URL(new URL(url).pathname, replicas[turn++ % replicas.length].url), init);
}

export async function publishedNotes({ admin }, name, options?) {
  const notes = await startOAuthPair(options);
  await admin.publish(name, { ...remote(notes.url), declared: { tools: NOTE_TOOLS } });
  await admin.ok('post', `${x(name)}/validate`);
  return {
    ...notes,
    name,
    /** Goes to the issuer as `account`, and returns the query that the browser is sent back with. */
    async answerFor(user, account, ticket?) {
      const { url } = await user.ok('post', `${connectionOf(name)}/sign-in`, { ticket });
      return new URL(await notes.signIn(url, account)).search;
    },
  };
}

export const finish = (user, query) => user.send('post', `${X}/sign-ins`, { query });
export const ticketIn = (text) => /ticket=([\w.-]+[\w-])/.exec(text)[1];
