// A registry with one of everything that it can store, and all that can be read back from one.
import { at, remote, server, X, x } from './api.js';
import { startMcpServer } from './mcp-servers.js';

/** Nothing is probed unasked, so that a registry stands still while it is compared. */
export const STILL = { env: { LOOKOUT_PROBE_ALLOW: '127.0.0.1' }, without: ['validator'] };

const balance = { name: 'get_balance', description: 'Hours of leave left' };

/** Returns the secret of a key in the group `security`. */
export async function makeHistory(registry) {
  const { admin } = registry;
  const member = await registry.key('reader', { groups: ['security'], tenant: 'north' });
  const team = await registry.key('publisher', { namespaces: ['com.example'] });
  await admin.ok('delete', `${X}/keys/${(await registry.key('reviewer')).id}`);

  const live = await startMcpServer({ tools: [balance] });
  try {
    const declared = {
      summary: 'Annual leave, 休暇 and congés',
      environments: ['production'],
      capabilityCategories: ['hr'],
    };
    for (const name of ['com.example/leave', 'com.example/drifted']) {
      await admin.publish(name, { ...remote(live.url), declared });
      await admin.ok('post', `${x(name)}/validate`);
      await admin.trust(name, '1.0.0', 'approved', { productionApproved: true });
    }
    live.setTools([{ ...balance, description: 'Hours\u0000 of\u2028leave' }]);
    await admin.ok('post', `${x('com.example/drifted')}/validate`);
  } finally {
    await live.close();
  }

  for (const version of ['1.0.0', '1.1.0', '2.0.0']) await admin.publish('com.example/wiki', { version });
  await admin.trust('com.example/wiki', '2.0.0', 'revoked', { reason: 'Line\u2028one\r\n"two" \\ 😀' });
  await admin.ok('patch', `${at('com.example/wiki', '1.0.0')}/status`, { status: 'deprecated' });
  await team.publish('com.example/wiki', { version: '3.0.0' });
  await team.ok(
    'put',
    at('com.example/wiki', '1.1.0'),
    server('com.example/wiki', { version: '1.1.0', title: 'Wiki' }),
  );
  await admin.publish('com.example/vault');
  await admin.ok('put', `${x('com.example/vault')}/access`, { visibility: 'restricted', groups: ['security'] });
  await admin.publish('com.example/held');
  await admin.ok('put', `${x('com.example/held')}/hold`, { status: 'suspended', reason: 'Under inquiry' });
  await admin.ok('put', `${X}/rules/only-docs`, {
    servers: ['com.example/*'],
    when: "args.space != 'döcs'",
    effect: 'confirm',
    by: ['security'],
  });
  await registry.indexed();
  await member.search('annual leave');
  return member.key;
}

export const isNoTraceOfReading = ({ type }) => !['backup', 'export', 'tools', 'audit', 'keys'].includes(type);

export async function readEverything({ admin, as }, memberKey) {
  return {
    versions: await admin.walk(`${X}/export`),
    names: await admin.walk(`${X}/servers`, 'names'),
    // A review's digest is not stored, and is good only until the decision.
    reviews: (await admin.walk(`${X}/reviews`, 'reviews')).map(({ digest: _, ...review }) => review),
    tools: await admin.read(`${X}/tools`),
    rules: await admin.read(`${X}/rules`),
    keys: await admin.read(`${X}/keys`),
    audit: (await admin.walk(`${X}/audit`, 'events')).filter(isNoTraceOfReading),
    reads: (await admin.walk(`${X}/audit/reads`, 'reads')).filter(isNoTraceOfReading),
    shownToMember: await as(memberKey).walk('/v0.1/servers?updated_since=2000-01-01T00:00:00Z'),
  };
}
