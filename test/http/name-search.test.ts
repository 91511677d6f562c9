// `search=` in the official API.
import { expect, test } from 'vitest';
import { server, X } from '../support/api.js';
import { registryForTest } from '../support/registry.js';
import { hasServices, runSql } from '../support/services.js';

async function found(caller, search, more = 'limit=7') {
  const names = [];
  for (let query = `search=${encodeURIComponent(search)}`; query; ) {
    const { servers, metadata } = await caller.read(`/v0.1/servers?${query}&${more}`);
    names.push(...servers.map((entry) => entry.server.name));
    query = metadata.nextCursor && `cursor=${metadata.nextCursor}`;
  }
  return names;
}

const importing = ({ admin }, names) => admin.ok('post', `${X}/import`, { entries: names.map((name) => server(name)) });

test('it finds each name that contains the text, in order, also among many that the caller may not see', async () => {
  const defaultAccess = { 'com.hidden': { visibility: 'restricted', groups: ['few'] } };
  const registry = await registryForTest({ config: { defaultAccess }, without: ['index'] });
  const reader = await registry.key('reader');
  const numbered = (start, length) => Array.from({ length }, (_, index) => `${start}${index}`);
  const shown = [...numbered('org.Acme/Pay_', 80), 'a.b/pay-x', 'z.z/repay'];
  // The first search loads the names, and those that come later are added one by one.
  await importing(registry, shown.slice(0, 3));
  expect(await found(reader, 'pay')).toEqual(shown.slice(0, 3));
  await importing(registry, [...shown.slice(3), ...numbered('com.hidden/pay', 40)]);
  for (const text of ['pay', 'PAY_1', 'p', 'y_', 'e/p', 'org.acme/pay_79', '%', 'pay_7\n', 'İ', 'hidden'])
    expect(await found(reader, text), text).toEqual(
      shown.filter((name) => name.toLowerCase().includes(text.toLowerCase())).sort(),
    );
  expect(await found(registry.admin, 'hidden')).toHaveLength(40);
});

test.runIf(hasServices)(
  'it has what another replica has just stored, also where the log was cut meanwhile',
  async () => {
    const first = await registryForTest();
    const { DATABASE_URL } = first.env;
    const second = await registryForTest({ env: { DATABASE_URL } });
    const names = [];
    for (const index of [1, 2, 3, 4]) {
      names.push(`com.example/notes-${index}`);
      await first.admin.publish(names.at(-1));
      if (index === 3) {
        await first.key('reader');
        await runSql(DATABASE_URL, 'delete from events where seq < (select max(seq) from events)');
      }
      expect(await found(second.admin, 'notes', `once=${index}`)).toEqual(names);
    }
  },
);
