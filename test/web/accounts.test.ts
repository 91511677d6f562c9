import { expect, test } from 'vitest';
import { scripted, tool } from '../gateway/odd-servers.js';
import { callTool, connectionOf, endpointOf, finish, hosting, publishedNotes } from '../hosted/support.js';
import { signingIn } from '../login/support.js';
import { remote, X, x } from '../support/api.js';
import { NOTE_TOOLS } from '../support/authorization-server.js';
import { expectAccessible, inBrowser, openPage } from '../support/browser.js';
import { balance } from '../support/gateway.js';
import { serve } from '../support/http-servers.js';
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
    await page.route(/sign-ins/, async (route) => {
      await shows('Your sign-in is being finished.');
      expect(await page.getByText('You have connected no account').count()).toBe(0);
      await route.continue();
    });
    await page.getByRole('button', { name: /^Sign in at/ }).click();
    await shows('com.example/notes is connected.');
    expect((await call()).text).toContain('writer');

    const admin = await openPage(`${registry.url}/#/usage`, { key: registry.adminKey });
    await admin.heading('2 calls by 1 caller').waitFor();
    await admin.page.getByRole('img', { name: /Calls by day/ }).waitFor();

    await button('Disconnect com.example/notes').click();
    await shows('You have connected no account');
    expect(await page.getByText('is connected').count()).toBe(0);
    expect((await user.read(`${X}/connections`)).connections).toEqual([]);
  });

  test('the Install button leads through the gateway, for a server, a collection and all', async () => {
    const registry = await registryForTest(hosting());
    await registry.admin.publish('com.example/pay', remote('https://pay.invalid/mcp'));
    await registry.admin.publish('org.other/team', remote('https://team.invalid/<team>/mcp'));
    await registry.admin.ok('put', `${X}/collections/hr`, { title: 'People', include: ['com.example/*'] });
    const { key } = await registry.key('reader');
    const { page, link, button, shows } = await openPage(`${registry.url}/#/servers/com.example%2Fpay`, { key });
    const installed = async () => {
      const links = await link('Install in VS Code').evaluateAll((all) => all.map(({ href }) => href));
      return links.map((href) => JSON.parse(decodeURIComponent(href.split('?')[1])).url);
    };
    await expect.poll(installed).toEqual([endpointOf(registry, 'com.example/pay')]);

    await page.goto(`${registry.url}/#/servers/org.other%2Fteam`);
    await shows('a managed allow list blocks it');
    expect(await installed()).toEqual([]);
    await button('Show it for an unmanaged editor').click();
    await expect.poll(installed).toEqual([expect.stringContaining('https://team.invalid/')]);

    await page.goto(`${registry.url}/#/collections`);
    await page.getByText('Connect an editor to all its servers').click();
    await expect.poll(installed).toEqual([`${registry.url}/gateway/collections/hr/mcp`]);
    await expectAccessible(page);
    await link('Start').first().click();
    await expect.poll(installed).toEqual([endpointOf(registry)]);
    await expectAccessible(page);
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
    await heading('Your key is saved').waitFor();
    await callTool(endpointOf(registry, name), key, balance.name);
    expect(JSON.stringify(live.requests.at(-1))).toContain('Bearer personal-key');
  });

  test('a person gives each input that an entry needs, and each reaches its place', async () => {
    const registry = await registryForTest(hosting());
    const name = 'com.example/rota';
    const calls = [];
    const { origin } = await serve(
      scripted({
        'tools/call': (_response, _message, { url, headers }) => calls.push({ url, ...headers }) && { content: [] },
      }),
    );
    const variables = {
      region: { default: 'eu', choices: ['eu', 'us'] },
      plan: { isRequired: true, choices: ['free', 'paid'] },
      tenant: { isRequired: true, description: 'Your <b>team</b>' },
    };
    const headers = [
      { name: 'X-Read-Only', value: 'true' },
      { name: 'X-App-Key', isSecret: true, isRequired: true },
      { name: 'X-Extra-Key', isSecret: true },
      { name: 'Authorization', value: 'Token {key}', variables: { key: { isSecret: true, isRequired: true } } },
    ];
    await registry.admin.publish(name, {
      remotes: [{ type: 'streamable-http', url: `${origin}/{region}/{plan}/{tenant}`, variables, headers }],
      declared: { tools: [tool('a')] },
    });
    const { key } = await registry.key('reader');
    const call = () => callTool(endpointOf(registry, name), key, 'a');
    const [link] = /http:[^\s"]+ticket=[\w.-]+[\w-]/.exec((await call()).raw);

    const { page, field, button, heading, shows, texts } = await openPage(link, { key, refusals: [400, 422] });
    const valuesOf = (...labels) => Promise.all(labels.map((label) => field(label).inputValue()));
    await shows('Your <b>team</b>');
    expect(await texts('main .field:has(:required) label')).toEqual(['plan', 'tenant', 'X-App-Key', 'Authorization']);
    await field('plan').selectOption('paid');
    await field('tenant').fill('..');
    await field('X-App-Key').fill('first-secret');
    await field('X-Extra-Key').fill('third-secret');
    await field('Authorization').fill('second-secret');
    await button('Save').click();
    await shows('Inputs, tenant:');
    await field('tenant').fill('red');
    await button('Save').click();
    await heading('Your values are saved').waitFor();
    expect(await valuesOf('plan', 'tenant', 'X-App-Key', 'Authorization')).toEqual(['paid', 'red', '', '']);
    await expectAccessible(page);
    await field('Remove the saved X-Extra-Key').check();
    await button('Save').click();
    await field('Remove the saved X-Extra-Key').waitFor({ state: 'detached' });
    await call();
    expect(calls[0]).not.toHaveProperty('x-extra-key');
    expect(calls).toMatchObject([
      { url: '/eu/paid/red', 'x-read-only': 'true', 'x-app-key': 'first-secret', authorization: 'Token second-secret' },
    ]);

    await button(`Disconnect ${name}`).click();
    await heading('Connect').waitFor();
    expect(await valuesOf('plan', 'tenant')).toEqual(['', '']);
  });

  test("an open server's page leads to the variables of its address", async () => {
    const registry = await registryForTest(hosting());
    const { origin } = await serve(scripted());
    await registry.admin.publish('com.example/maps', {
      remotes: [{ type: 'streamable-http', url: `${origin}/{region}`, variables: { region: { default: 'eu' } } }],
    });
    const user = await registry.key('reader');
    const { link, field, button, heading } = await openPage(`${registry.url}/#/servers/com.example%2Fmaps`, user);
    await link('Your values for this server').click();
    await field('region').fill('us');
    await button('Save').click();
    await heading('Your values are saved').waitFor();
    expect((await user.read(connectionOf('com.example/maps'))).values).toEqual({ region: 'us' });
  });

  test("an admin who disconnects a person's account is told what the issuer did", async () => {
    const site = await signingIn();
    const notes = await publishedNotes(site, 'com.example/notes');
    const alice = site.as((await site.signIn('alice')).access_token);
    await finish(alice, await notes.answerFor(alice, 'alice'));
    const person = `${site.url}/#/admin/people/${encodeURIComponent(site.provider.idOf('alice'))}`;
    const { button, shows } = await openPage(person, { key: site.adminKey });
    await button('Disconnect com.example/notes').click();
    await shows('its issuer revoked the tokens');
  });

  test('a key that the server refuses is said to be the trouble, and a suspended server is no dead end', async () => {
    const registry = await registryForTest(hosting());
    const [name, live] = ['com.example/keyed', await mcpServer({ tools: [balance] })];
    const declared = { tools: [balance], authorisation: { supportedModes: ['api_key'] } };
    await registry.admin.publish(name, { ...remote(live.url), declared });
    await registry.admin.ok('post', `${x(name)}/validate`);
    live.setBearerToken('right-key');
    const user = await registry.key('reader');
    await user.ok('put', connectionOf(name), { apiKey: 'wrong-key' });
    const call = () => callTool(endpointOf(registry, name), user.key, balance.name);
    const { raw } = await call();
    expect(raw).toContain('Your saved login did not work');

    const [link] = /http:[^\s"]+ticket=[\w.-]+[\w-]/.exec(raw);
    const { page, field, button, heading, shows } = await openPage(link, { key: user.key, refusals: [404] });
    await heading('Connect again').waitFor();
    await shows('your saved login did not work at the server');
    await field('Your API key for this server').fill('right-key');
    await button('Save the key').click();
    await heading('Your key is saved').waitFor();
    expect((await call()).text).toContain(balance.name);

    await registry.admin.ok('put', `${x(name)}/hold`, { status: 'suspended' });
    await shows('The gateway does not serve this server to you');
    await page.getByRole('link', { name: 'your accounts' }).click();
    await button(`Disconnect ${name}`).waitFor();
  });

  test('the log of calls is filtered by a clicked caller, and then by a typed one', async () => {
    const registry = await registryForTest(hosting());
    const [name, live] = ['com.example/bank', await mcpServer({ tools: [balance] })];
    await registry.admin.publish(name, { ...remote(live.url), declared: { tools: [balance] } });
    await registry.admin.ok('post', `${x(name)}/validate`);
    for (const caller of ['first-agent', 'second-agent'])
      await callTool(endpointOf(registry, name), (await registry.key('reader', { name: caller })).key, balance.name);

    const { page, field, texts } = await openPage(`${registry.url}/#/admin/audit?log=calls`, {
      key: registry.adminKey,
    });
    await page.getByRole('link', { name: /first-agent/ }).click();
    await expect.poll(() => texts('[data-label=Who]')).toEqual([expect.stringContaining('first-agent')]);
    expect(await texts('[data-label="Tool or resource"]')).toEqual([balance.name]);
    await field('Who').fill('second-agent');
    await page.keyboard.press('Enter');
    await expect.poll(() => texts('[data-label=Who]')).toEqual([expect.stringContaining('second-agent')]);
  });
});
