import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { keyOf } from '../../src/launch/keys.js';
import { remote, X } from '../support/api.js';
import { expectAccessible, inBrowser, openPage, settled } from '../support/browser.js';
import { runCli } from '../support/cli.js';
import { registryForSuite, registryForTest } from '../support/registry.js';
import { hasSharedData, sharedPath } from '../support/shared-data.js';

const LEAVE_URL = 'https://leave.corp.example/mcp';
const CARDS = '.card h2';

test("the console's script is under 100 kB gzipped", () => {
  expect(gzipSync(readFileSync(new URL('../../dist/web/console.js', import.meta.url))).length).toBeLessThan(100_000);
});

inBrowser('the catalogue', () => {
  const registry = registryForSuite({ without: ['validator'] });
  let key = null;
  beforeAll(async () => {
    const entry = (title, summary, category, residency) => ({
      title,
      declared: { summary, capabilityCategories: [category], dataHandling: { residency } },
    });
    const { admin } = registry;
    await admin.publish('com.example/leave', {
      ...entry('Leave', 'Holiday hours', 'hr', ['EU']),
      ...remote(LEAVE_URL),
    });
    await admin.publish('com.example/invoices', entry('Invoices', 'Supplier invoices', 'finance', ['EU', 'US']));
    await admin.publish('com.example/logins', entry('Logins', 'Who may log in', 'identity', ['US']));
    ({ key } = await registry.key('reader'));
    await registry.indexed();
  });

  test('tools are found by whoever may inspect them, with their definitions as text', async () => {
    const tools = [{ name: 'count_days', description: 'Counts <b>holiday</b> hours', inputSchema: { type: 'object' } }];
    const on = await registryForTest({ without: ['validator'] });
    await on.admin.publish('com.example/leave', { declared: { tools } });
    await on.indexed();
    for (const [role, found] of [
      ['reader', []],
      ['inspector', ['count_days']],
    ]) {
      const { page, field, texts } = await openPage(`${on.url}/#/`, { key: (await on.key(role)).key });
      await field('What to find').selectOption('Tools');
      await field('What do you want to do?').fill('holiday');
      await page.getByText(found.length > 0 ? 'This one helped' : 'No tool fits').waitFor();
      await expect.poll(() => texts(CARDS)).toEqual(found);
      if (found.length === 0) continue;
      await page.getByText('Its definition').click();
      expect(await page.locator('.card').innerText()).toMatch(/Counts <b>holiday<\/b> hours.*"inputSchema"/s);
    }
  });

  test('a goal typed on the keyboard leads to the way to connect each editor', async () => {
    const { page, field, link, button, texts } = await openPage(`${registry.url}/#/`, { key });
    await field('What do you want to do?').pressSequentially('holid');
    await expect.poll(() => texts(CARDS)).toEqual(['Leave']);
    await expectAccessible(page);
    for (const key of ['Tab', 'Tab', 'Enter', 'Enter']) await page.keyboard.press(key);

    const [entryKey, config] = [keyOf('com.example/leave'), { type: 'http', url: LEAVE_URL }];
    const vscode = new URL(await link('Install in VS Code').getAttribute('href'));
    expect(JSON.parse(decodeURIComponent(vscode.search.slice(1)))).toEqual({ name: entryKey, ...config });
    await expectAccessible(page);
    await button('Cursor').press('Enter');
    const cursor = new URL(await link('Install in Cursor').getAttribute('href'));
    expect(JSON.parse(atob(cursor.searchParams.get('config')))).toEqual(config);
    await button('Claude Code').press('Enter');
    await expect.poll(async () => JSON.parse(await texts('pre'))).toEqual({ mcpServers: { [entryKey]: config } });
    await button('server.json').press('Enter');
    await expect.poll(async () => JSON.parse(await texts('pre'))).toMatchObject({ name: 'com.example/leave' });

    await page.goBack();
    await expect.poll(() => texts(CARDS)).toEqual(['Leave']);
    expect(await field('What do you want to do?').inputValue()).toBe('holid');
  });

  test('filters are in order of their labels, narrow the list, and outlast a reload', async () => {
    const { page, button, texts } = await openPage(`${registry.url}/#/`, { key, width: 390 });
    await button('Filters').click();
    await expect.poll(() => texts(CARDS)).toHaveLength(3);
    const categories = await texts('.facets fieldset:first-child label');
    expect([categories.length, categories]).toEqual([3, categories.toSorted()]);

    await page.getByLabel(/^EU/).check();
    await expect.poll(() => texts(CARDS)).toEqual(['Leave']);
    await page.getByLabel(/^US/).check();
    await expect.poll(() => texts(CARDS)).toHaveLength(3);
    await page.getByLabel(/^EU/).uncheck();
    await page.reload();
    await expect.poll(() => texts(CARDS)).toEqual(['Logins']);
  });

  test('a goal that finds nothing is recorded once, and only when it is entered', async () => {
    const { field, shows, page } = await openPage(`${registry.url}/#/?residency=EU&category=hr`, { key });
    // The filters keep out the server that fits this one.
    await field('What do you want to do?').fill('logins');
    await page.keyboard.press('Enter');
    await shows('No server fits in this part of the catalogue');
    await settled(page);
    await field('What do you want to do?').fill('water the');
    await settled(page);
    await field('What do you want to do?').fill('water the plants');
    await page.keyboard.press('Enter');
    await settled(page);
    await expect
      .poll(async () => (await registry.admin.read(`${X}/search/unmet`)).goals)
      .toMatchObject([{ query: 'water the plants', count: 1 }]);
  });

  test('a browser may keep the icon, but asks whether the script has changed', async () => {
    const cachingOf = async (file) => (await fetch(`${registry.url}/assets/${file}`)).headers.get('cache-control');
    expect([await cachingOf('icon.svg'), await cachingOf('console.js')]).toEqual([
      'max-age=86400',
      'private, no-cache',
    ]);
  });

  test('a server that is not there says so', async () => {
    const { texts } = await openPage(`${registry.url}/#/servers/com.example%2Fabsent`, { key, refusals: [404] });
    await expect.poll(() => texts('h1')).toEqual(['No such server']);
  });

  describe.skipIf(!hasSharedData)("with the public registry's snapshot", () => {
    test('shows 24 cards for one request, on each page and for a goal', async () => {
      const { url, adminKey, indexed } = await registryForTest({ without: ['validator'] });
      const env = { LOOKOUT_URL: url, LOOKOUT_KEY: adminKey };
      expect(await runCli(['import', sharedPath('data/registry-snapshot.jsonl')], { env })).toMatchObject({ code: 0 });
      await indexed();
      const { page, requests, link, field, texts } = await openPage(`${url}/#/`, { key: adminKey });
      const names = () => texts('.card code');
      await expect.poll(names).toHaveLength(24);
      expect(requests.length).toBeLessThanOrEqual(6);

      for (const step of [() => link('Next').click(), () => field('What do you want to do?').fill('search the web')]) {
        const before = await names();
        requests.length = 0;
        await step();
        await expect.poll(names).not.toEqual(before);
        await settled(page);
        const loads = requests.filter((request) => !request.includes('/activity'));
        expect([(await names()).length, loads]).toEqual([24, [`${url}${X}/search`]]);
      }
    });
  });
});
