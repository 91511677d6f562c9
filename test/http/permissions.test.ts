// Every operation of the API document, with every kind of caller. A new operation fails here until it has a row.
import { beforeAll, expect, test } from 'vitest';
import { ANONYMOUS } from '../../src/domain/access/caller.js';
import { OPERATIONS } from '../../src/http/operations.js';
import { administration } from '../../src/http/routes/administration.js';
import { discovery } from '../../src/http/routes/discovery.js';
import { gateway } from '../../src/http/routes/gateway.js';
import { official } from '../../src/http/routes/official.js';
import { people } from '../../src/http/routes/people.js';
import { review } from '../../src/http/routes/review.js';
import { rules } from '../../src/http/routes/rules.js';
import { service } from '../../src/http/routes/service.js';
import { server, X } from '../support/api.js';
import { registryForSuite } from '../support/registry.js';

const KINDS = ['wrongKey', 'anonymous', 'reader', 'inspector', 'stranger', 'owner', 'reviewer', 'admin'];

//                  wrongKey anonymous reader inspector stranger owner reviewer admin
const ANYONE = '      200 200 200 200 200 200 200 200';
const PUBLIC = '      401 200 200 200 200 200 200 200';
const READERS = '     401 401 200 200 200 200 200 200';
const INSPECTORS = '  401 401 403 200 403 403 200 200';
const OWNERS = '      401 401 403 403 403 200 403 200';
const ITS_OVERSEERS = '401 401 403 403 403 200 200 200';
const ALL_OVERSEERS = '401 401 403 403 200 200 200 200';
const REVIEWERS = '   401 401 403 403 403 403 200 200';
const ADMINS = '      401 401 403 403 403 403 403 200';
const NOTHING_FOR_READERS = READERS.replaceAll('200', '404');
const NOBODY_FOR_ADMINS = ADMINS.replace('200', '404');
/** The exchanges judge the credential in the body, whatever the header says. */
const BAD_EXCHANGE = '401 401 401 401 401 401 401 401';

/** The statuses, and where the operation takes one, a body made from the name and a key. */
const EXPECTED = {
  getHealth: [ANYONE],
  getReadiness: [ANYONE],
  ping: [ANYONE],
  getBuild: [ANYONE],
  getConsoleSettings: [ANYONE],
  getApiDocument: [ANYONE],
  getResourceMetadata: [ANYONE],
  getMcpResourceMetadata: [ANYONE],
  validateDocument: [ANYONE, (name) => server(name)],
  exchangeKey: [ANYONE, (_, key) => ({ github_token: key })],
  exchangeGitHubToken: [BAD_EXCHANGE, () => ({ oidc_token: 'a.b.c' })],
  exchangeOidcToken: [BAD_EXCHANGE, () => ({ oidc_token: 'a.b.c' })],
  listServers: [PUBLIC],
  listVersions: [PUBLIC],
  getVersion: [PUBLIC],
  listCategories: [PUBLIC],
  search: [PUBLIC, () => ({})],
  searchTools: [PUBLIC, () => ({})],
  searchByParameters: [PUBLIC],
  whoami: [READERS],
  getSynopsis: [READERS],
  discover: [READERS],
  getHealthHistory: [READERS],
  listChanges: [READERS],
  listConnectors: [READERS],
  revalidateMemory: [READERS, () => ({ records: [] })],
  // A local name takes no attached synopsis.
  attachSynopsis: [REVIEWERS.replaceAll('200', '409'), () => ({})],
  sync: [ADMINS],
  getTools: ['401 401 403 200 403 200 200 200'],
  listTools: [INSPECTORS],
  publish: [OWNERS, (name) => server(name, { version: '2.0.0' })],
  editVersion: [OWNERS, (name) => server(name, { title: 'Edited' })],
  deleteVersion: [OWNERS],
  setVersionStatus: [OWNERS, () => ({ status: 'deprecated' })],
  setServerStatus: [OWNERS, () => ({ status: 'deprecated' })],
  getReview: [ITS_OVERSEERS],
  setHold: [ITS_OVERSEERS, () => ({ status: 'suspended' })],
  explain: [ITS_OVERSEERS, () => ({})],
  probeServer: [ITS_OVERSEERS],
  reportObservation: [ITS_OVERSEERS.replaceAll('200', '422'), () => ({ observation: { tools: [] } })],
  setContact: [ITS_OVERSEERS, () => ({ contact: '#platform' })],
  deprecate: [OWNERS, () => ({})],
  moveServer: [REVIEWERS, (name) => ({ to: `${name}-moved` })],
  applyEntries: [ALL_OVERSEERS, () => ({ set: 'files' })],
  listPackageBlocks: [REVIEWERS],
  blockPackage: [REVIEWERS, () => ({ registryType: 'npm', identifier: 'unused' })],
  getPackageBlock: [REVIEWERS.replaceAll('200', '404')],
  liftPackageBlock: [REVIEWERS.replaceAll('200', '404')],
  rotateKey: [ADMINS, () => ({})],
  listReviews: [ALL_OVERSEERS],
  listWithheld: [ALL_OVERSEERS],
  listCollections: [READERS],
  getCollection: [READERS],
  putCollection: [REVIEWERS, () => ({ title: 'All', include: ['*'] })],
  deleteCollection: [REVIEWERS],
  listCollectionServers: [PUBLIC],
  listCollectionVersions: [PUBLIC],
  getCollectionVersion: [PUBLIC],
  getAllowList: [PUBLIC],
  getAllowListReport: [PUBLIC],
  getWaysIn: [PUBLIC],
  getGatewayWayIn: [NOTHING_FOR_READERS],
  listGalleryServers: [PUBLIC],
  listCollectionGalleryServers: [PUBLIC],
  // The entry has nothing to install.
  getGalleryVersion: [PUBLIC.replaceAll('200', '404')],
  getCollectionGalleryVersion: [PUBLIC.replaceAll('200', '404')],
  getActivity: [REVIEWERS],
  listNames: [ALL_OVERSEERS],
  setTrust: [REVIEWERS, () => ({ status: 'revoked' })],
  setToolTrust: [REVIEWERS, () => ({ status: 'blocked' })],
  // Only a probe can show a prompt or a template.
  setPromptTrust: [REVIEWERS.replaceAll('200', '404'), () => ({ status: 'blocked' })],
  setResourceTemplateTrust: [REVIEWERS.replaceAll('200', '404'), () => ({ status: 'blocked' })],
  getApprovedWording: [READERS, () => ({ url: '', shapeDigests: [] })],
  setAccess: [REVIEWERS, () => ({ visibility: 'organisation' })],
  listAudit: [REVIEWERS],
  listReads: [REVIEWERS],
  createKey: [ADMINS.replace('200', '201'), () => ({ name: 'new', roles: ['reader'] })],
  listKeys: [ADMINS],
  traceKey: [ADMINS],
  deleteKey: [ADMINS],
  listPeople: [ADMINS],
  // The id in the path is a key's, which is no person.
  getPerson: [NOBODY_FOR_ADMINS],
  blockPerson: [NOBODY_FOR_ADMINS, () => ({ reason: 'Left' })],
  unblockPerson: [NOBODY_FOR_ADMINS],
  endClient: [NOBODY_FOR_ADMINS],
  createPersonalKey: [READERS.replaceAll('200', '403'), () => ({ name: 'mine' })],
  deletePersonalKey: [NOTHING_FOR_READERS],
  rotateSigningKey: [NOBODY_FOR_ADMINS, () => ({})],
  importEntries: [ADMINS, () => ({ entries: [] })],
  exportEntries: [ADMINS],
  getStatus: [ADMINS],
  listUnmetGoals: [ADMINS],
  getMetrics: [ADMINS],
  diagnose: [ADMINS],
  getBackup: [ADMINS],
  reindex: [ADMINS],
  sendFeedback: [READERS.replaceAll('200', '204'), (name) => ({ query: 'echo', serverId: name })],
  getLearned: [ADMINS],
  forgetLearned: [ADMINS.replace('200', '422')],
  listConnections: [READERS],
  deleteConnections: [READERS],
  // The gateway is off here.
  getConnection: [NOTHING_FOR_READERS],
  deleteConnection: [NOTHING_FOR_READERS],
  putApiKey: [NOTHING_FOR_READERS, () => ({ apiKey: 'a' })],
  beginSignIn: [NOTHING_FOR_READERS, () => ({})],
  finishSignIn: [NOTHING_FOR_READERS, () => ({ query: '' })],
  getUsage: [ALL_OVERSEERS],
  listCalls: [ALL_OVERSEERS],
  listRules: [REVIEWERS],
  putRule: [REVIEWERS, (name) => ({ servers: [name], effect: 'warn' })],
  getRule: [REVIEWERS.replaceAll('200', '404')],
  deleteRule: [REVIEWERS.replaceAll('200', '404')],
  testRules: [REVIEWERS, (name) => ({ serverId: name, tool: 'echo' })],
  getRuleUsage: [REVIEWERS],
  getOwnRules: [READERS, (name) => ({ servers: [name] })],
  getSeen: [READERS],
  noteSeen: [READERS.replaceAll('200', '204'), (name) => ({ serverId: name, untrusted: false })],
  reportCalls: [READERS.replaceAll('200', '204'), () => ({ calls: [] })],
  listConfirmations: [READERS],
  claimConfirmation: [
    READERS,
    (name) => ({ serverId: name, method: 'tools/call', name: 'echo', arguments: '{}', rules: ['none'] }),
  ],
  getConfirmation: [NOTHING_FOR_READERS],
  decideConfirmation: [NOTHING_FOR_READERS, () => ({ status: 'declined' })],
  requestAccess: [NOTHING_FOR_READERS, () => ({ reason: 'For work' })],
  listAccessRequests: [READERS],
  decideAccessRequest: [NOTHING_FOR_READERS, () => ({ status: 'granted' })],
};

const config = { defaultAccess: { '*': { visibility: 'public' } } };
const open = registryForSuite({ config, env: { LOOKOUT_ANONYMOUS: 'true' } });
const closed = registryForSuite({ config });
const callers = {};

beforeAll(async () => {
  Object.assign(callers, { wrongKey: open.as('lk_wrong'), anonymous: open.anonymous, admin: open.admin });
  for (const role of ['reader', 'inspector', 'reviewer']) callers[role] = await open.key(role);
  callers.owner = await open.key('publisher', { namespaces: ['com.example'] });
  callers.stranger = await open.key('publisher', { namespaces: ['com.exam'] });
});

async function statusOf(who, { id, method, path }, kind) {
  const name = `com.example/${id}-${kind}`;
  const bodyFor = EXPECTED[id][1];
  // An operation may spoil whatever its path or body names, so each call gets those anew.
  if (bodyFor || path.includes('{serverName}'))
    await open.admin.publish(name, { declared: { tools: [{ name: 'echo' }] } });
  const needsKey = bodyFor?.length > 1 || path.includes('{id}');
  const spare = needsKey ? await open.admin.ok('post', `${X}/keys`, { name: 'spare', roles: ['reader'] }) : {};
  if (path.includes('{collectionId}'))
    await open.admin.ok('put', `${X}/collections/all`, { title: 'All', include: ['*'] });
  const url = path
    .replace('{collectionId}', 'all')
    .replace('{product}', 'kiro')
    .replace('{serverName}', encodeURIComponent(name))
    .replace('{version}', '1.0.0')
    .replace(/\{(tool|prompt|template|clientId)\}/, 'echo')
    .replace('requests/{id}', 'requests/1')
    .replace('{id}', spare.id);
  return (await who.send(method, url, bodyFor?.(name, spare.key))).status;
}

test.each(OPERATIONS)('$id answers each kind of caller as stated', async (operation) => {
  expect(Object.keys(EXPECTED), 'State who may call this operation').toContain(operation.id);
  const [stated] = EXPECTED[operation.id];
  const statuses = [];
  for (const kind of KINDS) statuses.push(await statusOf(callers[kind], operation, kind));
  expect(statuses.join(' ')).toBe(stated.trim());
  if (stated !== ANYONE) expect(await statusOf(closed.anonymous, operation, 'closed')).toBe(401);
});

const READ_BY_POST = [
  'search',
  'searchTools',
  'explain',
  'revalidateMemory',
  'getApprovedWording',
  'sendFeedback',
  'testRules',
  'getOwnRules',
  'noteSeen',
  'claimConfirmation',
  'reportCalls',
];

const handlers = {
  ...official,
  ...discovery,
  ...review,
  ...administration,
  ...gateway,
  ...people,
  ...rules,
  ...service({}),
};

// `whoami` only repeats its caller.
test.each(OPERATIONS.filter(({ id, role }) => role !== 'none' && id !== 'whoami'))(
  '$id refuses the same callers when its use case is reached by another way in',
  async ({ id, method }) => {
    const name = `com.example/direct-${id}`;
    await open.admin.publish(name);
    const statusFor = async (caller) => {
      const path = {
        serverName: name,
        version: '1.0.0',
        id: 'none',
        collectionId: 'none',
        product: 'kiro',
        tool: 'a',
        prompt: 'a',
        template: 'a',
      };
      const call = { registry: open.parts, caller, path, query: {}, body: EXPECTED[id][1]?.(name) };
      try {
        await handlers[id]({ ...call, identify: async () => caller, signal: () => new AbortController().signal });
      } catch (error) {
        return { unauthenticated: '401', forbidden: '403' }[error.code];
      }
    };
    const stated = EXPECTED[id][0].trim().split(' ');
    for (const [index, kind] of KINDS.entries()) {
      if (kind === 'wrongKey' || !['401', '403'].includes(stated[index])) continue;
      const caller = kind === 'anonymous' ? ANONYMOUS : await callers[kind].read(`${X}/whoami`);
      expect(await statusFor(caller), kind).toBe(stated[index]);
    }
    const reads = method === 'get' || READ_BY_POST.includes(id);
    if (!reads) expect(await statusFor({ ...(await open.admin.read(`${X}/whoami`)), readOnly: true })).toBe('403');
  },
);
