import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { checkDocument } from '../../src/domain/document/check.js';
import { childPath } from '../../src/domain/document/json.js';
import { repairDocument } from '../../src/domain/document/repair.js';
import { hasSharedData, readJsonLines, sharedPath } from '../support/shared-data.js';

const isContainer = (value) => typeof value === 'object' && value !== null;

function changedPaths(before, after, path = '') {
  if (!isContainer(before) || !isContainer(after)) return before === after ? [] : [path];
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    changedPaths(before[key], after[key], childPath(path, Array.isArray(before) ? Number(key) : key)),
  );
}

const untidy = {
  name: 'com.example/rota',
  description: 'Rotas',
  version: '1.0.0',
  title: '',
  icons: null,
  repository: { url: 'https://github.com/example/rota', source: null },
  remotes: [{ type: 'http', url: 'https://rota.example/mcp' }],
  packages: [
    {
      registryType: 'npm',
      identifier: 'rota',
      version: 'latest',
      transport: { type: 'stdio', url: '' },
      packageArguments: [
        { name: '--port', format: 'integer', default: 80 },
        { type: '', name: 'file', valueHint: 'f' },
      ],
      environmentVariables: [
        { name: 'KEY', isSecret: true, default: 'your-api-key' },
        { name: 'PASSWORD', isSecret: true, value: 'hunter2' },
      ],
    },
  ],
  _meta: { 'io.modelcontextprotocol.registry/publisher-provided': { github: { name: 'rota', topics: 'hr' } } },
};

it('mends what is plain, reports exactly what it changed and never repeats a secret', () => {
  const { document, repairs } = repairDocument(untidy);
  expect(checkDocument(document, []).submission?.server).toEqual(document);
  expect(new Set(repairs.map(({ path }) => path))).toEqual(new Set(changedPaths(untidy, document)));
  expect(document.packages[0]).toMatchObject({
    packageArguments: [{ type: 'named', format: 'number', default: '80' }, { type: 'positional' }],
    environmentVariables: [{ placeholder: 'your-api-key' }, { name: 'PASSWORD' }],
  });
  expect(JSON.stringify([document, repairs])).not.toContain('hunter2');
  expect(repairDocument(document)).toEqual({ document, repairs: [] });
});

it('leaves alone what it would have to guess', () => {
  const document = { name: 'rota', description: 'x'.repeat(101), version: '^1' };
  expect(repairDocument(document)).toEqual({ document, repairs: [] });
});

describe.skipIf(!hasSharedData)('against the official schemas', () => {
  const ajv = addFormats(new Ajv({ strict: false }));
  const schemaOf = (date) =>
    JSON.parse(readFileSync(sharedPath(`official/schemas/${date}.server.schema.json`), 'utf8'));
  let servers = [];

  beforeAll(() => {
    servers = readJsonLines('data/registry-snapshot.jsonl').map((row) => row.server);
    for (const date of ['2025-09-16', '2025-09-29', '2025-10-11', '2025-10-17', '2025-12-11']) {
      ajv.addSchema(schemaOf(date), date);
    }
    ajv.addSchema({ components: parse(readFileSync(sharedPath('official/openapi.yaml'), 'utf8')).components }, 'api');
  });

  function expectOfficial(server) {
    const claimed = server.$schema?.match(/\d{4}-\d\d-\d\d/)[0] ?? '2025-12-11';
    for (const schema of ['2025-12-11', 'api#/components/schemas/ServerDetail', claimed]) {
      expect(ajv.validate(schema, server) || [schema, server, ajv.errors]).toBe(true);
    }
  }

  it('takes in the public registry, unchanged but for the repairs that it reports', () => {
    const refused = [];
    for (const server of servers) {
      const { document, repairs } = repairDocument(server);
      expect(new Set(repairs.map(({ path }) => path))).toEqual(new Set(changedPaths(server, document)));
      expect(repairDocument(document).repairs).toEqual([]);
      const { submission, issues } = checkDocument(document, [], { isCopy: true });
      if (submission) {
        expect(JSON.stringify(submission.server)).toBe(JSON.stringify(document));
        expectOfficial(submission.server);
      } else refused.push(issues[0].message);
    }
    expect(servers).toHaveLength(2793);
    expect(refused).toEqual([]);
  });

  it('never throws on a damaged entry, repairs it in one pass, and accepts only what they accept', () => {
    const slotsOf = (node) =>
      Object.entries(node).flatMap(([key, child]) => [[node, key], ...(isContainer(child) ? slotsOf(child) : [])]);
    const damage = fc.constantFrom(
      undefined,
      null,
      '',
      'a b',
      'sse',
      'named',
      'positional',
      'latest',
      7,
      true,
      [],
      {},
      [null],
    );
    const entry = fc.oneof(
      fc.constant(untidy),
      fc.nat(servers.length - 1).map((index) => servers[index]),
    );
    let accepted = 0;
    fc.assert(
      fc.property(entry, fc.noBias(fc.nat()), damage, (original, place, value) => {
        const copy = structuredClone(original);
        const slots = slotsOf(copy);
        const [parent, key] = slots[place % slots.length];
        parent[key] = value;
        const damaged = JSON.parse(JSON.stringify(copy));
        const { document } = repairDocument(damaged);
        expect(repairDocument(document).repairs).toEqual([]);
        for (const { submission } of [checkDocument(damaged, []), checkDocument(document, [])]) {
          if (submission) expectOfficial(submission.server);
          if (submission) accepted++;
        }
      }),
      { numRuns: 3000 },
    );
    expect(accepted).toBeGreaterThan(500);
  });
});
