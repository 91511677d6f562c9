// The console keeps what was typed and where one was, shows only what is so, and speaks a person's words.
import { beforeAll, expect, test } from 'vitest';
import { hosting } from '../hosted/support.js';
import { remote, server, X, x } from '../support/api.js';
import { inBrowser, openPage, settled } from '../support/browser.js';
import { using } from '../support/packages.js';
import { registryForSuite } from '../support/registry.js';

const REASON = 'Reason, for the owner and the audit trail';

inBrowser('the console', () => {
  const registry = registryForSuite(hosting());
  const open = (path, { key = registry.adminKey, ...options } = {}) =>
    openPage(`${registry.url}/#/${path}`, { key, ...options });
  const stored = (name) => registry.admin.read(`${x(name, '1.0.0')}/review`);
  /** Holds the page's requests to such addresses, until the returned function is called. */
  async function hold(page, pattern) {
    let release = null;
    const promise = new Promise((resolve) => (release = resolve));
    await page.route(pattern, (route) => promise.then(() => route.continue()));
    return release;
  }
  beforeAll(async () => {
    const entries = Array.from({ length: 30 }, (_, index) => [
      server(`org.many/s${100 + index}`, using('npm', 'left-pad', '1.0.0')),
      server('org.many/long', { version: `1.0.${index}` }),
    ]);
    await registry.admin.ok('post', `${X}/import`, { entries: entries.flat() });
  });

  test('keeps a limit in a folded row and a reason past Save access, and marks what is sent again', async () => {
    const name = 'com.example/books';
    const publisher = await registry.key('publisher', { namespaces: ['com.example'] });
    await publisher.publish(name, { declared: { tools: [{ name: 'close_books' }] } });
    const { page, field, button, link, shows } = await open(`review/${encodeURIComponent(name)}/1.0.0`);
    await page.locator('.offer summary').click();
    await field('Only for the groups').fill('cfo');
    await page.locator('.offer summary').click();
    await button('Approve').click();
    await shows('The groups of close_books are not saved');
    await field(REASON).fill('Say whose books');
    await button('Save access').click();
    await shows(`The access of ${name} is saved`);
    await button('Reject').click();
    await shows('is rejected');
    expect(await stored(name)).toMatchObject({ trust: 'rejected', reason: 'Say whose books' });

    await publisher.publish(name, { version: '1.0.1' });
    await link('Review').click();
    await shows('Sent again after a rejection');
    expect(await field(`Choose ${name} 1.0.1`).count()).toBe(0);
  });

  test('keeps what was typed through an outage, Back and a reload, and for its writer alone', async () => {
    const name = 'com.example/ledger';
    const publisher = await registry.key('publisher', { namespaces: ['com.example'] });
    await publisher.publish(name, { declared: { tools: [{ name: 'post_entry' }] } });
    const reviewer = await registry.key('reviewer');
    const { page, field, button, link, shows, signIn } = await open(`review/${encodeURIComponent(name)}/1.0.0`, {
      key: reviewer.key,
      refusals: [401, 500],
    });
    await page.locator('.offer summary').click();
    await field('Only for the groups').fill('cfo');
    await page.locator('.offer summary').click();
    await field(REASON).fill('Say whose ledger');
    await field('Approved for production').check();
    await page.route(/ledger/, (route) => route.fulfill({ status: 500, json: { detail: 'Down' } }));
    await button('Reject').click();
    await shows('This may be out of date');
    expect(await field(REASON).inputValue()).toBe('Say whose ledger');
    await page.unroute(/ledger/);

    await link('Review').click();
    await link(`${name} 1.0.0`).click();
    expect([await field(REASON).inputValue(), await page.getByText('Groups not saved').count()]).toEqual(['', 0]);
    await page.goBack();
    await page.goBack();
    await page.reload();
    await button('Approve').click();
    await shows('The groups of post_entry are not saved');
    expect(await field(REASON).inputValue()).toBe('Say whose ledger');
    expect([await field('Approved for production').isChecked(), (await stored(name)).trust]).toEqual([true, 'pending']);

    await registry.admin.ok('delete', `${X}/keys/${reviewer.id}`);
    await page.reload();
    await signIn(registry.adminKey);
    expect(await field(REASON).inputValue()).toBe('');
  });

  test("keeps a rule's edits until they are undone, and hints at a tool that it nearly names", async () => {
    await registry.admin.publish('com.example/wages', { declared: { tools: [{ name: 'get_wage' }] } });
    await registry.admin.ok('put', `${X}/rules/wages`, {
      servers: ['com.example/wages'],
      effect: 'deny',
      tools: ['get_wage'],
    });
    await registry.indexed();
    const { page, field, button, link, shows } = await open('rules/edit/wages');
    await field('Only these tools').fill('Get_wage');
    await shows('Get_wage matches no approved tool that you may see. Is it meant for get_wage?');
    await link('The calls that it matched').click();
    await shows('Nothing matches these filters');
    await page.goBack();
    expect(await field('Only these tools').inputValue()).toBe('Get_wage');
    await button('Undo them').click();
    await expect.poll(() => field('Only these tools').inputValue()).toBe('get_wage');
    await field('Only callers in these groups').fill('contractors, "Sales, EMEA"\ncn=staff,dc=corp');
    await button('Save').click();
    await shows('The rule wages is saved');
    expect((await registry.admin.read(`${X}/rules/wages`)).groups).toEqual([
      'contractors',
      'Sales, EMEA',
      'cn=staff,dc=corp',
    ]);
    await field('Server').fill('com.example/wages');
    await field('Tool').fill('get_wage');
    await field('Arguments').fill('{"a" 1}');
    await button('Judge it').click();
    await shows('Arguments: This is not JSON: colon expected, at character 6');
  });

  test('corrects a deprecation without losing its successor, and lets a typed filter replace a clicked one', async () => {
    const [name, successor] = ['com.example/old', 'com.example/new'];
    for (const one of [name, successor]) await registry.admin.publish(one);
    await registry.admin.ok('put', `${x(name)}/deprecation`, { successor, statusMessage: 'Ends in Mya.' });
    const { page, field, button, shows, texts } = await open(`review/${encodeURIComponent(name)}/1.0.0`, {
      refusals: [422],
    });
    const message = field('Message for those who use it');
    expect(await message.inputValue()).toBe('Ends in Mya.');
    await message.fill('a'.repeat(480));
    await button('Deprecate all versions').click();
    await shows('Message: must be 9 characters shorter');
    await message.fill('Ends in May.');
    await registry.admin.ok('put', `${x(name)}/deprecation`, { successor, statusMessage: 'Ends soon.' });
    await page.reload();
    await button('Deprecate all versions').click();
    await shows('Somebody has changed this');
    await page.reload();
    await shows('As a colleague left it');
    await button('Deprecate all versions').click();
    await shows('are deprecated');
    expect(await stored(name)).toMatchObject({ successor, statusMessage: `Ends in May. Use ${successor} instead.` });

    await page.goto(`${registry.url}/#/admin/audit?serverId=${name}`);
    await field('Server').fill('example/new');
    await button('Filter').click();
    await expect.poll(async () => [...new Set(await texts('[data-label="Server"]'))]).toEqual([`${successor} 1.0.0`]);
  });

  test("keeps a new version's draft past a colleague's, and the choice of a queue past an outage", async () => {
    const publisher = await registry.key('publisher', { namespaces: ['net.example'] });
    await registry.admin.publish('net.example/a');
    const { page, field, button, link, shows } = await open('publish/next/net.example%2Fa/1.0.0', { refusals: [500] });
    await field('Summary').fill('Mine');
    await registry.admin.publish('net.example/a', { version: '1.0.1' });
    await page.reload();
    await shows('A colleague has changed the server');
    expect(await field('Summary').inputValue()).toBe('Mine');

    for (const short of ['b', 'c', 'd']) await publisher.publish(`net.example/${short}`);
    await link('Review').click();
    for (const short of ['b', 'c', 'd']) await field(`Choose net.example/${short} 1.0.0`).check();
    await page.route(/%2Fc\/.*trust/, (route) =>
      route.fulfill({ status: 500, json: { code: 'internal', detail: 'Down' } }),
    );
    await button('Approve 3 items').click();
    await shows('Not approved: 2 items, still chosen');
    await page.unroute(/%2Fc\/.*trust/);
    await button('Approve 2 items').click();
    await shows('2 of 2 approved');
    expect((await stored('net.example/d')).trust).toBe('approved');
  });

  test("puts a collection's edits on top of a colleague's, and says when a pattern or a list is not what it seems", async () => {
    const path = `${X}/collections/team`;
    await registry.admin.ok('put', path, { title: 'Team', include: ['org.many/*'] });
    const { page, field, button, shows, texts } = await open('collections', { refusals: [422] });
    await page.getByText('Change it').click();
    await registry.admin.ok('put', path, { title: 'Team', include: ['org.many/*'], exclude: ['org.many/s100'] });
    await expect.poll(() => field('Exclude').first().inputValue()).toBe('org.many/s100');
    const include = field('Include, such as com.example/*').first();
    await include.fill('org.many/*, payroll');
    await button('Save').click();
    await shows("Include, item 2: must be a server's name");
    await include.fill('org.many/*, org.Many/s101');
    await button('Save').click();
    await shows('is saved');
    await shows('org.Many/s101 matches no server. Is it meant for org.many/s101?');
    expect(await registry.admin.read(path)).toMatchObject({ exclude: ['org.many/s100'] });

    await field('Allow list for').first().selectOption('Cursor');
    await shows('"entries"');
    const release = await hold(page, /allowlists\/kiro/);
    await field('Allow list for').first().selectOption('Kiro');
    await shows(`${registry.url}${X}/allowlists/kiro?collection=team`);
    expect((await texts('pre')).join()).not.toContain('"entries"');
    release();
  });

  test('takes a corrected reason for a package block, and lists all that it covers', async () => {
    const block = { registryType: 'npm', identifier: 'left-pad', reason: 'A typo' };
    const { id } = (await registry.admin.ok('post', `${X}/package-blocks`, block)).block;
    const { page, field, button, link, shows } = await open('review/blocks');
    await field('Package').fill('left-pad');
    await field('Why').fill('Malware');
    await button('Block').click();
    await shows('That covers 30 servers');
    expect((await stored('org.many/s129')).block.reason).toBe('Malware');
    await page.locator('summary').click();
    await button('and 25 more').click();
    await link('org.many/s129').click();
    await page.goBack();
    await link('org.many/s129').waitFor();
    await page.locator('summary').click();
    await link('Rules').click();
    await link('New rule').waitFor();
    await registry.admin.ok('delete', `${X}/package-blocks/${id}`);
  });

  test('comes back to the place that was left, and leads back from a page past the end', async () => {
    const { page, link, button, shows, heading } = await open('servers/org.many%2Flong');
    const top = () => page.evaluate(() => Math.round(scrollY));
    async function leaveBy(control, arrived) {
      await control.scrollIntoViewIfNeeded();
      const left = await top();
      expect(left).toBeGreaterThan(100);
      await control.click();
      await arrived();
      await expect.poll(top).toBe(0);
      await page.goBack();
      await expect.poll(top).toBe(left);
      await page.reload();
      await control.waitFor();
      await expect.poll(top).toBe(left);
    }
    await button('Show all 30').click();
    await leaveBy(link('1.0.1'), () => shows('This is version 1.0.1'));
    await link('Catalogue').click();
    await heading('Catalogue').waitFor();
    await leaveBy(link('Next'), () => shows('Page 2 of 2'));
    await page.goto(`${registry.url}/#/?page=9`);
    await link('Go to the last one, page 2').click();
    await shows('Page 2 of 2');
  });

  test("takes a deleted key's idle catalogue off the screen", async () => {
    const { id, key } = await registry.key('reader');
    const { page, shows, requests } = await open('', { key, refusals: [401] });
    await page.locator('.card').first().waitFor();
    await expect.poll(() => requests.join()).toContain('/changes');
    await registry.admin.ok('delete', `${X}/keys/${id}`);
    await shows('no longer accepts your sign-in');
    expect(await page.locator('.card').count()).toBe(0);
  });

  test('fills a synopsis under a null, and knows a publish whose answer was lost', async () => {
    const { page, field, button, shows } = await open('publish');
    await field('server.json').fill(JSON.stringify({ ...server('com.example/lost'), _meta: null }));
    await field('Summary').fill('Was sent once');
    await page.route(/v0.1\/publish/, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    page.removeAllListeners('console');
    await button('Publish').click();
    await shows('Cannot reach the registry');
    await button('Publish').click();
    await shows('com.example/lost 1.0.0 is published');
    expect((await stored('com.example/lost')).synopsis).toEqual({ summary: 'Was sent once' });
  });

  test('says what "Not called" leaves out, and that a header wants its scheme', async () => {
    const headers = [{ name: 'Authorization', isRequired: true, isSecret: true }];
    await registry.admin.publish('org.closed/pay', {
      remotes: [{ ...remote('https://pay.invalid/mcp').remotes[0], headers }],
    });
    const { page, shows } = await open('usage');
    await shows('This leaves out 1 server that nobody can call');
    await page.goto(`${registry.url}/#/servers/org.closed%2Fpay`);
    await shows("It is Authorization: the header's whole value, with its scheme");
  });

  test('with text twice as large on a phone, no word of a control is broken or lies over another', async () => {
    const { page, button } = await open('start', { width: 390 });
    await page.evaluate(() => Object.assign(document.documentElement.style, { fontSize: '200%' }));
    await button('Menu').click();
    await settled(page);
    const faults = await page.locator('.menu a, .segments button, .account > *').evaluateAll((controls) =>
      controls.flatMap((control) => {
        const range = document.createRange();
        range.selectNodeContents(control);
        const isBroken = /^\S+$/.test(control.textContent) && range.getClientRects().length > 1;
        return isBroken || (control.tagName !== 'BDI' && control.scrollWidth > control.clientWidth)
          ? control.textContent
          : [];
      }),
    );
    expect([faults, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([[], 390]);
  });
});
