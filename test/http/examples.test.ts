import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { apiDocument } from '../../src/generated/document.js';
import { hosting } from '../hosted/support.js';
import { registryForTest } from '../support/registry.js';

test.each([true, false])(
  "the API reference's examples work from its top, but for those that say what they need (gateway: %s)",
  async (isHosting) => {
    const { url, adminKey } = await registryForTest(
      isHosting ? hosting({ env: { LOOKOUT_PROBE_ALLOW: undefined } }) : {},
    );
    const { tags, paths, components } = parse(await (await fetch(`${url}/openapi.yaml`)).text(), { maxAliasCount: -1 });
    const all = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
    );
    const operations = tags.flatMap(({ name }) => all.filter((operation) => operation.tags[0] === name));
    expect(operations).toHaveLength(all.length);

    const answers = {};
    for (const { path, method, operationId, description = '', requestBody, parameters = [] } of operations) {
      const described = parameters.map((one) => components.parameters[one.$ref?.split('/').at(-1)] ?? one);
      const given = described.filter((one) => one.example !== undefined);
      expect
        .soft(
          described.filter((one) => one.required && !given.includes(one)),
          operationId,
        )
        .toEqual([]);
      const exampleOf = (name) => encodeURIComponent(given.find((one) => one.name === name)?.example);
      const query = given.filter((one) => one.in === 'query').map(({ name }) => `${name}=${exampleOf(name)}`);
      const target = `${path.replace(/\{(\w+)\}/g, (_, name) => exampleOf(name))}?${query.join('&')}`;
      const response = await fetch(url + target.replace('the-new-key', answers.createKey?.id), {
        method: method.toUpperCase(),
        headers: { authorization: `Bearer ${adminKey}`, 'content-type': 'application/json' },
        body: JSON.stringify(requestBody?.content['application/json'].example),
      });
      const text = await response.text();
      // Such an example is well formed, and is refused only for what it lacks.
      const isMet = isHosting && description.startsWith('**The example needs the hosted gateway');
      const expected = description.startsWith('**The example needs') && !isMet ? [401, 403, 404, 409] : [200, 201, 204];
      expect.soft(expected, `${operationId}: ${text.slice(0, 300)}`).toContain(response.status);
      if (text.startsWith('{')) answers[operationId] = JSON.parse(text);
    }
    expect(answers.validateDocument.valid).toBe(true);
    expect(answers.search.matches[0].serverId).toBe('com.example/weather');
    expect(answers.importEntries.results[0].outcome).toBe('imported');
  },
);

test('no refusal quotes a regular expression, since each pattern has words', () => {
  const bare = [];
  JSON.stringify(apiDocument, (_, node) => {
    if (typeof node?.pattern === 'string' && !node['x-must']) bare.push(node.pattern);
    return node;
  });
  expect(bare).toEqual([]);
});
