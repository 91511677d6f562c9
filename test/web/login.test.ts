import { expect, test } from 'vitest';
import { signingIn } from '../login/support.js';
import { X } from '../support/api.js';
import { expectAccessible, inBrowser, openPage } from '../support/browser.js';
import { serve } from '../support/http-servers.js';

async function signedIn(site, user, page, origins = []) {
  const tab = await openPage(`${site.url}/#${page}`, {
    origins: [site.provider.origin, ...origins],
    refusals: [401, 503],
  });
  await tab.button('Sign in with your company account').click();
  await tab.link(user).click();
  await tab.button('Sign out').waitFor();
  return tab;
}

inBrowser("Lookout's own sign-in", () => {
  test('a person allows an editor, makes a key and ends both, and an admin blocks them', async () => {
    const site = await signingIn();
    const { origin } = await serve((_, response) => response.end('Back in the editor'));
    const alice = await signedIn(site, 'alice', '/me', [origin]);
    await alice.heading('Your clients and keys').waitFor();

    const editor = await site.client({ redirect_uris: [`${origin}/callback`] });
    await alice.page.goto(editor.pageFor());
    await alice.shows('asks to act as alice');
    await alice.page.evaluate(() => Object.assign(document.documentElement.dataset, { theme: 'of the system' }));
    await expectAccessible(alice.page);
    await alice.reach(alice.button('Allow'), 'Enter');
    await alice.shows('Back in the editor');
    const { refresh_token } = await editor.redeem(new URL(alice.page.url()).searchParams.get('code'));
    await alice.page.goto(editor.pageFor({ resource: `${site.url}/mcp` }));
    await alice.shows('Back in the editor');

    await alice.page.goto(`${site.url}/#/me`);
    await alice.field('Name').fill('nightly');
    await alice.field('Only these servers').fill('com.example/*');
    await alice.button('Create the key').click();
    const key = await alice.page.locator('pre').textContent();
    expect(await site.as(key).read(`${X}/whoami`)).toMatchObject({ name: 'alice', servers: ['com.example/*'] });
    // Her token ends, and the console gets another without her.
    await site.admin.ok('post', `${X}/signing-keys`, { revoke: true });
    await alice.button('End An editor').click();
    await alice.shows('No editor or agent has been allowed');
    expect((await editor.refresh(refresh_token)).error).toBe('invalid_grant');
    await expectAccessible(alice.page);

    const carol = await signedIn(site, 'carol', '/admin/people');
    await carol.field('Name or email').fill('ALICE@');
    await expect.poll(() => carol.texts('tbody a')).toEqual(['alice']);
    await carol.link('alice').click();
    await carol.shows('calls com.example/*');
    await carol.field('Reason').fill('Left the company');
    await carol.button('Block this person').click();
    await carol.shows('Ended 0 clients, 1 key and 0 accounts.');
    expect((await site.as(key).get(`${X}/whoami`)).status).toBe(401);
    await alice.shows('no longer accepts your sign-in');
  });

  test('signing out ends the tokens of the tab, and a provider that is down gives a plain message', async () => {
    const site = await signingIn();
    const tab = await signedIn(site, 'bob', '/collections');
    const { token } = await tab.page.evaluate(() =>
      fetch('oauth/console', { method: 'POST', referrerPolicy: 'same-origin' }).then((answer) => answer.json()),
    );
    await site.age(20);
    site.provider.state.fault = 'down';
    await tab.page.reload();
    await tab.shows('provider could not be asked');
    site.provider.state.fault = undefined;
    await tab.page.reload();
    await tab.button('Sign out').click();
    await tab.heading('Sign in').waitFor();
    await tab.page.reload();
    await tab.heading('Sign in').waitFor();
    expect((await site.as(token).get(`${X}/whoami`)).status).toBe(401);
  });
});
