import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { serve } from '../support/http-servers.js';
import { registryForTest } from '../support/registry.js';
import { hasServices } from '../support/services.js';

test.skipIf(!hasServices)('Slack gets a backlog in order and a second apart, from two replicas', async () => {
  const taken = [];
  let refusals = 0;
  let lastAt = -Infinity;
  // A slow machine only widens the gaps, so it cannot cause a refusal.
  const slack = await serve(async (request, response) => {
    const { text } = await json(request);
    if (performance.now() - lastAt < 990) {
      refusals++;
      return response.writeHead(429, { 'retry-after': '1' }).end();
    }
    lastAt = performance.now();
    taken.push(/com\.example\/(\w+)/.exec(text)[1]);
    response.end('ok');
  });
  const config = { webhooks: [{ name: 'reviews', format: 'slack', url: { env: 'SLACK_URL' } }] };
  const env = { SLACK_URL: slack.origin };
  const first = await registryForTest({ config, env });
  const second = await registryForTest({ config, env: { ...env, DATABASE_URL: first.env.DATABASE_URL } });
  for (const name of ['a', 'b', 'c']) await first.admin.publish(`com.example/${name}`);
  await expect.poll(() => taken.length).toBeGreaterThan(1);
  await first.stop();
  await second.admin.publish('com.example/d');
  // A message that was on its way when its replica stopped is sent again.
  await expect.poll(() => [...new Set(taken)]).toEqual(['a', 'b', 'c', 'd']);
  expect(refusals).toBe(0);
});
