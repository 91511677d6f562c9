import { expect, test } from 'vitest';
import { at, x } from '../support/api.js';
import { inBrowser, openPage, settled } from '../support/browser.js';
import { mcpServer } from '../support/probing.js';
import { registryForTest } from '../support/registry.js';

const NAME = 'com.example/hostile';

/** Makes a payload for each field, and remembers them, so that the test can look for every one. */
function payloads() {
  const made = [];
  const keep = (text) => {
    made.push(text);
    return text;
  };
  return {
    made,
    markup: (field) => keep(`"'><img/src/data-hostile/onerror=alert('${field}')>`),
    address: (field, scheme = 'https') => keep(`${scheme}://corp.example/'onfocus='javascript:alert(${field})`),
    script: (field) => keep(`javascript:alert('${field}')`),
  };
}

const toolOf = ({ markup, script }, whose) => ({
  name: markup(`${whose} tool`),
  title: markup(`${whose} title`),
  description: markup(`${whose} description`),
  inputSchema: {
    type: 'object',
    properties: { [markup(`${whose} input`)]: { description: script(`${whose} input`) } },
  },
  outputSchema: { type: 'object', description: markup(`${whose} output`) },
  annotations: { title: markup(`${whose} annotation`) },
  icons: [{ src: script(`${whose} icon`) }],
});

function documentOf(payload, urls) {
  const { markup, script, address } = payload;
  const each = (whose, fields) => Object.fromEntries(fields.map((field) => [field, markup(`${whose} ${field}`)]));
  const input = (whose) => ({
    ...each(whose, ['description', 'value', 'default', 'placeholder']),
    choices: [markup(`${whose} choice`)],
  });
  const named = (whose) => ({
    name: markup(`${whose} name`),
    ...input(whose),
    variables: { [markup(`${whose} variable`)]: input(`${whose} variable`) },
  });
  const argument = (whose) => ({ type: 'named', valueHint: markup(`${whose} hint`), ...named(whose) });
  return {
    ...each('server', ['title', 'description']),
    websiteUrl: address('website'),
    repository: { url: address('repository', 'ssh'), ...each('repository', ['source', 'id', 'subfolder']) },
    icons: [{ src: address('icon') }],
    remotes: urls.map((url) => ({
      type: 'streamable-http',
      url,
      headers: [{ name: 'X-Hostile', ...input('header') }],
      variables: { unused: input('remote') },
    })),
    packages: [
      {
        registryType: 'npm',
        registryBaseUrl: script('registry'),
        ...each('package', ['identifier', 'version', 'runtimeHint']),
        transport: { type: 'stdio' },
        runtimeArguments: [argument('runtime')],
        packageArguments: [argument('argument')],
        environmentVariables: [named('environment')],
      },
      {
        registryType: 'npm',
        identifier: 'sound',
        version: '1.0.0',
        transport: { type: 'stdio' },
        packageArguments: [argument('sound')],
      },
      { registryType: markup('type'), identifier: script('identifier'), transport: { type: 'stdio' } },
    ],
    _meta: {
      'io.modelcontextprotocol.registry/publisher-provided': { [markup('provided key')]: markup('provided') },
      'internal.lookout/synopsis': {
        summary: markup('summary'),
        owner: each('owner', ['domain', 'team']),
        capabilityCategories: [`hr.${markup('category')}`],
        tags: [markup('tag')],
        exampleGoals: [markup('goal')],
        capabilities: [{ ...each('capability', ['id', 'description']), scopes: [markup('scope')] }],
        tools: [toolOf(payload, 'declared')],
        dataHandling: { residency: [markup('region')] },
        environments: [markup('environment')],
        documentationUrl: address('documentation'),
      },
    },
  };
}

inBrowser("other people's text", () => {
  test('markup and javascript: URLs in every field stay text on every page', async () => {
    const { url, admin, adminKey, key, indexed } = await registryForTest({
      env: { LOOKOUT_PROBE_ALLOW: '127.0.0.1' },
      without: ['validator'],
    });
    const payload = payloads();
    const { markup, script } = payload;
    const open = await mcpServer({ tools: [toolOf(payload, 'probed')], instructions: markup('instructions') });
    const locked = await mcpServer({
      bearerToken: 'unknown',
      issuer: `https://login.corp.example/${markup('issuer')}`,
    });
    const version = markup('version');
    const document = { name: NAME, version, ...documentOf(payload, [`${open.url}?${markup('url')}`, locked.url]) };
    const publisher = await key('publisher', { name: markup('publisher'), namespaces: ['com.example'] });
    const scripted = JSON.parse(JSON.stringify(document).replace(/\w+:\/\/corp.example\/'onfocus='/g, ''));
    const { issues } = (await publisher.send('post', '/v0.1/publish', scripted)).body;
    expect(issues.filter(({ severity }) => severity === 'error').map(({ path }) => path.split('.').at(-1))).toEqual([
      'websiteUrl',
      'url',
      'src',
      'documentationUrl',
    ]);
    await publisher.ok('post', '/v0.1/publish', document);
    await admin.ok('post', `${x(NAME)}/validate`);
    const { digest } = await admin.read(`${x(NAME, version)}/review`);
    await admin.trust(NAME, version, 'approved', { digest, reason: markup('reason') });
    await admin.ok('patch', `${at(NAME, version)}/status`, { status: 'deprecated', statusMessage: markup('status') });
    open.setTools([{ name: markup('drifted tool'), description: script('drifted') }]);
    await indexed();

    const { page, field, button, link } = await openPage(`${url}/#/`, { key: adminKey });
    let seen = '';
    async function expectInert(awaited) {
      await page.getByText(awaited).first().waitFor();
      await settled(page);
      await page.locator('details').evaluateAll((all) => all.map((details) => details.toggleAttribute('open', true)));
      await page.locator('details > summary:only-child').first().waitFor({ state: 'detached' });
      const active = await page.evaluate(() =>
        [...window.document.querySelectorAll('[data-hostile], [onfocus], main img, [href], [src]')]
          .map(
            (element) => element.getAttribute('onfocus') ?? element.getAttribute('href') ?? element.getAttribute('src'),
          )
          .filter(
            (target) =>
              !/^(#\/|assets\/|docs$|\.\/#$|vscode:mcp\/install\?|cursor:\/\/anysphere\.|https:\/\/)/.test(target),
          ),
      );
      expect(active, page.url()).toEqual([]);
      seen += await page.locator('main').textContent();
    }

    await expectInert("alert('summary')");
    await page.locator('.card a').click();
    await expectInert("alert('probed description')");
    for (const [index, editor] of ['Cursor', 'Claude Code', 'VS Code'].entries()) {
      await field('Through').selectOption({ index });
      await button(editor).click();
      await expectInert(['Install in Cursor', 'In .mcp.json', '"command": "npx"'][index]);
    }
    await admin.ok('post', `${x(NAME)}/validate`);
    await link('Review').click();
    await expectInert("alert('publisher')");
    await page.locator('td a').click();
    await expectInert("alert('drifted tool')");

    await publisher.ok('put', `${x(NAME)}/hold`, { status: 'suspended', reason: markup('hold') });
    await admin.search({ query: markup('unmet') });
    await link('Server page').click();
    await expectInert("alert('hold')");
    await link('Overview').click();
    await expectInert("alert('unmet')");
    await link('Keys').click();
    await expectInert('Create the key');
    await link('Audit').click();
    await expectInert('Audit trail');
    expect(payload.made.filter((text) => !seen.toLowerCase().includes(text.toLowerCase()))).toEqual([]);

    await link('New server').click();
    await field('server.json').fill(
      JSON.stringify({
        ...document,
        _meta: {
          'internal.lookout/synopsis': { ...document._meta['internal.lookout/synopsis'], [markup('unknown')]: 1 },
        },
      }),
    );
    await expectInert(/^Line.*alert\('unknown'\)/);
  });
});
