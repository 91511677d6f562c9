// What `lookout doctor` reports: each part of a deployment, and how to mend what is wrong with it.

import { allKeys } from '../../db/keys.js';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import type { Issuer } from '../../domain/access/claims.js';
import { messageOf, rootMessageOf } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import { fetchKeys } from '../../outbound/issuers.js';
import { reseal } from '../gateway/grants.js';
import { PROVIDER_CALLBACK_PATH } from '../identity/logins.js';
import type { Registry } from '../registry.js';
import { type Check, failure, judge, warning } from './checks.js';
import { checkDatabase } from './diagnose-database.js';
import { checkEgress } from './diagnose-egress.js';
import { checkConfig, checkRoles, readReplicas } from './replicas.js';
import { checkQueues } from './set-aside.js';
import { readStatus } from './status.js';

type Status = Schemas['RegistryStatus'];

export interface Deployment {
  publicUrl: string;
  rateLimit: number;
  adminKeyIsGenerated: boolean;
}

const EXPIRY_NOTICE_DAYS = 14;
const ENTRA_ID = /^https:\/\/login\.microsoftonline\./;

function checkSearch({ search: { engine, error, rebuilding, pending, embeddings } }: Status): Check[] {
  const behind = pending - embeddings.pending;
  return [
    ...judge(
      'Search',
      `By ${engine === 'database' ? 'the database' : 'Meilisearch'}, ${behind} changes behind`,
      error &&
        failure(
          `Meilisearch is not in use: ${error}`,
          'Unless its index is being built, check that it is running, and MEILI_URL and MEILI_KEY.',
        ),
      !error && rebuilding && warning('An index is being built', 'If this lasts, look for failed jobs in the log.'),
    ),
    ...judge(
      'Embeddings',
      embeddings.model ? `${embeddings.model}, ${embeddings.pending} entries waiting` : 'Not in use',
      embeddings.error &&
        warning(
          `Search goes by keywords alone: ${embeddings.error}`,
          "Check LOOKOUT_EMBEDDINGS. On a machine with no way out, set it to a model's folder, or to off.",
        ),
    ),
  ];
}

function checkValidator({ validator: { remotes, health } }: Status): Check[] {
  const probed = remotes - (health.not_probed ?? 0);
  return judge(
    'Validator',
    `${probed} of ${remotes} remotes are probed`,
    remotes > 0 &&
      probed === 0 &&
      warning('No remote is probed, so drift goes unseen', "Admit your servers' hosts in LOOKOUT_PROBE_ALLOW."),
    probed > 0 &&
      health.unreachable === probed &&
      warning(
        'Every probed remote is unreachable',
        "Check this replica's DNS and firewall, `egress` and `probe.caFile`. `lookout probe NAME` tells the cause.",
      ),
  );
}

async function checkKeys({ database }: Registry, { adminKeyIsGenerated }: Deployment): Promise<Check[]> {
  const keys = (await allKeys(database.db)).filter(({ personal }) => !personal);
  const expiring = keys.filter(({ expiresAt = '' }) => {
    const daysLeft = (Date.parse(expiresAt) - Date.now()) / 86_400_000;
    return daysLeft > 0 && daysLeft < EXPIRY_NOTICE_DAYS;
  });
  return judge(
    'Keys',
    `None of the ${keys.length} expires within ${EXPIRY_NOTICE_DAYS} days`,
    adminKeyIsGenerated &&
      database.kind === 'postgresql' &&
      warning('This replica made its own admin key', 'Give every replica the same LOOKOUT_ADMIN_KEY.'),
    ...expiring.map(({ name, expiresAt }) =>
      warning(`${name} expires at ${expiresAt}`, 'Replace it with `lookout keys create`.'),
    ),
  );
}

function checkExposure({ publicUrl, rateLimit }: Deployment): Check[] {
  const { protocol, hostname } = new URL(publicUrl);
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  return judge(
    'Exposure',
    `Links and tokens are for ${publicUrl}`,
    protocol === 'http:' &&
      !isLoopback &&
      warning(`Keys reach ${publicUrl} unencrypted`, 'End TLS at a proxy, and give its URL as LOOKOUT_PUBLIC_URL.'),
    rateLimit === 0 && warning('Neither requests nor failed sign-ins are limited', 'Set LOOKOUT_RATE_LIMIT.'),
  );
}

async function checkIssuer(issuer: Issuer, signsClientsIn: boolean): Promise<Check[]> {
  const remedy = 'It must be exactly the `issuer` of its discovery document, and in reach (see HTTPS_PROXY).';
  const fault = await fetchKeys(issuer).then(
    () => undefined,
    (error) => failure(`Its keys cannot be fetched: ${rootMessageOf(error)}`, remedy),
  );
  return judge(
    `Issuer ${issuer.issuer}`,
    'Its keys can be fetched',
    fault,
    signsClientsIn &&
      ENTRA_ID.test(issuer.issuer) &&
      !issuer.scopePrefix &&
      warning(
        "Entra ID refuses bare scopes, so an MCP client's own sign-in fails",
        'Set `scopePrefix` to the Application ID URI and a slash.',
      ),
  );
}

async function checkLogin({ login, publicUrl }: Registry): Promise<Check[]> {
  if (!login) return [];
  const fault = await login.provider.check().then(
    () => undefined,
    (error) => failure(messageOf(error), 'Check `login.clientId` and `login.clientSecret` at the provider.'),
  );
  return judge('Sign-in', `The provider answers. It must redirect to ${publicUrl}${PROVIDER_CALLBACK_PATH}`, fault);
}

const checkFederation = ({ upstreams, webhooks }: Status): Check[] => [
  ...upstreams.flatMap(({ name, error, lastSuccessAt }) =>
    judge(
      `Upstream ${name}`,
      `Synced at ${lastSuccessAt}`,
      error && failure(error, 'Check its `url` and `token`, and then run `lookout sync`.'),
      !error && !lastSuccessAt && warning('The first sync is under way', 'Wait for it with `lookout sync`.'),
    ),
  ),
  ...webhooks.flatMap(({ name, error, pending }) =>
    judge(
      `Webhook ${name}`,
      `${pending} events waiting`,
      error &&
        failure(`${error}, with ${pending} events waiting`, 'Check its `url`, and its receiver. No event is lost.'),
    ),
  ),
];

const checkCollector = ({ collector, jobsReplicas }: Status): Check[] =>
  collector
    ? judge(
        'Collector',
        `${collector.pending} records waiting`,
        collector.error &&
          failure(
            `${collector.error}, with ${collector.pending} records waiting`,
            'Check its `url` and `header`, and the collector itself. No record is lost.',
          ),
        jobsReplicas === 0 &&
          warning(
            `${collector.pending} records wait for a replica that does background work`,
            'Start one with `--role jobs`.',
          ),
      )
    : [];

const checkBlocks = ({ misreadBlocks = [] }: Status): Check[] =>
  misreadBlocks.map(({ id, registryType, identifier, versions, misread }) => ({
    subject: `Package block ${id}`,
    result: 'warning',
    finding: `${registryType} ${identifier} ${versions}: ${misread}`,
    remedy: 'Use `lookout packages block` and `lookout packages lift`.',
  }));

async function checkGateway(registry: Registry): Promise<Check[]> {
  if (!registry.gateway) return [];
  const unreadable = await reseal(registry);
  return judge(
    'Hosted gateway',
    'It is on, and every account, sign-in and signing key is sealed with the present secret',
    registry.gateway.allow.length === 0 && warning('Nobody may call anything', 'Add a rule to `gateway.allow`.'),
    unreadable > 0 &&
      warning(
        `No secret opens ${unreadable} accounts, sign-ins or signing keys`,
        'Set LOOKOUT_GATEWAY_FORMER_SECRET to the earlier secret, or let those users connect again.',
      ),
  );
}

export async function diagnose(
  registry: Registry,
  caller: Caller,
  deployment: Deployment,
): Promise<Schemas['Diagnosis']> {
  requireRole(caller, 'admin');
  if (!registry.meilisearch?.problem) await registry.meilisearch?.trySearch();
  const status = await readStatus(registry);
  const replicas = await readReplicas(registry);
  const checks = await Promise.all([
    checkDatabase(registry),
    checkRoles(replicas),
    checkConfig(registry, replicas),
    checkSearch(status),
    checkValidator(status),
    checkEgress(registry),
    checkKeys(registry, deployment),
    checkExposure(deployment),
    ...registry.issuers.map((issuer, index) => checkIssuer(issuer, index === 0 && !registry.login)),
    checkLogin(registry),
    checkGateway(registry),
    checkFederation(status),
    checkCollector(status),
    checkBlocks(status),
    checkQueues(status),
  ]);
  return { checks: checks.flat() };
}
