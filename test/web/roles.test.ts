// One server from an empty registry to its retirement. Each role does its part by keyboard alone, while the others watch.
import { expect, onTestFinished, test } from 'vitest';
import { signingIn } from '../login/support.js';
import { remote, server, X, x } from '../support/api.js';
import { expectAccessible, inBrowser, openPage } from '../support/browser.js';
import { balance, booking } from '../support/gateway.js';
import { startMcpServer } from '../support/mcp-servers.js';

const NAME = 'com.example/leave';
const salaries = { ...balance, name: 'list_salaries' };

inBrowser('each role', () => {
  test('lands where its work is, sees only its own pages, and does a whole job', async () => {
    const site = await signingIn();
    const live = await startMcpServer({ tools: [balance, booking, salaries] });
    onTestFinished(live.close);
    const stored = (name = NAME) => site.admin.read(`${x(name, '1.0.0')}/review`);
    const groupsOf = (tab) => tab.texts('.menu p');
    async function type(tab, label, text) {
      await tab.reach(tab.field(label));
      await tab.page.keyboard.insertText(text);
    }
    const press = (tab, label) => tab.reach(tab.button(label), 'Enter');
    const follow = (tab, label) => tab.reach(tab.link(label).first(), 'Enter');
    const unfold = (tab, text) => tab.reach(tab.page.locator('summary', { hasText: text }), 'Enter');

    const operator = await openPage(site.url, { key: site.adminKey });
    await operator.heading('Overview').waitFor();
    expect(await groupsOf(operator)).toEqual(['Use', 'Publish', 'Govern', 'Run']);
    await follow(operator, 'Give out keys');
    await type(operator, 'Name', 'hr-team');
    await type(operator, 'Namespaces', 'com.example');
    await operator.reach(operator.field('Publisher'), 'Space');
    await press(operator, 'Create the key');

    const publisher = await openPage(site.url, { key: await operator.page.locator('pre').textContent() });
    const reviewer = await openPage(site.url, { key: (await site.key('reviewer')).key });
    await Promise.all([publisher.heading('Your servers').waitFor(), reviewer.shows('Nothing waits for review')]);
    expect([await groupsOf(publisher), await groupsOf(reviewer)]).toEqual([
      ['Use', 'Publish'],
      ['Use', 'Govern'],
    ]);
    await follow(publisher, 'Publish a server');
    await type(publisher, 'server.json', JSON.stringify(server(NAME, { title: 'Leave', ...remote(live.url) })));
    await publisher.shows('0 errors');
    await press(publisher, 'Publish');
    await publisher.shows('waits for a reviewer');
    await site.admin.ok('post', `${x(NAME)}/validate`);

    await follow(reviewer, `${NAME} 1.0.0`);
    await unfold(reviewer, 'list_salaries');
    await press(reviewer, 'Block this tool');
    await reviewer.shows('The tool list_salaries is blocked.');
    await press(reviewer, 'Approve');
    await reviewer.shows('is approved. It is seen by');

    const developer = await openPage(site.url, { origins: [site.provider.origin], refusals: [404, 409] });
    await press(developer, 'Sign in with your company account');
    await follow(developer, 'alice');
    await developer.shows(`${site.url}/gateway/mcp`);
    expect(await groupsOf(developer)).toEqual(['Use']);
    await expectAccessible(developer.page);
    await follow(developer, 'Leave');
    await expect.poll(() => developer.texts('.rows code')).toEqual(['book_leave', 'get_balance']);
    expect(await developer.texts('.rows summary')).toEqual(['Try get_balance']);
    await unfold(developer, 'Try get_balance');
    await type(developer, 'year (optional)', 'last');
    await press(developer, 'Call it');
    await developer.shows('The value of year must be written like 3.');
    await type(developer, 'year (optional)', '2026');
    await press(developer, 'Call it');
    await developer.shows('Its result');
    await expectAccessible(developer.page);
    const calls = () => live.requests.filter(({ method }) => method === 'tools/call');
    expect(calls()).toHaveLength(1);
    expect(await developer.page.locator('.rows pre').textContent()).toContain('"year":2026');
    expect((await site.admin.read(`${X}/usage/calls`)).calls).toMatchObject([
      { caller: { name: 'alice' }, tool: 'get_balance', outcome: 'ok' },
    ]);

    await site.admin.ok('put', `${X}/rules/closed`, { servers: [NAME], when: 'args.year < 2030', effect: 'deny' });
    await press(developer, 'Call it');
    await developer.shows('The rule closed refuses this call');
    expect(calls()).toHaveLength(1);
    await press(reviewer, 'Unblock this tool');
    await developer.shows('Try list_salaries');

    await type(reviewer, 'New name', 'com.example.people/leave');
    await press(reviewer, 'Move');
    await reviewer.shows('has moved to com.example.people/leave');
    expect(await stored('com.example.people/leave')).toMatchObject({ trust: 'approved', status: 'active' });
    await developer.shows('This version is deprecated. Use com.example.people/leave instead.');

    await follow(publisher, 'Your servers');
    await follow(publisher, NAME);
    await press(publisher, 'Delete all versions');
    await publisher.shows(`Every version of ${NAME} is deleted.`);
    expect((await stored()).status).toBe('deleted');
    await press(publisher, 'Make this version active');
    await publisher.shows(`${NAME} 1.0.0 is active.`);
    await type(publisher, 'Message for those who use it', 'Ends in May');
    await press(publisher, 'Deprecate this version');
    await developer.shows('This version is deprecated. Ends in May');
  });
});
