import { expect, test } from 'vitest';
import { X, x } from '../support/api.js';
import { expectAccessible, inBrowser, openPage } from '../support/browser.js';
import { PUBLIC_URL, startOidcServer } from '../support/oidc.js';
import { serveProcess } from '../support/process.js';
import { environmentFor, registryForTest } from '../support/registry.js';

const NAVIGATION = 'nav[aria-label=Main] a';

inBrowser('signing in', () => {
  test('by OIDC uses PKCE, says why a token is refused, and comes back to the same page', async () => {
    const oidc = await startOidcServer();
    const { url } = await registryForTest({
      config: {
        issuers: [{ issuer: oidc.url, audiences: PUBLIC_URL, rules: [{ roles: 'reviewer' }] }],
        console: { issuer: oidc.url, clientId: 'console' },
      },
    });
    const { page, button, heading, texts } = await openPage(`${url}/#/review`, {
      origins: [oidc.url],
      refusals: [401],
    });
    oidc.onNextToken(({ payload }) => Object.assign(payload, { aud: 'https://other.corp.example' }));
    await button('Sign in with your company account').click();
    expect(await page.getByRole('alert').textContent()).toContain('aud');
    await expectAccessible(page);

    let exchange = null;
    oidc.onNextToken(({ payload }, request) => {
      exchange = request.body;
      Object.assign(payload, { aud: PUBLIC_URL });
    });
    await button('Sign in with your company account').click();
    await heading('Review').waitFor();
    expect([page.url(), await texts(NAVIGATION)]).toEqual([
      `${url}/#/review`,
      ['Start', 'Catalogue', 'Collections', 'Your access', 'Review', 'Entries', 'Blocked packages', 'Rules', 'Audit'],
    ]);
    const asked = new URL(
      oidc.requests.findLast((path) => path.startsWith('/authorize')),
      oidc.url,
    ).searchParams;
    expect(Object.fromEntries(asked)).toMatchObject({
      client_id: 'console',
      redirect_uri: `${url}/`,
      code_challenge_method: 'S256',
      code_challenge: Buffer.from(await crypto.subtle.digest('SHA-256', Buffer.from(exchange.code_verifier))).toString(
        'base64url',
      ),
    });
  });

  test('of someone with no role says who is signed in and whom to ask', async () => {
    const oidc = await startOidcServer();
    const { url } = await registryForTest({
      config: {
        issuers: [{ issuer: oidc.url, audiences: PUBLIC_URL, rules: [{ when: { groups: 'staff' }, roles: 'reader' }] }],
        console: { issuer: oidc.url, clientId: 'console' },
      },
    });
    const { button, shows } = await openPage(url, { origins: [oidc.url], refusals: [403] });
    oidc.onNextToken(({ payload }) => Object.assign(payload, { aud: PUBLIC_URL, sub: 'newcomer' }));
    await button('Sign in with your company account').click();
    await shows('You are signed in as newcomer, and have no role here. Ask an admin');
    await button('Sign out').waitFor();
  });

  test('by key lasts through a reload, stays in the tab, and ends when the key is deleted', async () => {
    const registry = await registryForTest();
    const { id, key } = await registry.key('reader');
    const { page, field, button, shows, texts, signIn } = await openPage(`${registry.url}/#/admin/keys`, {
      refusals: [401],
    });
    await field('Paste a key').fill('not-a-key');
    await button('Sign in with the key').click();
    await page.getByRole('alert').waitFor();
    await signIn(key);
    await page.reload();
    await shows('This needs the role admin');
    expect(await texts(NAVIGATION)).toEqual(['Start', 'Catalogue', 'Collections']);
    expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });

    await registry.admin.ok('delete', `${X}/keys/${id}`);
    await shows('The registry no longer accepts your sign-in.');
    expect(await page.evaluate(() => ({ ...sessionStorage }))).toEqual({ 'lookout.kept for': JSON.stringify(id) });
  });

  test('is not needed for public entries where the anonymous view is on', async () => {
    const { url, admin, adminKey, indexed } = await registryForTest({ env: { LOOKOUT_ANONYMOUS: 'true' } });
    await admin.publish('com.example/handbook', { title: 'Handbook' });
    await admin.publish('com.example/payroll', { title: 'Payroll' });
    await admin.ok('put', `${x('com.example/handbook')}/access`, { visibility: 'public' });
    await indexed();
    const { page, link, button, shows, texts, signIn } = await openPage(url);
    await expect.poll(() => texts('.card h2')).toEqual(['Handbook']);
    await link('Handbook').click();
    await shows('Sign in to see its capabilities');
    await shows('It has no remote or package');
    expect(await page.getByText('Details restricted').count()).toBe(0);
    await expectAccessible(page);
    await button('Sign in').click();
    await signIn(adminKey);
    await link('Catalogue').click();
    await expect.poll(() => texts('.card h2')).toEqual(['Handbook', 'Payroll']);
  });

  test("by the demo's link leaves no key in the address", async () => {
    const { LOOKOUT_ADMIN_KEY: _, ...env } = await environmentFor();
    const demo = await serveProcess(env, ['--demo']);
    await expect.poll(() => demo.output.stderr).toMatch(/signed in: \S+\n/);
    const { page, link, field } = await openPage(/signed in: (\S+)/.exec(demo.output.stderr)[1]);
    await expect.poll(() => page.url()).toBe(`${demo.url}/#/admin`);
    await link('Catalogue').click();
    await field('What do you want to do?').fill('holiday hours');
    await link('Staff Operations').click();
    await page.getByRole('img', { name: 'Health over time: 100% up' }).waitFor();
  });
});
