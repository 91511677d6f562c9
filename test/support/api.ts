import supertest from 'supertest';
import { checkResponse } from './contract.js';

export const X = '/v0.1/x/internal.lookout';
export const OFFICIAL = 'io.modelcontextprotocol.registry/official';
export const SYNOPSIS = 'internal.lookout/synopsis';

export const official = (entry) => entry._meta[OFFICIAL];
export const synopsis = (entry) => entry._meta[SYNOPSIS];

/** The path of a name under the official routes, or of one of its versions. */
export const at = (name, version?) =>
  `/v0.1/servers/${encodeURIComponent(name)}${version ? `/versions/${encodeURIComponent(version)}` : ''}`;
/** The same under the extension routes. */
export const x = (name, version?) => at(name, version).replace('/v0.1', X);

/** A server.json. `declared` is its synopsis. */
export const server = (name, { declared, ...fields } = {}) => ({
  name,
  description: 'A server for the tests',
  version: '1.0.0',
  ...fields,
  ...(declared && { _meta: { [SYNOPSIS]: declared } }),
});

export const remote = (url) => ({ remotes: [{ type: 'streamable-http', url }] });

/** One caller's requests. Every response is checked against the API documents. */
export function caller(url, key?) {
  async function send(method, path, body?, headers = {}) {
    const request = supertest(url)
      [method](path)
      .set({ ...(key && { Authorization: `Bearer ${key}` }), ...headers });
    const response = await (body === undefined ? request : request.send(body));
    checkResponse(method, path, response);
    return response;
  }

  /** The body of an answer that has to be a success. */
  async function ok(method, path, body?) {
    const response = await send(method, path, body);
    if (response.status >= 300) throw new Error(`${method} ${path} answered ${response.status}: ${response.text}`);
    return response.body;
  }

  async function walk(path, field = 'servers') {
    const items = [];
    for (let cursor = ''; cursor !== undefined; ) {
      const page = await ok('get', `${path}${path.includes('?') ? '&' : '?'}cursor=${cursor}`);
      items.push(...page[field]);
      cursor = page.metadata.nextCursor;
    }
    return items;
  }

  const search = (request) => ok('post', `${X}/search`, typeof request === 'string' ? { query: request } : request);
  return {
    key,
    send,
    ok,
    walk,
    search,
    get: (path, headers?) => send('get', path, undefined, headers),
    read: (path) => ok('get', path),
    publish: (name, fields?) => ok('post', '/v0.1/publish', server(name, fields)),
    trust: (name, version, status, rest = {}) => ok('put', `${x(name, version)}/trust`, { status, ...rest }),
    /** Approves a version as its review shows it now, findings included. */
    approve: async (name, version = '1.0.0', rest = {}) => {
      const { digest } = await ok('get', `${x(name, version)}/review`);
      return ok('put', `${x(name, version)}/trust`, { status: 'approved', digest, ...rest });
    },
    found: async (request) => (await search(request)).matches.map(({ serverId }) => serverId),
    listed: async (query = '') =>
      (await walk(`/v0.1/servers?${query}`)).map(({ server }) => `${server.name}@${server.version}`),
  };
}
