import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { callerFrom } from '../../src/domain/access/claims.js';
import { loadConfig } from '../../src/server/config.js';

const EXAMPLES = ['identity', 'editors'].flatMap((page) =>
  readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8')
    .split(/^#+ /m)
    .flatMap((section) =>
      [...section.matchAll(/^```yaml\r?\n(.*?)^```/gms)].map(([, yaml]) => ({
        heading: section.split(/\r?\n/, 1)[0],
        yaml,
      })),
    ),
);

function load(yaml) {
  const folder = mkdtempSync(join(tmpdir(), 'lookout-docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'config.yaml'), yaml);
  return loadConfig(join(folder, 'config.yaml'), { SSO_SECRET: 'a-secret' });
}

test.each(EXAMPLES)('the config under $heading loads, and sets something', ({ yaml }) => {
  expect(load(yaml)).not.toEqual(load(''));
});

const NOBODY = { roles: [], namespaces: [], autoApprove: false };
const PAYMENTS = { roles: ['reader', 'publisher'], namespaces: ['com.example.payments'] };
const WORKFLOW = { repository_owner: 'example', repository_owner_id: '1234', repository_id: '5678' };
const OWN = { roles: ['publisher'], namespaces: ['io.github.example'] };

test.each([
  ['Entra ID', { roles: ['Registry.Read', 'Registry.Publish.Payments'], scp: 'mcp-registry:write' }, PAYMENTS],
  ['Entra ID', { roles: ['Registry.Review'], scp: 'mcp-registry:read' }, { roles: ['reviewer'], readOnly: true }],
  ['Entra ID', { roles: ['Registry.Read'], azp: 'agent', idtyp: 'app' }, { workload: 'agent', user: undefined }],
  ['Entra ID', { _claim_names: { groups: 'src1' } }, { ...NOBODY, groups: [] }],
  ['Okta', { groups: ['staff', 'payments'], scp: ['openid'] }, { ...PAYMENTS, groups: ['staff', 'payments'] }],
  ['Okta', { sub: '0oaGatewayClientId', cid: '0oaGatewayClientId' }, { roles: ['inspector'], user: undefined }],
  ['Okta', { groups: ['contractors'], cid: 'another' }, NOBODY],
  ['Keycloak', { realm_access: { roles: ['staff'] }, groups: ['/engineering/payments'] }, PAYMENTS],
  ['Keycloak', { resource_access: { lookout: { roles: ['reviewer'] } } }, { roles: ['reviewer'] }],
  ['Keycloak', { resource_access: { wiki: { roles: ['reviewer'] } }, groups: ['/sales/payments'] }, NOBODY],
  ['GitHub Actions', { ...WORKFLOW, ref: 'refs/heads/main' }, { ...OWN, autoApprove: false }],
  ['GitHub Actions', { ...WORKFLOW, ref: 'refs/heads/main', environment: 'release' }, { ...OWN, autoApprove: true }],
  ['GitHub Actions', { ...WORKFLOW, ref: 'refs/pull/1/merge' }, NOBODY],
  [
    'GitHub Actions',
    { ...WORKFLOW, repository_owner_id: '9', repository_id: '9', ref: 'refs/heads/main', environment: 'release' },
    NOBODY,
  ],
])('the config for %s maps %j', (provider, claims, caller) => {
  const forOwnTokens = EXAMPLES.find(({ heading, yaml }) => heading === provider && !yaml.startsWith('login:'));
  const [issuer] = load(forOwnTokens.yaml).issuers;
  expect(callerFrom({ sub: 'user-1', ...claims }, issuer)).toMatchObject(caller);
});
