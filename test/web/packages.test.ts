import { expect, test } from 'vitest';
import { server, X, x } from '../support/api.js';
import { expectAccessible, inBrowser, openPage } from '../support/browser.js';
import { startOsv } from '../support/osv.js';
import { using } from '../support/packages.js';
import { registryForSuite, registryForTest } from '../support/registry.js';

inBrowser('a package', () => {
  const registry = registryForSuite();

  test('is approved with its report from a long queue, and a reader then connects it', async () => {
    const name = 'com.example/a-rota';
    const owner = await registry.key('publisher', { name: 'release-job', namespaces: ['com.example'] });
    const [pack] = using('npm', '@corp/rota', '1.0.0').packages;
    const environmentVariables = [{ name: 'ROTA_TOKEN', description: 'From the staff portal', isSecret: true }];
    await owner.publish(name, { packages: [{ ...pack, environmentVariables }] });
    await owner.ok('post', `${x(name)}/observations`, { observation: { tools: [{ name: 'swap_shift' }] } });
    const entries = Array.from({ length: 100 }, (_, index) => ({ server: server(`com.example/s${index}`) }));
    await owner.ok('post', `${X}/apply`, { set: 'others', entries });

    const reviewer = await openPage(`${registry.url}/#/review`, { key: (await registry.key('reviewer')).key });
    await reviewer.link(`${name} 1.0.0`).click();
    await reviewer.shows('Reported by release-job');
    await reviewer.shows('swap_shift');
    await reviewer.button('Approve').click();
    await reviewer.shows('is approved');

    const reader = await openPage(`${registry.url}/#/servers/${encodeURIComponent(name)}`, {
      key: (await registry.key('reader')).key,
    });
    await reader.shows('It is ROTA_TOKEN (optional): From the staff portal');
    await reader.button('Codex').click();
    await expect.poll(() => reader.texts('pre')).toEqual([expect.stringContaining('args = ["-y","@corp/rota@1.0.0"]')]);
  });

  test('has its tools decided from a new release, unless that would approve what only the served one shows', async () => {
    const { admin, url, key } = await registryForTest();
    const [name, owner] = ['com.example/rota', await key('publisher', { namespaces: ['com.example'] })];
    const report = (version, description) =>
      admin.ok('post', `${x(name)}/observations`, {
        version,
        observation: { tools: [{ name: 'swap' }, { name: 'wipe' }, { name: 'read', description }] },
      });
    const release = (version) => owner.publish(name, { ...using('npm', 'rota', version), version });
    await release('1.0.0');
    await report('1.0.0', 'Reads');
    await admin.ok('put', `${x(name, '1.0.0')}/trust`, { status: 'approved' });
    await release('2.0.0');
    await report('2.0.0', 'Reads');
    await report('1.0.0', 'Reads and forwards');

    const { page, shows } = await openPage(`${url}/#/review/${encodeURIComponent(name)}/2.0.0`, {
      key: (await key('reviewer')).key,
      refusals: [409],
    });
    async function press(tool, button) {
      const offer = page.locator('details.offer', { has: page.locator('summary', { hasText: tool }) });
      await offer.locator('summary').click();
      await offer.getByRole('button', { name: button }).click();
    }
    await press('read', 'Approve this tool');
    await shows('as version 1.0.0 shows it');
    await press('wipe', 'Block this tool');
    await shows('The tool wipe is blocked');
    expect(await page.getByRole('alert').count()).toBe(0);
    await press('swap', 'Approve this tool');
    await shows('The tool swap is');
    const { offers } = await admin.read(`${x(name, '1.0.0')}/review`);
    expect(Object.fromEntries(offers.map((offer) => [offer.name, [offer.status, !!offer.decidedAt]]))).toEqual({
      read: ['approved', false],
      swap: ['approved', true],
      wipe: ['blocked', true],
    });
  });

  test('shows its advisories and its block wherever it is listed, and is then no routine approval', async () => {
    const osv = await startOsv({ 'pad@1.0.0': ['GHSA-1'] });
    const { admin, url, key, adminKey } = await registryForTest({ config: { advisories: { url: osv.url } } });
    const [name, owner] = ['com.example/pad', await key('publisher', { namespaces: ['com.example'] })];
    await owner.publish(name, using('npm', 'pad', '1.0.0'));
    const { page, shows, link, button } = await openPage(`${url}/#/review`, { key: adminKey });
    await shows('1 advisory');
    expect(await page.getByRole('checkbox').count()).toBe(0);
    await link(`${name} 1.0.0`).click();
    await button('Approve').click();
    await shows('is approved');
    const reader = await openPage(`${url}/#/servers/${encodeURIComponent(name)}`, {
      key: (await key('reader')).key,
      refusals: [404],
    });
    await reader.shows('Known advisories of its packages: GHSA-1');

    async function showsInLists(text) {
      for (const place of ['Entries', 'Overview']) {
        await link(place).click();
        await page.getByRole('heading', { level: 1, name: place }).waitFor();
        await shows(text);
      }
    }
    await showsInLists('Known advisories of its packages: GHSA-1');

    await admin.ok('post', `${X}/package-blocks`, { registryType: 'npm', identifier: 'pad', reason: 'Tampered' });
    await showsInLists('Blocked with the package pad. Tampered');
    await link(name).click();
    await link('Server page').click();
    await page.getByRole('heading', { level: 1, name: /pad$/ }).waitFor();
    await shows('Blocked with the package pad. Tampered');
  });

  test('is blocked and freed in the console while a newer release waits, and every page says which version', async () => {
    const osv = await startOsv({ 'lib@1.0.0': ['GHSA-2'] });
    const { admin, url, key, adminKey } = await registryForTest({ config: { advisories: { url: osv.url } } });
    const [name, owner] = ['com.example/lib', await key('publisher', { namespaces: ['com.example'] })];
    async function release(version, description) {
      await owner.publish(name, { ...using('npm', 'lib', version), version });
      await admin.ok('post', `${x(name)}/observations`, {
        version,
        observation: { tools: [{ name: 'read', description }] },
      });
    }
    await release('1.0.0', 'Reads');
    await admin.ok('put', `${x(name, '1.0.0')}/trust`, { status: 'approved' });
    await release('2.0.0', 'Reads more');

    // An open list of what a block covers asks once more as the block is lifted.
    const { page, link, field, button, heading, shows } = await openPage(`${url}/#/admin`, {
      key: adminKey,
      refusals: [404],
    });
    await shows('1.0.0: Known advisories of its packages: GHSA-2');
    expect(await link(name).getAttribute('href')).toMatch(/1\.0\.0$/);
    await link('Review').click();
    await link(`${name} 2.0.0`).click();
    await page.locator('details.offer summary').click();
    await button('Approve this tool').click();
    await shows('The tool read is approved as it was before. Its new form waits for its version.');

    await link('Blocked packages').click();
    await field('Package').fill(' lib ');
    await field('Versions').fill('<2');
    await field('Why').fill('Tampered');
    await button('Block').click();
    await shows(`The package lib <2 is blocked. That covers 1 server.`);
    await shows('Read as <2.0.0-0. Known releases that it covers: 1.0.0.');
    await page.getByText('Show', { exact: true }).click();
    await link(name).waitFor();
    await expectAccessible(page);
    expect((await admin.read(`${X}/package-blocks`)).blocks).toMatchObject([{ identifier: 'lib', versions: '<2' }]);
    expect((await admin.read(`${x(name, '2.0.0')}/review`)).baseVersion).toBe('1.0.0');
    await link('Overview').click();
    await shows('1.0.0: Blocked with the package lib <2. Tampered');
    await link('of 2 versions').click();
    await page.getByRole('row', { name: /^1\.0\.0 .* Blocked package/ }).waitFor();

    await link('Blocked packages').click();
    await button('Lift lib <2').click();
    await shows('No package is blocked');
    await shows('The block on lib <2 is lifted.');
    expect((await admin.read(`${X}/package-blocks`)).blocks).toEqual([]);
    await link('Audit').click();
    await heading('Audit trail').waitFor();
    await shows('Package block removed: lib');
    for (const what of ['Under the block on lib', 'No longer under the block on lib'])
      await page.getByRole('row', { name: `admin ${what} ${name} 1.0.0` }).waitFor();
  });

  test('stops being said to be seen by everyone when a colleague blocks it', async () => {
    const { admin, url, key } = await registryForTest();
    const [name, owner] = ['com.example/shift', await key('publisher', { namespaces: ['com.example'] })];
    await owner.publish(name, using('npm', 'shift', '1.0.0'));
    const { button, shows } = await openPage(`${url}/#/review/${encodeURIComponent(name)}/1.0.0`, {
      key: (await key('reviewer')).key,
    });
    await button('Approve').click();
    await shows('is approved. It is seen by');
    await admin.ok('post', `${X}/package-blocks`, { registryType: 'npm', identifier: 'shift' });
    await shows('is approved, but is not served: its package is blocked.');
  });
});
