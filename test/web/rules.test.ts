import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { callTool, endpointOf } from '../hosted/support.js';
import { signingIn, slowServer } from '../login/support.js';
import { X } from '../support/api.js';
import { expectAccessible, inBrowser, openPage } from '../support/browser.js';

const NOTES = 'com.example/notes';
const LEDGER = 'org.example/ledger';
const RULE = `${X}/rules/ask-first`;

async function fitsAndIsAccessible({ page }) {
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

async function writeRule({ site, reviewer, call }) {
  const { link, field, button, shows, reach } = reviewer;
  await link('New rule').click();
  await field('Id').fill('ask-first');
  await field('Condition (when)').fill('args.to ==');
  await field('Effect').selectOption('confirm');
  await button('Create the rule').click();
  await shows('Condition: line 1');
  await field('Condition (when)').fill("has(args.to) && args.to != 'me'");
  await field('Mode').selectOption('enforce');
  await field('Server').fill(NOTES);
  await field('Tool').fill('echo');
  await field('Arguments').fill('[]');
  await button('Judge it').click();
  await shows('Arguments: This must be one object');
  await field('Arguments').fill('{"to": "them"}');
  await reach(button('Judge it'), 'Enter');
  await shows('It needs a confirmation. Decided by ask-first.');
  expect((await site.admin.read(`${X}/rules`)).rules).toEqual([]);
  await fitsAndIsAccessible(reviewer);
  await field('Mode').selectOption('report');
  await button('Create the rule').click();

  await link('ask-first').click();
  await field('Message').fill('It leaves <b>the team</b>');
  const { id, ...rule } = await site.admin.read(RULE);
  await site.admin.ok('put', RULE, { ...rule, tools: ['echo'] });
  await button('Save').click();
  await shows('Somebody has changed this rule');
  expect(await site.admin.read(RULE)).not.toHaveProperty('message');
  await button('Save').click();
  await shows('The rule ask-first is saved.');
  expect(await site.admin.read(RULE)).toEqual({ id, ...rule, tools: ['echo'], message: 'It leaves <b>the team</b>' });

  expect(await call(NOTES, { to: 'them' })).toBe('echo has run');
  await link('All rules').click();
  await shows('Would have required a confirmation of 1 call');
  await button('Enforce ask-first').click();
  await shows('The rule ask-first is enforced.');
  await fitsAndIsAccessible(reviewer);
}

async function confirmCall({ site, call, linkIn }) {
  const args = { to: 'them\u202e', body: `<img src=x>${'long'.repeat(600)} the end` };
  await expect.poll(() => call(NOTES, { to: 'others' })).toContain('#/confirmations/');
  const address = linkIn(await call(NOTES, args));
  const alice = await openPage(address, { origins: [site.provider.origin], refusals: [401, 404], width: 375 });
  const { page, link, button, shows, texts, reach } = alice;
  await button('Sign in with your company account').click();
  await link('alice').click();
  await shows('It leaves <b>the team</b>');
  expect(await texts('pre')).toEqual([JSON.stringify(args, null, 2).replace('\u202e', 'U+202E')]);
  await fitsAndIsAccessible(alice);
  await reach(button('Confirm'), 'Enter');
  await shows('the agent must repeat the call');
  expect(await call(NOTES, args)).toBe('echo has run');
  await page.reload();
  await shows('used this confirmation up');
  expect(await texts('main button')).toEqual([]);

  await alice.button('Menu').click();
  await link('Requests').click();
  await shows('Waits for the caller');
  await fitsAndIsAccessible(alice);
  await page.goto(`${site.url}/#/confirmations/gone`);
  await shows('has expired, or is for somebody else');
  return alice;
}

async function declineWithKey({ site, reviewer, linkIn }) {
  const { id, ...rule } = await site.admin.read(RULE);
  await site.admin.ok('put', RULE, { ...rule, by: ['security'] });
  const call = async () => (await callTool(endpointOf(site, NOTES), site.adminKey, 'echo', { to: 'them' })).text;
  await expect.poll(call).toContain('#/confirmations/');
  await reviewer.page.goto(linkIn(await call()));
  await reviewer.shows('Another person has to confirm this call');
  expect(await reviewer.texts('main button')).toEqual(['Decline']);
  await reviewer.button('Decline').click();
  await reviewer.shows('The call was not sent.');
  expect(await call()).toContain('declined');
}

async function grantAccess({ site, reviewer, call, linkIn }, alice) {
  await alice.page.goto(`${site.url}/#/servers/${encodeURIComponent(LEDGER)}`);
  await alice.link('Ask for access').click();
  expect(alice.page.url()).toBe(linkIn(await call(LEDGER)));
  await reviewer.link('Requests').click();
  await alice.field('Why you need it').fill('The <i>audit</i>\u200b');
  await alice.page.keyboard.press('Enter');
  await alice.shows('Your request waits');

  await reviewer.shows('The <i>audit</i>U+200B');
  await reviewer.field('Grant for').selectOption('8 hours');
  await reviewer.field('Your answer').fill('For today');
  await fitsAndIsAccessible(reviewer);
  await reviewer.button('Grant').click();
  await reviewer.shows(`The request of alice for ${LEDGER} is granted.`);
  const [{ until, requestedAt }] = (await site.admin.read(`${X}/access-requests`)).requests;
  expect(Math.round((Date.parse(until) - Date.parse(requestedAt)) / 3_600_000)).toBe(8);
  await expect.poll(() => call(LEDGER)).toBe('echo has run');
  await alice.page.reload();
  await alice.shows('You may call this server');
  await alice.shows('For today');
  await fitsAndIsAccessible(alice);
  await reviewer.button(`End the access of alice to ${LEDGER}`).click();
  await expect.poll(() => call(LEDGER)).toContain('#/access/');
}

async function readLogs({ site, reviewer }) {
  const { link, button, shows, page, texts } = reviewer;
  const judgement = { matches: [], found: ['secret'], uninspected: ['image'] };
  const reported = { id: randomUUID(), agoMs: 0, serverId: NOTES, method: 'tools/call', outcome: 'ok', ms: 1 };
  await site.admin.ok('post', `${X}/usage/calls`, { calls: [{ ...reported, judgement }] });
  await link('Usage').click();
  await page.getByText('Each call').click();
  await shows("The caller's own word");
  await shows('ask-first would have required a confirmation of it');
  await fitsAndIsAccessible(reviewer);
  await link('Rules').click();
  await button('Delete ask-first').click();
  await shows('No rules yet');
  await link('What they stopped or found').click();
  await shows('Found: a secret');
  await shows('Not looked into: image');
  expect(await texts('tbody td:nth-child(4)')).not.toContain(LEDGER);
  await fitsAndIsAccessible(reviewer);
  await link('Audit').click();
  await shows('Rule deleted: ask-first');
  expect(await texts('tbody td:nth-child(3)')).toEqual(
    expect.arrayContaining([
      'Rule created: ask-first',
      'Rule changed: ask-first',
      `Confirmed: echo of ${NOTES}, called by alice`,
      expect.stringContaining(`Asked to confirm: echo of ${NOTES}`),
      'Asked for access',
      'Access granted: alice',
      'Access ended: alice',
    ]),
  );
}

inBrowser('rules and requests', () => {
  // One test, as each step uses the registry and the tabs that the one before it leaves.
  test('a reviewer writes a rule, a person confirms a call and is granted a server, and the logs say so', async () => {
    const allow = [{ servers: [NOTES] }, { servers: [LEDGER], onRequest: true }];
    const site = await signingIn({ gateway: { allow } });
    for (const name of [NOTES, LEDGER]) await slowServer(site, name);
    const tokens = {};
    for (const name of [NOTES, LEDGER])
      tokens[name] = (await site.signIn('alice', `/gateway/servers/${name}/mcp`)).access_token;
    const scene = {
      site,
      reviewer: await openPage(`${site.url}/#/rules`, { key: site.adminKey, refusals: [401, 422] }),
      async call(name, args?) {
        const { text, raw } = await callTool(endpointOf(site, name), tokens[name], 'echo', args);
        return text ?? raw;
      },
      linkIn: (text) => /http:\S+#\/\w+\/[\w.%]*\w/.exec(text)[0],
    };
    await writeRule(scene);
    const alice = await confirmCall(scene);
    await declineWithKey(scene);
    await grantAccess(scene, alice);
    await readLogs(scene);
  });
});
