// Whole pieces of work, by two people at once, among the public registry's snapshot where ../shared has it.
import { beforeAll, expect, test } from 'vitest';
import { remote, X, x } from '../support/api.js';
import { expectAccessible, inBrowser, openPage } from '../support/browser.js';
import { runCli } from '../support/cli.js';
import { mcpServer } from '../support/probing.js';
import { registryForSuite } from '../support/registry.js';
import { hasSharedData, sharedPath } from '../support/shared-data.js';

const REASON = 'Reason, for the owner and the audit trail';

inBrowser('two people at once', () => {
  const registry = registryForSuite({ env: { LOOKOUT_PROBE_ALLOW: '127.0.0.1' }, without: ['validator'] });
  beforeAll(async () => {
    if (!hasSharedData) return;
    const env = { LOOKOUT_URL: registry.url, LOOKOUT_KEY: registry.adminKey };
    expect(await runCli(['import', sharedPath('data/registry-snapshot.jsonl')], { env })).toMatchObject({ code: 0 });
    await registry.indexed();
  });
  const open = (path, key, options?) => openPage(`${registry.url}/#/${path}`, { key: key.key ?? key, ...options });
  const reviewPath = (name) => `review/${encodeURIComponent(name)}/1.0.0`;
  const stored = (name, version = '1.0.0') => registry.admin.read(`${x(name, version)}/review`);

  test('a rejected version is found, mended and approved for one group, with a tool blocked', async () => {
    const name = 'com.example/payroll';
    const publisher = await registry.key('publisher', { namespaces: ['com.example'] });
    const [owner, reviewer] = [await open('entries', publisher), await open('review', await registry.key('reviewer'))];
    await reviewer.shows('Nothing waits for review');
    const live = await mcpServer({ tools: [{ name: 'read_slip' }, { name: 'pay' }] });
    await publisher.publish(name, { ...remote(live.url), declared: { summary: 'Pays' } });
    await publisher.ok('post', `${x(name)}/validate`);

    await reviewer.link(`${name} 1.0.0`).click();
    await reviewer.field(REASON).fill('Say whom it pays');
    await reviewer.button('Reject').click();
    await reviewer.shows(`${name} 1.0.0 is rejected.`);
    await expect.poll(() => reviewer.field(REASON).inputValue()).toBe('');

    await owner.page.reload();
    await owner.shows('Say whom it pays');
    await owner.link(name).click();
    await owner.link('Edit').click();
    await expect.poll(() => owner.field('Summary').inputValue()).toBe('Pays');
    await owner.field('Summary').fill('Pays staff');
    await owner.button('Send the edit').click();
    await owner.shows('waits for a reviewer');

    await reviewer.button('Show it as it is now').click();
    await reviewer.heading('Since the rejection of 1.0.0').waitFor();
    expect(await reviewer.texts('mark.added')).toEqual([' staff']);
    await reviewer.page.locator('.offer', { hasText: 'pay' }).locator('summary').click();
    await reviewer.button('Block this tool').click();
    await reviewer.shows('The tool pay is blocked.');
    await expectAccessible(reviewer.page);
    await reviewer.field('Visibility').selectOption('Restricted');
    await reviewer.field('Groups').fill('finance');
    await reviewer.button('Approve').click();
    await reviewer.shows('is approved. It is seen by only members of finance.');
    const { offers, ...review } = await stored(name);
    expect(review).toMatchObject({ trust: 'approved', access: { visibility: 'restricted', groups: ['finance'] } });
    expect(review.reason).toBeUndefined();
    expect(offers.map(({ name, status }) => `${name} ${status}`)).toEqual(['pay blocked', 'read_slip approved']);

    await owner.link('See it').click();
    await owner.link('New version').click();
    await owner.button('Publish').click();
    await owner.shows(`${name} 1.0.1 is published`);
    expect((await stored(name, '1.0.1')).synopsis).toEqual({ summary: 'Pays staff' });
    await registry.admin.trust(name, '1.0.1', 'rejected');
  });

  test('a rejected edit is never called a rejected version, and its publisher mends that very text', async () => {
    const name = 'com.example/rosters';
    const publisher = await registry.key('publisher', { namespaces: ['com.example'] });
    await publisher.publish(name, { declared: { summary: 'Plans' } });
    await registry.admin.trust(name, '1.0.0', 'approved');
    const owner = await open(`publish/edit/${encodeURIComponent(name)}/1.0.0`, publisher);
    await owner.field('Summary').fill('Plans shfits');
    await owner.button('Send the edit').click();
    await owner.shows('your edit waits');

    const slow = await open(reviewPath(name), await registry.key('reviewer'), { refusals: [409] });
    await slow.button('Reject').waitFor();
    const quick = await registry.key('reviewer', { name: 'quick' });
    await quick.ok('put', `${x(name, '1.0.0')}/trust`, { status: 'rejected', reason: 'A typo' });
    await slow.button('Approve').click();
    await slow.shows('quick rejected an edit of version 1.0.0');
    await slow.shows('Edit rejected by quick');
    await slow.button('Show it as it is now').click();
    await slow.heading('The rejected edit').waitFor();
    expect(await slow.page.getByRole('alert').count()).toBe(0);
    const admin = await open(`admin/audit?name=${encodeURIComponent(name)}`, registry.adminKey);
    await expect
      .poll(() => admin.texts('[data-label="What"]'))
      .toEqual(['Edit rejected', 'Edited', 'Approved', 'Published']);

    await owner.link('See it').click();
    await owner.link('Edit').click();
    await expect.poll(() => owner.field('Summary').inputValue()).toBe('Plans shfits');
    await owner.field('Summary').fill('Plans shifts');
    await owner.button('Send the edit').click();
    await slow.button('Show it as it is now').click();
    await slow.heading('Since the rejection of an edit of 1.0.0').waitFor();
    await slow.button('Approve').click();
    await slow.shows('is approved');
    expect(await stored(name)).toMatchObject({ kind: 'settled', synopsis: { summary: 'Plans shifts' } });

    await registry.admin.publish(name, { version: '1.0.1' });
    await owner.link('See it').click();
    await owner.link('New version').click();
    await expect.poll(() => owner.field('server.json').inputValue()).toContain('"version": "1.0.2"');
  });

  test("an approval cannot undo another reviewer's restriction, and keeps the choices made", async () => {
    const name = 'org.example/minutes';
    await (await registry.key('publisher', { namespaces: ['org.example'] })).publish(name);
    const slow = await open(reviewPath(name), await registry.key('reviewer'), { refusals: [409] });
    const quick = await open(reviewPath(name), await registry.key('reviewer', { name: 'security' }));
    await slow.field('Visibility').selectOption('Public');
    await slow.field('Approved for production').check();
    await quick.field('Visibility').selectOption('Restricted');
    await quick.field('Groups').fill('board');
    await quick.button('Save access').click();

    await slow.shows('made it visible to only members of board');
    await slow.button('Approve').click();
    await slow.shows('security changed the access');
    expect(await stored(name)).toMatchObject({ trust: 'pending', access: { groups: ['board'] } });
    await slow.button('Show it as it is now').click();
    await slow.shows('so your choice is set aside');
    await slow.button('Approve').click();
    await slow.shows('is approved. It is seen by only members of board.');
    expect(await stored(name)).toMatchObject({ productionApproved: true, access: { groups: ['board'] } });

    quick.page.removeAllListeners('dialog');
    quick.page.on('dialog', (dialog) => dialog.dismiss());
    await quick.button('Suspend all versions').dblclick();
    expect((await stored(name)).hold).toBeUndefined();
  });

  test('a form that a colleague has overtaken is refused, and loses nothing', async () => {
    const name = 'org.example/rota';
    const publisher = await registry.key('publisher', { namespaces: ['org.example'] });
    await publisher.publish(name, { declared: { summary: 'Shifts' } });
    const editPath = `publish/edit/${encodeURIComponent(name)}/1.0.0`;
    const [slow, quick] = [await open(editPath, registry.adminKey), await open(editPath, publisher)];
    await slow.field('Summary').fill('Day shifts');
    await quick.field('Summary').fill('Night shifts');
    await quick.button('Send the edit').click();
    await quick.shows('waits for a reviewer');
    await slow.button('Send the edit').click();
    await slow.shows('Somebody has edited this version');
    expect(await slow.field('Summary').inputValue()).toBe('Day shifts');
    expect((await stored(name)).synopsis).toEqual({ summary: 'Night shifts' });
    await registry.admin.trust(name, '1.0.0', 'rejected');

    const collection = `${X}/collections/shifts`;
    await registry.admin.ok('put', collection, { title: 'Shifts', include: ['org.example/*'] });
    await slow.link('Collections').click();
    await slow.page.getByText('Change it').click();
    await slow.page.locator('details').getByLabel('Title').fill('Rota');
    await registry.admin.ok('put', collection, { title: 'Shifts', include: ['org.example/*'], exclude: [name] });
    await slow.button('Save').click();
    await slow.shows('Somebody has changed this collection');
    await slow.button('Save').click();
    await slow.shows('is saved');
    expect(await registry.admin.ok('delete', collection)).toMatchObject({ title: 'Rota', exclude: [name] });
  });

  test("by keyboard alone a reviewer limits a tool and approves, and cannot leave the tool's groups unsaved", async () => {
    const name = 'org.example/ledger';
    const publisher = await registry.key('publisher', { namespaces: ['org.example'] });
    await publisher.publish(name, { declared: { tools: [{ name: 'close_books' }] } });
    const { page, reach, link, field, button, shows } = await open('', await registry.key('reviewer'));
    await reach(link('Review'), 'Enter');
    await reach(link(`${name} 1.0.0`), 'Enter');
    await reach(page.locator('.offer summary'), 'Enter');
    await reach(field('Only for the groups'), 'c', 'f', 'o');
    await reach(button('Approve'), 'Enter');
    await shows('The groups of close_books are not saved');
    expect((await stored(name)).trust).toBe('pending');
    await reach(button('Approve this tool'), 'Space');
    await shows('for cfo only');
    await reach(button('Approve'), 'Enter');
    await shows('is approved. It is seen by');
    expect(await stored(name)).toMatchObject({ trust: 'approved', offers: [{ groups: ['cfo'] }] });
  });

  test('a long queue is counted, filtered, walked and decided in bulk, and keeps its place', async () => {
    const publisher = await registry.key('publisher', { namespaces: ['net.example'] });
    for (let number = 100; number < 170; number++) await publisher.publish(`net.example/s${number}`);
    const { page, link, button, field, shows, heading } = await open('review', await registry.key('reviewer'));
    await shows('70 waiting');
    await button('Show more').click();
    await link('net.example/s160 1.0.0').click();
    await button('Approve').click();
    await button('Next in the queue').click();
    await heading('net.example/s161 1.0.0').waitFor();
    await button('Reject').click();
    await link('Back to the queue').click();
    await link('net.example/s162 1.0.0').waitFor();
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(1000);

    await field('Server').fill('s11');
    await button('Filter').click();
    await shows('10 matching');
    await button('Choose the 10 routine ones shown').click();
    await publisher.ok('put', '/v0.1/servers/net.example%2Fs113/versions/1.0.0', {
      name: 'net.example/s113',
      description: 'Something else',
      version: '1.0.0',
    });
    await expectAccessible(page);
    page.removeAllListeners('console');
    await button('Approve 10 items').click();
    await shows('9 of 10 approved.');
    await shows('Not approved: net.example/s113');
    expect((await registry.admin.read(`${X}/reviews`)).total).toBe(59);
    expect((await stored('net.example/s113')).trust).toBe('pending');
  });

  test('a leaked key is traced to what it read and to the key that it made', async () => {
    const leaked = await registry.key('admin', { name: 'admin' });
    await leaked.ok('post', `${X}/keys`, { name: 'back-door', roles: ['reader'] });
    await leaked.search('minutes of the board');
    const { page, shows, texts } = await open('admin/keys', registry.adminKey);
    await page
      .getByRole('link', { name: /^admin \(key_/ })
      .first()
      .click();
    await shows('Keys that outlive it');
    await shows('minutes of the board');
    await shows('Key created');
    expect(await texts('[data-label="Last used"]')).toEqual(['just now', 'Never']);
    await page.getByRole('link', { name: 'admin', exact: true }).click();
    await shows('This is the admin key from the settings.');
    await shows('Key created');
    expect(await page.getByText('minutes of the board').count()).toBe(0);
  });

  test('the overview owns up to one failing remote of two, and to those that nobody probes', async () => {
    const [up, down] = [await mcpServer(), await mcpServer()];
    const remotes = [up.url, down.url, 'https://unprobed.example.com/mcp'].map((url) => ({
      type: 'streamable-http',
      url,
    }));
    await registry.admin.publish('com.example/twin', { remotes });
    await down.close();
    const { page, shows, link } = await open('admin', registry.adminKey);
    await shows('not probed. LOOKOUT_PROBE_ALLOW');
    for (let round = 0; round < 3; round++) await registry.admin.ok('post', `${x('com.example/twin')}/validate`);
    await shows('1 failing remote');
    await page.locator('.figures > *', { hasText: 'Failing remotes' }).getByRole('link', { name: '1' }).click();
    await shows(down.url);
    await page.goto(`${registry.url}/#/entries?show=unchecked&name=twin`);
    await shows('https://unprobed.example.com/mcp has not been checked');
    await page.goto(`${registry.url}/#/servers/com.example%2Ftwin`);
    await shows('1 of its 3 remotes is failing');
    await page.getByRole('row', { name: `${down.url} Unreachable` }).waitFor();
    await page.goto(`${registry.url}/#/servers/com.example%2Ftwin/9.9.9`);
    await link('See the other versions').waitFor();
    await link('Overview').click();
    await registry.admin.trust('com.example/twin', '1.0.0', 'revoked');
    await shows('No server in use is known to fail');
  });

  test('after Sign out, neither Back nor the next person finds the sign-in or the draft', async () => {
    const [first, second] = [await registry.key('admin'), await registry.key('publisher')];
    const { page, link, button, field, signIn } = await open('publish', first);
    await field('server.json').fill('{"name": "com.example/secret-plan"');
    await link('API').click();
    await page.getByRole('link', { name: 'Lookout' }).first().click();
    await button('Sign out').click();
    for (const _ of ['the API page', 'the draft']) {
      await page.goBack({ waitUntil: 'commit' });
      // A page that Back revives reloads itself, which would cancel the next Back.
      await page.waitForFunction(
        () => performance.getEntriesByType('navigation')[0]?.type !== 'navigate' && document.readyState === 'complete',
      );
    }
    await signIn(second.key);
    expect(await field('server.json').inputValue()).toBe('');
  });

  test('a collection is made, gives its URL and an allow list, and search takes a word of thanks', async () => {
    await registry.admin.publish('io.example/postgres', {
      description: 'Runs SQL',
      ...remote('https://sql.example.com/mcp'),
    });
    const { page, field, button, link, shows } = await open('collections', await registry.key('reviewer'));
    await field('Id').fill('data');
    await field('Title').fill('Data team');
    await field('Include, such as com.example/*').fill('io.example/*');
    await button('Create the collection').click();
    await shows('is saved');
    await shows((await registry.admin.read(`${X}/collections/data`)).url);
    await field('Allow list for').first().selectOption('Cursor');
    await shows('sql.example.com');
    await expectAccessible(page);
    await link('Its servers').click();
    await field('What do you want to do?').fill('gres');
    await button('This one helped').click();
    await shows('Thank you');
    expect((await registry.admin.read(`${X}/search/learned`)).servers).toEqual([
      { serverId: 'io.example/postgres', goals: 1 },
    ]);
  });
});
