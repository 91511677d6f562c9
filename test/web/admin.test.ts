import { expect, test } from 'vitest';
import { X, x } from '../support/api.js';
import { expectAccessible, inBrowser, openPage, settled } from '../support/browser.js';
import { registryForSuite } from '../support/registry.js';

inBrowser("an admin's pages", () => {
  const registry = registryForSuite();
  const open = (path, options?) => openPage(`${registry.url}/#/${path}`, { key: registry.adminKey, ...options });

  test('a key that is made there works until it is deleted there', async () => {
    const { page, field, button, shows } = await open('admin/keys');
    await field('Name').fill('pipeline');
    await field('Namespaces').fill('com.example, org.example');
    await field('Publisher').check();
    await button('Create the key').click();
    const holder = registry.as(await page.locator('pre').textContent());
    expect(await holder.read(`${X}/whoami`)).toMatchObject({
      name: 'pipeline',
      roles: expect.arrayContaining(['publisher']),
      namespaces: ['com.example', 'org.example'],
    });
    await expectAccessible(page);
    await button('Delete pipeline').click();
    await shows('No keys yet');
    expect((await holder.get(`${X}/whoami`)).status).toBe(401);
  });

  test('the overview leads with what is held and what was not found, and the audit trail tells who held it', async () => {
    const { admin } = registry;
    await admin.publish('com.example/desks');
    await admin.publish('com.example/rooms');
    await admin.ok('put', `${x('com.example/rooms')}/hold`, { status: 'suspended', reason: 'Leaks bookings' });
    await admin.search('order lunch');
    const { page, link, field, shows, texts } = await open('admin');
    await page.getByRole('row', { name: /com.example\/rooms .* Suspended Leaks bookings/ }).waitFor();
    await page.getByRole('row', { name: /^order lunch 1 1/ }).waitFor();
    await expectAccessible(page);

    await link('Audit').click();
    await shows('com.example/desks');
    await field('Server').fill('com.example/rooms');
    await page.keyboard.press('Enter');
    await expect.poll(async () => (await texts('[data-label=Server]')).join()).toMatch(/^(?!.*desks).*rooms/);
    await page
      .getByRole('row', { name: /On hold, suspended/ })
      .getByText('Show')
      .click();
    await expect.poll(() => texts('.after')).toContain('Leaks bookings');
    await field('Server').fill('DESK@1.0.0');
    await field('Who').fill('Adm');
    await page.keyboard.press('Enter');
    await expect
      .poll(async () => [...new Set(await texts('[data-label=Server]'))])
      .toEqual(['com.example/desks 1.0.0']);
  });

  test('on a phone the menu leads to each page, and no page scrolls sideways', async () => {
    const { page, link, button } = await open('', { width: 390 });
    for (const name of ['Start', 'New server', 'Review', 'Overview', 'Keys', 'Audit', 'Catalogue']) {
      await button('Menu').click();
      await link(name).click();
      await page.locator('[aria-current]', { hasText: name }).waitFor({ state: 'attached' });
      await settled(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(390);
    }
    const { x, width } = await link('API').boundingBox();
    expect(x + width).toBeLessThanOrEqual(page.viewportSize().width);
  });

  test('the API reference lists the routes and calls them', async () => {
    const { page, button } = await openPage(`${registry.url}/docs/`);
    await page
      .getByRole('button', { name: /v0\.1.*ping/ })
      .first()
      .click();
    await button('Try it out').click();
    await button('Execute').click();
    expect(await page.locator('.live-responses-table tbody').textContent()).toMatch(/^200.*pong/s);
  });

  test.each(['/', '/docs'])('%s may run only its own scripts, and cannot be framed', async (path) => {
    const policy = (await fetch(registry.url + path)).headers.get('content-security-policy').split(';');
    expect(policy).toEqual(
      expect.arrayContaining([
        "default-src 'none'",
        "script-src 'self'",
        "connect-src 'self'",
        "frame-ancestors 'none'",
      ]),
    );
  });
});
