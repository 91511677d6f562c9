import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { hosting } from '../hosted/support.js';
import { registryForTest } from '../support/registry.js';

/** These need something from elsewhere. Their bodies pass validation, and are refused only for that. */
const REFUSED = {
  beginSignIn: 409,
  finishSignIn: 404,
  createPersonalKey: 403,
  blockPerson: 404,
  decideConfirmation: 404,
  requestAccess: 409,
  decideAccessRequest: 404,
  exchangeKey: 401,
  exchangeOidcToken: 401,
  exchangeGitHubToken: 401,
  attachSynopsis: 409,
};

test('every body that the API reference offers works, with the paths that it offers', async () => {
  const { url, adminKey } = await registryForTest(hosting({ env: { LOOKOUT_PROBE_ALLOW: undefined } }));
  const { paths, components } = parse(await (await fetch(`${url}/openapi.yaml`)).text(), { maxAliasCount: -1 });
  const order = Object.keys(parse(readFileSync('openapi/examples.yaml', 'utf8'), { merge: true }));
  const operations = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
    )
    .filter(({ requestBody }) => requestBody)
    .sort((a, b) => order.indexOf(a.operationId) - order.indexOf(b.operationId));
  expect(operations.map(({ operationId }) => operationId)).toEqual(order);

  const answers = {};
  for (const { path, method, operationId, requestBody, parameters = [] } of operations) {
    const described = parameters.map((one) => components.parameters[one.$ref?.split('/').at(-1)] ?? one);
    const exampleOf = (name) => described.find((one) => one.name === name).example ?? answers.createKey.id;
    const response = await fetch(url + path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(exampleOf(name))), {
      method: method.toUpperCase(),
      headers: { authorization: `Bearer ${adminKey}`, 'content-type': 'application/json' },
      body: JSON.stringify(requestBody.content['application/json'].example),
    });
    const text = await response.text();
    expect.soft(response.ok ? undefined : response.status, `${operationId}: ${text}`).toBe(REFUSED[operationId]);
    answers[operationId] = text && JSON.parse(text);
  }
  expect(answers.validateDocument.valid).toBe(true);
  expect(answers.search.matches[0].serverId).toBe('com.example/weather');
  expect(answers.importEntries.results[0].outcome).toBe('imported');
});
