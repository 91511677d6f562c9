import { expect, test } from 'vitest';
import { server, X, x } from '../support/api.js';
import { inBrowser, openPage } from '../support/browser.js';
import { using } from '../support/packages.js';
import { registryForSuite } from '../support/registry.js';

inBrowser('a package', () => {
  const registry = registryForSuite();

  test('is approved with its report from a long queue, and a reader then connects it', async () => {
    const name = 'com.example/a-rota';
    const owner = await registry.key('publisher', { name: 'release-job', namespaces: ['com.example'] });
    const [pack] = using('npm', '@corp/rota', '1.0.0').packages;
    const environmentVariables = [{ name: 'ROTA_TOKEN', description: 'From the staff portal', isSecret: true }];
    await owner.publish(name, { packages: [{ ...pack, environmentVariables }] });
    await owner.ok('post', `${x(name)}/observations`, { observation: { tools: [{ name: 'swap_shift' }] } });
    const entries = Array.from({ length: 100 }, (_, index) => ({ server: server(`com.example/s${index}`) }));
    await owner.ok('post', `${X}/apply`, { set: 'others', entries });

    const reviewer = await openPage(`${registry.url}/#/review`, { key: (await registry.key('reviewer')).key });
    await reviewer.link(`${name} 1.0.0`).click();
    await reviewer.shows('Reported by release-job');
    await reviewer.shows('swap_shift');
    await reviewer.button('Approve').click();
    await reviewer.shows('is approved');

    const reader = await openPage(`${registry.url}/#/servers/${encodeURIComponent(name)}`, {
      key: (await registry.key('reader')).key,
    });
    await reader.shows('It asks for ROTA_TOKEN (optional): From the staff portal');
    await reader.button('Codex').click();
    await expect.poll(() => reader.texts('pre')).toEqual([expect.stringContaining('args = ["-y","@corp/rota@1.0.0"]')]);
  });
});
