import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { at, official, X, x } from '../support/api.js';
import { serve } from '../support/http-servers.js';
import { using } from '../support/packages.js';
import { registryWithWorkspace } from './workspace.js';

test('readers are told the contact, and the successor for as long as a name is deprecated', async () => {
  const { admin, output, run } = await registryWithWorkspace();
  for (const name of ['com.example/old', 'com.example/new']) await admin.publish(name);
  await output('contact com.example/old desk@corp.example');
  expect((await run('deprecate com.example/old --successor com.example/typo')).code).toBe(1);
  await output('deprecate com.example/old --successor com.example/new');
  expect(await output('info com.example/old')).toMatch(/Contact +desk@corp.example\nSuccessor +com.example\/new/);
  expect(official(await admin.read(at('com.example/old', 'latest'))).statusMessage).toBe(
    'Use com.example/new instead.',
  );
  await admin.ok('patch', `${at('com.example/old')}/status`, { status: 'active' });
  expect(await output('info com.example/old')).not.toContain('Successor');
});

test('a moved name keeps its approvals, blocks and access, and belongs to the other team', async () => {
  const { admin, key, output, run } = await registryWithWorkspace();
  const [from, to] = ['com.example.hr/leave', 'com.example.it/leave'];
  await admin.publish(from, using('npm', 'leave', '1.0.0'));
  await admin.ok('post', `${x(from)}/observations`, { observation: { tools: [{ name: 'read' }, { name: 'wipe' }] } });
  await admin.trust(from, '1.0.0', 'approved', { productionApproved: true, block: { tools: ['wipe'] } });
  await admin.ok('put', `${x(from)}/access`, { visibility: 'restricted', groups: ['staff'] });
  await output(`move ${from} ${to}`);
  const team = await key('publisher', { namespaces: ['com.example.it'] });
  expect(await team.read(`${x(to, 'latest')}/review`)).toMatchObject({
    ...{ kind: 'settled', productionApproved: true, access: { groups: ['staff'] }, server: { name: to } },
    offers: [
      { name: 'read', status: 'approved' },
      { name: 'wipe', status: 'blocked' },
    ],
  });
  expect((await admin.read(x(from))).successor).toBe(to);
  expect((await run(`move ${from} ${to.toUpperCase()}`)).stderr).toContain('is taken');
  await admin.ok('put', `${x(from)}/hold`, { status: 'suspended' });
  expect((await run(`move ${from} com.example/escape`)).stderr).toContain('is on hold');
});

test("a rotated key keeps its identity, and its former secret and that one's tokens end with the overlap", async () => {
  const { key, as, anonymous, output } = await registryWithWorkspace();
  const first = await key('reader');
  const idOf = async (secret) => (await as(secret).get(`${X}/whoami`)).body.id;
  const second = (await output(`keys rotate ${first.id}`)).trim();
  expect([await idOf(first.key), await idOf(second)]).toEqual([first.id, first.id]);
  const { registry_token: token } = await anonymous.ok('post', '/v0.1/auth/github-at', { github_token: second });
  const third = (await output(`keys rotate ${first.id} --overlap 0`)).trim();
  expect(await Promise.all([first.key, second, token, third].map(idOf))).toEqual([
    undefined,
    undefined,
    undefined,
    first.id,
  ]);
});

test('packages are blocked, listed and let through again', async () => {
  const { admin, output } = await registryWithWorkspace();
  await admin.publish('com.example/pad', using('npm', 'pad', '1.0.0'));
  expect(await output('packages block npm pad <2 --reason Hijacked')).toContain('used by 1 name');
  expect(await output('info com.example/pad')).toContain('blocked: npm pad <2');
  await output(`packages lift ${/block_\w+/.exec(await output('packages list'))[0]}`);
  expect(await admin.listed()).toEqual(['com.example/pad@1.0.0']);
});

test("Slack gets a link to the review, and a publisher's text stays text", async () => {
  const messages = [];
  const slack = await serve(async (request, response) => {
    messages.push((await json(request)).text);
    response.end('ok');
  });
  const webhooks = [{ name: 'reviews', format: 'slack', url: { env: 'SLACK_URL' } }];
  const { url, key } = await registryWithWorkspace({ config: { webhooks }, env: { SLACK_URL: slack.origin } });
  const owner = await key('publisher', { namespaces: ['com.example'] });
  await owner.publish('com.example/a');
  await owner.ok('put', `${x('com.example/a')}/hold`, {
    status: 'suspended',
    reason: '`<!channel>\n<https://bait.invalid|Approve> & co',
  });
  await expect
    .poll(() => messages)
    .toEqual([
      `*Published for review* \`com.example/a 1.0.0\`, by \`publisher\`\n<${url}/#/review/com.example%2Fa/1.0.0|Open the review>`,
      expect.stringContaining('` &lt;!channel&gt; &lt;https://bait.invalid|Approve&gt; &amp; co`'),
    ]);
});
