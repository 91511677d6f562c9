import { expect, test } from 'vitest';
import { callTool, endpointOf, hosting, publishedNotes } from '../hosted/support.js';
import { remote, X, x } from '../support/api.js';
import { NOTE_TOOLS } from '../support/authorization-server.js';
import { expectAccessible, inBrowser, openPage } from '../support/browser.js';
import { balance } from '../support/gateway.js';
import { mcpServer } from '../support/probing.js';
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

  test('a rule approves a server that takes a personal key, and a reader saves one', async () => {
    const rules = [{ name: 'sandbox', servers: ['com.example/*'], allow: ['new-server'] }];
    const registry = await registryForTest(hosting({ config: { review: { rules } } }));
    const [name, live] = ['com.example/keyed', await mcpServer({ tools: [balance] })];
    const owner = await registry.key('publisher', { namespaces: ['com.example'] });
    const declared = { tools: [balance], authorisation: { supportedModes: ['api_key'] } };
    await owner.publish(name, { ...remote(live.url), declared });
    await owner.ok('post', `${x(name)}/validate`);
    const review = await openPage(`${registry.url}/#/review/${encodeURIComponent(name)}/1.0.0`, { key: owner.key });
    await review.shows('the rule sandbox');

    const { key } = await registry.key('reader');
    const { field, button, heading } = await openPage(`${registry.url}/#/connections/${encodeURIComponent(name)}`, {
      key,
    });
    await field('Your API key for this server').fill(' personal-key ');
    await button('Save the key').click();
    await heading('Connected').waitFor();
    await callTool(endpointOf(registry, name), key, balance.name);
    expect(JSON.stringify(live.requests.at(-1))).toContain('Bearer personal-key');
  });
});
