import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { x } from '../support/api.js';
import { gatewayCommand, pinnedPackage, pinnedRemote } from '../support/gateway.js';
import { GENERATIONS, openClient } from '../support/mcp-clients.js';
import { registryForSuite } from '../support/registry.js';
import {
  EVERYTHING,
  everythingOverHttp,
  hasPython,
  PYTHON_SERVER,
  pythonOverHttp,
  tourEverything,
  tourPython,
} from './tour.js';

const registry = registryForSuite({ env: { LOOKOUT_PROBE_ALLOW: '127.0.0.1' }, without: ['validator'] });
const allow = ['elicitation', 'sampling', 'roots'];

let count = 0;
/** Approves the server at a URL or of a command. Returns its name, its rule in a profile, and the direct way to it. */
async function approved(way) {
  const name = `com.example.n${++count}/all`;
  if (Array.isArray(way)) {
    await pinnedPackage(registry, name, way);
    return { name, rule: { enabled: true, command: way }, direct: { command: way[0], args: way.slice(1) } };
  }
  await pinnedRemote(registry, name, way);
  return { name, rule: { enabled: true }, direct: { url: way } };
}

async function through(generation, servers, limits?) {
  const { key } = await registry.key('reader');
  return openClient(generation, gatewayCommand({ url: registry.url, key, profile: { servers, limits } }));
}

describe.each(GENERATIONS)('a client of the %s SDK', (generation) => {
  async function expectSameTour(way, tour) {
    const { name, rule, direct } = await approved(way);
    const gateway = await through(generation, { [name]: { ...rule, allow } });
    const [seen, wanted] = await Promise.all([tour(gateway, 'all__'), openClient(generation, direct).then(tour)]);
    expect(seen).toEqual(wanted);
  }
  test('gets all of server-everything by stdio', () => expectSameTour(EVERYTHING, tourEverything));
  test('gets all of server-everything by HTTP', async () => expectSameTour(await everythingOverHttp(), tourEverything));
  test.skipIf(!hasPython)('gets all of a Python server by stdio', () => expectSameTour(PYTHON_SERVER, tourPython));
  test.skipIf(!hasPython)('gets all of a Python server by HTTP', async () =>
    expectSameTour(await pythonOverHttp(), tourPython),
  );

  test('is asked nothing that the profile does not allow', async () => {
    const { name, rule } = await approved(await everythingOverHttp());
    const gateway = await through(generation, { [name]: { ...rule, allow: 'sampling' } });
    await expect.poll(gateway.names).toContain('all__trigger-sampling-request');
    expect(await gateway.names()).not.toContain('all__trigger-elicitation-request');
    expect(gateway.asked).toEqual([]);
  });

  test('keeps a call that reports progress past the idle limit, until the longer one', async () => {
    const { name, rule } = await approved(await everythingOverHttp());
    const gateway = await through(generation, { [name]: rule }, { timeoutSeconds: 3, longestCallSeconds: 8 });
    const run = (duration) => gateway.call('all__trigger-long-running-operation', { duration, steps: duration * 4 });
    const [kept, ended] = await Promise.all([run(4), run(20)]);
    expect([kept.text, ended.text]).toEqual([
      expect.stringContaining('completed'),
      expect.stringContaining('within 8 s'),
    ]);
  });
});

test('a blocked prompt or template is neither listed nor used, and a block ends a call under way', async () => {
  const { name, rule } = await approved(await everythingOverHttp());
  const { client, call } = await through('older', { [name]: rule });
  const block = (path) => registry.admin.ok('put', `${x(name)}/${path}/trust`, { status: 'blocked' });
  const text = (await client.listResourceTemplates()).resourceTemplates.find(({ uriTemplate }) =>
    uriTemplate.includes('text'),
  );
  await block('prompts/simple-prompt');
  await block(`resource-templates/${encodeURIComponent(text.name)}`);
  await expect.poll(async () => (await client.listResourceTemplates()).resourceTemplates.length).toBe(1);
  await expect(client.getPrompt({ name: 'all__simple-prompt' })).rejects.toThrow('no such prompt');
  for (const uri of ['demo://resource/dynamic/text/1', 'demo://resource/dynamic/blob/../text/1'])
    await expect(client.readResource({ uri })).rejects.toThrow('Resource not found');
  expect((await client.readResource({ uri: 'demo://resource/dynamic/blob/1' })).contents).toHaveLength(1);

  let blocking = null;
  const onprogress = () => (blocking ??= block('tools/trigger-long-running-operation'));
  const { text: ending } = await call(
    'all__trigger-long-running-operation',
    { duration: 50, steps: 500 },
    { onprogress },
  );
  expect(ending).toContain('approval ended');
});

test('two servers with the same resources are told apart', async () => {
  const [one, other] = [await approved(await everythingOverHttp()), await approved(await everythingOverHttp())];
  const { client, call } = await through('older', {
    [one.name]: { ...one.rule, prefix: 'a' },
    [other.name]: { ...other.rule, prefix: 'b' },
  });
  const blobs = [];
  for (const prefix of ['a', 'b']) {
    const [{ uri }] = (await call(`${prefix}__gzip-file-as-resource`, { name: 'same.gz', data: `data:,${prefix}` }))
      .content;
    const { contents } = await client.readResource({ uri });
    blobs.push(gunzipSync(Buffer.from(contents[0].blob, 'base64')).toString());
  }
  expect(blobs).toEqual(['a', 'b']);
  const uris = (await client.listResources()).resources
    .map(({ uri }) => uri)
    .filter((uri) => uri.endsWith('/features.md'));
  expect(uris).toEqual([expect.stringMatching(/^demo:/), expect.stringMatching(/^lookout:\/\/[ab]\/demo:/)]);
  expect((await client.readResource({ uri: uris[1] })).contents[0].uri).toBe(uris[1]);
});
