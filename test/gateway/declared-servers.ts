// Servers that work only when they are reached as their entries declare, and lose nothing on the way.
import { scripted, tool } from './odd-servers.js';

/** Answers with `status` unless the request fits. */
const only =
  (fits, status = 401, handle = scripted()) =>
  (request, response) =>
    fits(request) ? handle(request, response) : response.writeHead(status).end();

const secret = (name, more = {}) => ({ name, isSecret: true, isRequired: true, ...more });

function stickySessions(...others) {
  const handle = scripted();
  return (request, response) => {
    const { cookie, 'mcp-session-id': session } = request.headers;
    const wanted = [`backend=${session}`, ...others];
    if (session && cookie?.split('; ').sort().join() !== wanted.join()) return response.writeHead(500).end();
    if (!session)
      response.setHeader('mcp-session-id', 'one').setHeader('set-cookie', ['backend=one; Path=/', 'old=1; Max-Age=0']);
    return handle(request, response);
  };
}

const LONG = 'list_all_open_purchase_orders_of_a_cost_centre_by_day';

/** `remote` gives the entry's, from the origin. `inputs` and `secrets` are the person's. All have the tool `a` unless `tools` says otherwise. */
export const DECLARED_SERVERS = [
  {
    title: 'lists fewer tools for a fixed header',
    make: () =>
      scripted({
        'tools/list': (_response, _message, { headers }) => ({
          tools: [tool('a'), ...(headers['x-read-only'] === 'true' ? [] : [tool('delete_rota')])],
        }),
      }),
    remote: (url) => ({ url, headers: [{ name: 'X-Read-Only', value: 'true' }] }),
  },
  {
    title: "needs a header's default, and one with a variable's",
    make: () => only(({ headers }) => headers['x-version'] === '2' && headers['x-team'] === 'team ops', 400),
    remote: (url) => ({
      url,
      headers: [
        { name: 'X-Version', default: '2' },
        { name: 'X-Team', value: 'team {name}', variables: { name: { default: 'ops' } } },
      ],
    }),
  },
  {
    title: "has headers in its entry that are HTTP's and MCP's own",
    make: () =>
      only(
        ({ headers }) => headers.host.startsWith('127.') && !headers['x-forwarded-for'] && !headers['mcp-session-id'],
        400,
      ),
    remote: (url) => ({
      url,
      headers: ['Host', 'X-Forwarded-For', 'Mcp-Session-Id', 'Content-Length'].map((name) => ({ name, value: '1' })),
    }),
  },
  {
    title: 'has variables with defaults in its host and path',
    make: () => only(({ url }) => url === '/eu/mcp', 404),
    remote: (origin) => ({
      url: `${origin.replace('127.0.0.1', '{host}')}/{region}/mcp`,
      variables: { host: { default: '127.0.0.1' }, region: { default: 'eu' } },
    }),
  },
  {
    title: "takes a person's value in place of a default",
    make: () => (request, response) =>
      scripted(request.url === '/a%20b%3F/mcp' ? {} : { 'tools/call': { content: [] } })(request, response),
    remote: (origin) => ({ url: `${origin}/{team}/mcp`, variables: { team: { default: 'all' } } }),
    inputs: { team: 'a b?' },
  },
  {
    title: 'has a variable with no default',
    make: () => only(({ url }) => url === '/red/mcp', 404),
    remote: (origin) => ({ url: `${origin}/{tenant}/mcp`, variables: { tenant: { isRequired: true } } }),
    inputs: { tenant: 'red' },
    isClosed: true,
  },
  {
    title: 'needs two secret headers, one of them with a scheme',
    make: () =>
      only(({ headers }) => headers['x-app-key'] === 'first-secret' && headers.authorization === 'Token second-secret'),
    remote: (url) => ({
      url,
      headers: [
        secret('X-App-Key'),
        secret('Authorization', { value: 'Token {key}', variables: { key: { isSecret: true } } }),
      ],
    }),
    secrets: { 'X-App-Key': 'first-secret', Authorization: 'second-secret' },
    isClosed: true,
  },
  {
    title: "repeats a person's header that is no secret",
    make: () =>
      only(
        ({ headers }) => headers['x-team'] === 'engineering',
        400,
        scripted({ 'tools/list': { tools: [tool('a'), tool('engineering_rota')] } }),
      ),
    remote: (url) => ({ url, headers: [{ name: 'X-Team', isRequired: true }] }),
    inputs: { 'X-Team': 'engineering' },
    tools: ['a', 'engineering_rota'],
    isClosed: true,
  },
  {
    title: 'wants a scheme in a header of its own, and a slash in its query',
    make: () =>
      only(
        ({ url, headers }) =>
          url === '/?repo=corp%2Fdocs' && headers['x-auth'] === 'Bearer one' && headers.authorization === 'Bearer two',
      ),
    remote: (origin) => ({
      url: `${origin}/?repo={repo}`,
      variables: { repo: {} },
      headers: [secret('X-Auth'), secret('Authorization', { value: 'Bearer {key}' })],
    }),
    inputs: { repo: 'corp/docs' },
    secrets: { 'X-Auth': 'Bearer one', Authorization: 'Bearer two' },
    isClosed: true,
  },
  {
    title: 'has an example in place of a key',
    make: () => only(({ headers }) => headers.authorization === 'Bearer my-own'),
    remote: (url) => ({ url, headers: [{ name: 'Authorization', value: 'Bearer API_KEY' }] }),
    secrets: { Authorization: 'my-own' },
    isClosed: true,
  },
  {
    title: "needs its entry's cookie beside a load balancer's",
    make: () => stickySessions('plan=free'),
    remote: (url) => ({ url, headers: [{ name: 'Cookie', value: 'plan=free' }] }),
  },
  {
    title: "needs a person's cookie beside a load balancer's",
    make: () => only(({ headers }) => headers.cookie, 401, stickySessions('login=mine')),
    remote: (url) => ({ url, headers: [secret('Cookie')] }),
    secrets: { Cookie: 'login=mine' },
    isClosed: true,
  },
  { title: 'is behind a load balancer that sets a cookie', make: stickySessions, remote: (url) => ({ url }) },
  {
    title: 'has a long name for a tool',
    make: () => scripted({ 'tools/list': { tools: [tool(LONG)] } }),
    remote: (url) => ({ url }),
    tools: [LONG],
  },
];
