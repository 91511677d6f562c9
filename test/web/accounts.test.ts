import { expect, test } from 'vitest';
import { callTool, endpointOf, hosting, publishedNotes } from '../hosted/support.js';
import { X } from '../support/api.js';
import { NOTE_TOOLS } from '../support/authorization-server.js';
import { expectAccessible, inBrowser, openPage } from '../support/browser.js';
import { registryForTest } from '../support/registry.js';

inBrowser("the hosted gateway's pages", () => {
  test("a person follows the gateway's link, connects an account, is counted in the usage, and disconnects", async () => {
    const registry = await registryForTest(hosting());
    const [notes, user] = [
      await publishedNotes(registry, 'com.example/notes'),
      await registry.key('reader', { name: 'writer' }),
    ];
    const call = () => callTool(endpointOf(registry, notes.name), user.key, NOTE_TOOLS[0].name);
    const [link] = /http:[^\s"]+ticket=[\w.-]+[\w-]/.exec((await call()).raw);

    const { page, button, shows } = await openPage(link, { key: user.key });
    await expectAccessible(page);
    // The issuer's own pages are gone through outside the browser, which is then sent where they send it.
    await page.route(/\/auth\?/, async (route) =>
      route.fulfill({ status: 303, headers: { location: await notes.signIn(route.request().url(), 'writer') } }),
    );
    await page.getByRole('button', { name: /^Sign in at/ }).click();
    await shows('com.example/notes is connected.');
    expect((await call()).text).toContain('writer');

    const admin = await openPage(`${registry.url}/#/usage`, { key: registry.adminKey });
    await admin.heading('2 calls by 1 caller').waitFor();
    await admin.page.getByRole('img', { name: /Calls by day/ }).waitFor();

    await button('Disconnect com.example/notes').click();
    await shows('You have connected no account');
    expect((await user.read(`${X}/connections`)).connections).toEqual([]);
  });
});
