import { expect, test } from 'vitest';
import { server, x } from '../support/api.js';
import { inBrowser, openPage } from '../support/browser.js';
import { registryForSuite } from '../support/registry.js';

inBrowser('publishing under a version number that is taken', () => {
  const registry = registryForSuite({ without: ['validator'] });
  const stored = (name, version) => registry.admin.read(`${x(name, version)}/review`);

  async function publishOver(name, trust) {
    const publisher = await registry.key('publisher', { namespaces: ['com.example'] });
    await publisher.publish(name);
    await registry.admin.trust(name, '1.0.0', 'approved');
    if (trust === 'revoked') await registry.admin.trust(name, '1.0.0', trust);
    const tab = await openPage(`${registry.url}/#/publish`, { key: publisher.key, refusals: [400] });
    await tab.field('server.json').fill(JSON.stringify(server(name, { description: 'Another text' })));
    await tab.button('Publish').click();
    return tab;
  }

  test('the text can go as an edit of an approved version', async () => {
    const { button, shows } = await publishOver('com.example/rooms', 'approved');
    await button('Send it as an edit of 1.0.0').click();
    await shows('your edit waits');
    expect(await stored('com.example/rooms', '1.0.0')).toMatchObject({
      kind: 'revision',
      server: { description: 'Another text' },
    });
  });

  test('a revoked version offers no edit, and the text goes under a new number', async () => {
    const { button, field, shows } = await publishOver('com.example/halls', 'revoked');
    await shows('Version 1.0.0 cannot be edited. Give your text a new version number.');
    expect(await button('Send it as an edit of 1.0.0').count()).toBe(0);
    const editor = field('server.json');
    await editor.fill((await editor.inputValue()).replace('1.0.0', '1.0.1'));
    await button('Publish').click();
    await shows('is published, and waits');
    expect((await stored('com.example/halls', '1.0.1')).server.description).toBe('Another text');
  });
});
