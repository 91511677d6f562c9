import fc from 'fast-check';
import { expect, test } from 'vitest';
import { at, remote, x } from '../support/api.js';
import { mcpServer } from '../support/probing.js';
import { registryForTest } from '../support/registry.js';

const NAMES = ['a', 'b', 'c', 'd', 'e'].map((name) => `com.example/${name}`);
/** These come last, and keep the pages full whatever becomes of the others. */
const UNTOUCHED = ['x', 'y', 'z'].map((name) => `com.example/${name}`);
const ACCESS = [
  { visibility: 'public' },
  { visibility: 'organisation' },
  { visibility: 'restricted', groups: ['red'] },
  { visibility: 'public', groups: ['red'], detailsRestricted: true },
];

test.each([{}, { gatewayUrl: 'https://gateway.example/{name}' }])(
  'after any history, a page joined from kept bytes is the one that the disclosure function makes (%o)',
  async (config) => {
    const env = { LOOKOUT_ANONYMOUS: 'true', LOOKOUT_PROBE_ALLOW: '127.0.0.1', LOOKOUT_RATE_LIMIT: '0' };
    const registry = await registryForTest({ env, config, without: ['validator', 'index'] });
    const [{ admin, parts }, live] = [registry, await mcpServer()];
    const callers = [
      registry.anonymous,
      await registry.key('reader'),
      await registry.key('reader', { groups: ['red'] }),
      await registry.key('inspector'),
      await registry.key('publisher', { namespaces: ['com.example'] }),
      admin,
    ];
    let unique = 0;
    const STEPS = {
      access: (name, choice) => admin.ok('put', `${x(name)}/access`, ACCESS[choice]),
      hold: (name, choice) => admin.send('put', `${x(name)}/hold`, { status: choice ? 'none' : 'suspended' }),
      publish: (name) =>
        admin.publish(name, { version: `1.0.${++unique}`, description: 'Größe 😀', ...remote(live.url) }),
      edit: (name) => admin.send('put', at(name, '1.0.0'), { name, version: '1.0.0', description: `Edit ${++unique}` }),
      status: (name, choice) =>
        admin.send('patch', `${at(name, '1.0.0')}/status`, {
          status: ['active', 'deprecated', 'deleted', 'active'][choice],
        }),
      trust: (name, choice) =>
        admin.send('put', `${x(name, '1.0.0')}/trust`, { status: choice % 2 ? 'approved' : 'revoked' }),
      contact: (name) => admin.ok('put', `${x(name)}/contact`, { contact: `#team-${++unique}` }),
      probe: (name) => admin.send('post', `${x(name)}/validate`),
    };
    for (const name of [...NAMES, ...UNTOUCHED]) await admin.publish(name, remote(live.url));

    const find = parts.entryBytes.find.bind(parts.entryBytes);
    let joined = 0;
    async function pageFor(caller, query, mayJoin) {
      parts.entryBytes.find = async (...page) => {
        const found = mayJoin ? await find(...page) : undefined;
        joined += Number(Boolean(found));
        return found;
      };
      return JSON.stringify(await caller.read(`/v0.1/servers?${query}&once=${++unique}`));
    }
    const seed = Date.now();
    const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.constantFrom(...NAMES), fc.nat(3));
    for (const [kind, name, choice] of fc.sample(step, { numRuns: 40, seed })) {
      await STEPS[kind](name, choice);
      for (const caller of callers)
        for (const query of ['limit=2', 'limit=3&version=latest', 'limit=7', 'limit=4&search=E/'])
          expect(await pageFor(caller, query, true), `${kind} ${name}, with the seed ${seed}`).toBe(
            await pageFor(caller, query, false),
          );
    }
    expect(joined).toBeGreaterThan(10);

    // Pages that are asked for at once share a query, and each must get its own.
    const queries = ['limit=1'];
    for (const query of queries) {
      const { nextCursor } = (await admin.read(`/v0.1/servers?${query}`)).metadata;
      if (nextCursor) queries.push(`limit=1&cursor=${nextCursor}`);
    }
    const all = (mayJoin) => Promise.all(queries.map((query) => pageFor(admin, query, mayJoin)));
    expect(await all(true)).toEqual(await all(false));
  },
);
