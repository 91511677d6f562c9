// A user's own accounts at servers: listing, storing and deleting them.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDue } from '../../connector/oauth/grants.js';
import { noRefreshToken } from '../../connector/oauth/sign-in-failure.js';
import { holdsRegistryKey } from '../../connector/process.js';
import {
  connectionsOf,
  deleteConnectionRows,
  findConnection,
  type StoredConnection,
  saveConnection,
  setRefused,
} from '../../db/connections.js';
import { lockPerson } from '../../db/people.js';
import { actorOf, type Caller, requireRole, requireWriter } from '../../domain/access/caller.js';
import type { NewEvent } from '../../domain/catalogue/record.js';
import { fault } from '../../domain/document/issues.js';
import { invalid, RegistryError } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import { gatewayUrlOf } from '../../launch/hosted.js';
import {
  asksForInput,
  faultInValue,
  type InputValues,
  keyInputOf,
  type RemoteInput,
} from '../../launch/remote-request.js';
import { authenticate, isSignedHere } from '../identity/authenticate.js';
import { withEvents } from '../identity/changes.js';
import { blocked } from '../identity/profiles.js';
import type { Registry } from '../registry.js';
import { type Approval, approvalFor, chosenRemoteOf } from './approval.js';
import { issuersAt, openTicket } from './challenges.js';
import { lackOfSubject, type Subject } from './exchange.js';
import { isGoodAt, LOOK_EVERY_MS, openSecret, type Secret, sealSecret, valuesIn } from './grants.js';
import { gatewayOf, SETTINGS_PLACE } from './parts.js';
import { type Plan, planFor, planWith } from './plan.js';
import { revoke, revokeReplaced } from './revocation.js';

type Remote = Approval['remotes'][number];

/** Why an account's own token is all that it has, where a setting could change that. */
export function troubleWith(secret: Secret | undefined): string | undefined {
  const { grant } = secret ?? {};
  return grant && !grant.refreshToken && !grant.isRefreshTokenOut
    ? noRefreshToken().explain(SETTINGS_PLACE)
    : undefined;
}

const shown = (registry: Registry, row: StoredConnection): Schemas['Connection'] => {
  const secret = openSecret(registry, row);
  const { refused, ...details } = row.details;
  const hasExpired = secret?.grant && !secret.grant.refreshToken && isDue(secret.grant);
  const usable = !!secret && !hasExpired && !refused;
  return { serverId: row.name, ...details, usable, reason: usable ? undefined : troubleWith(secret) };
};

export const isUsable = (registry: Registry, row: StoredConnection): boolean => shown(registry, row).usable;

/** For accounts whose deletion is committed: revokes their tokens, and says what came of that. */
export const endAccounts = (registry: Registry, rows: StoredConnection[]): Promise<Schemas['Connection'][]> =>
  Promise.all(
    rows.map(async (row) => {
      const ended = { ...shown(registry, row), usable: false, reason: undefined };
      if (row.details.kind !== 'oauth') return ended;
      const grant = openSecret(registry, row)?.grant;
      const outcome = grant ? await revoke(registry, row.name, grant) : 'unconfirmed';
      // A renewal has the refresh token, and revokes it if it comes to an end.
      return { ...ended, revocation: outcome === 'revoked' && grant?.isRefreshTokenOut ? 'unconfirmed' : outcome };
    }),
  );

/** Notes whether the server takes an account. A refused one is still tried, since a server may refuse in error. */
export function noteRefused(
  registry: Registry,
  caller: Caller,
  row: StoredConnection,
  refused: boolean,
): Promise<void> {
  return withEvents(registry, async (tx, events) => {
    if (!(await setRefused(tx, row, refused))) return;
    const event = connectionEventOf(caller, row, true);
    events.push({ ...event, after: { ...(event.after as object), refused } });
  }).catch((err) => registry.logger.warn({ err }, "An account's state was not stored"));
}

/** With no name of its own, so that the server's mirrors and owners are not told. */
export const connectionEventOf = (
  caller: Caller,
  { name, details }: Pick<StoredConnection, 'name' | 'details'>,
  connected: boolean,
): NewEvent => ({
  type: 'connection',
  actor: actorOf(caller),
  after: { serverId: name, user: details.user, kind: details.kind, connected },
});

function userMeant(caller: Caller, user: string | undefined): string {
  requireRole(caller, user === undefined || user === caller.id ? 'reader' : 'admin');
  return user ?? caller.id;
}

export async function accountsOf(registry: Registry, userIds: string[]): Promise<Schemas['Connection'][]> {
  const rows = await Promise.all(userIds.map((userId) => connectionsOf(registry.database.db, userId)));
  return rows.flat().map((row) => shown(registry, row));
}

export async function listConnections(
  registry: Registry,
  caller: Caller,
  user?: string,
): Promise<Schemas['ConnectionList']> {
  const userId = userMeant(caller, user);
  if (userId !== caller.id) registry.readLog.addOnce('people', caller);
  return { connections: await accountsOf(registry, [userId]) };
}

/** Without a name, all of the user's. */
export async function deleteConnections(
  registry: Registry,
  caller: Caller,
  user?: string,
  name?: string,
): Promise<Schemas['ConnectionList']> {
  requireWriter(caller, 'reader');
  const userId = userMeant(caller, user);
  const rows = await withEvents(registry, async (tx, events) => {
    const rows = await deleteConnectionRows(tx, userId, name);
    events.push(...rows.map((row) => connectionEventOf(caller, row, false)));
    return rows;
  });
  if (name !== undefined && rows.length === 0) throw new RegistryError('not_found', 'There is no such connection');
  return { connections: await endAccounts(registry, rows) };
}

function remoteOf(approval: Approval): Remote {
  const remote = chosenRemoteOf(approval);
  if (!remote)
    throw new RegistryError(
      'conflict',
      'The server has no remote with a known host, and the hosted gateway starts no package',
    );
  return remote;
}

const isShared = ({ operators, inputs }: Plan): boolean => operators.length > 0 && !inputs.some(({ header }) => header);

/** The person's values that are never shown again: the secrets, and all that shares a header with one. */
function savedSecretsIn(plan: Plan, remote: Remote): InputValues {
  const isHidden = ({ isSecret, header = '' }: RemoteInput): boolean =>
    isSecret || Object.hasOwn(plan.secretHeaders, header.toLowerCase());
  const secret = plan.account?.secret;
  // A sign-in has taken the place of a key in its header.
  const inputs = plan.inputs.filter(({ header }) => !secret?.grant || header?.toLowerCase() !== 'authorization');
  return Object.fromEntries(
    Object.entries(valuesIn(secret, remote)).filter(([name]) =>
      inputs.some((one) => one.name === name && isHidden(one)),
    ),
  );
}

async function planOf(
  registry: Registry,
  caller: Caller,
  name: string,
): Promise<[Approval, Remote, Plan, (StoredConnection & { isLeased: boolean })?]> {
  const approval = await approvalFor(registry, caller, name);
  const remote = remoteOf(approval);
  const row = await findConnection(registry.database.db, { userId: caller.id, name });
  return [approval, remote, planFor(registry, name, remote, row), row];
}

export async function getConnection(
  registry: Registry,
  subject: Subject,
  name: string,
  ticket?: string,
): Promise<Schemas['GatewayAccess']> {
  const { caller } = subject;
  const [approval, remote, plan, row] = await planOf(registry, caller, name);
  const connection = row && shown(registry, row);
  const secret = plan.account?.secret;
  const takesKey = approval.takesApiKey || asksForInput(remote) || !!plan.secretHeaders.authorization;
  const needsLogin = takesKey || remote.health.status === 'auth_required' || row?.details.kind === 'oauth';
  const challenge =
    (ticket && openTicket(registry, caller.id, name, ticket)) ||
    gatewayOf(registry).challenges.get(plan.url ?? '') ||
    (needsLogin ? { scopes: [] } : undefined);
  const approved = remote.authorisation?.issuers ?? [];
  const issuers =
    approved.length > 0 || isShared(plan) || !plan.url
      ? approved
      : await issuersAt(registry, name, plan.url, challenge);
  // Where a key is known to do, an issuer that nobody has approved is offered only beside it.
  const signsIn = approved.length > 0 || (issuers.length > 0 && (!takesKey || row?.details.kind === 'oauth'));
  const own = signsIn ? 'oauth' : challenge ? 'api_key' : 'none';
  const login = isShared(plan) ? 'shared' : own;
  // The token of a sign-in takes the place of that header, and a server that needs no login is offered no key.
  const inputs = plan.inputs.filter(({ header, isSecret }) =>
    login === 'oauth' ? header?.toLowerCase() !== 'authorization' : login !== 'none' || !isSecret,
  );
  const savedSecrets = Object.keys(savedSecretsIn(plan, remote));
  const values = Object.entries(secret?.inputs ?? {}).filter(
    ([name]) => !savedSecrets.includes(name) && inputs.some((one) => one.name === name && !one.isSecret),
  );
  return {
    serverId: name,
    url: gatewayUrlOf(registry.publicUrl, name),
    login,
    issuers: issuers.length > 0 ? issuers : undefined,
    inputs,
    values: Object.fromEntries(values),
    savedSecrets,
    refusal: lackOfSubject(registry, plan.operators, subject),
    connection: connection && { ...connection, usable: connection.usable && !!secret && isGoodAt(secret, remote) },
  };
}

const nothingToConnect = (): RegistryError =>
  new RegistryError(
    'conflict',
    "The gateway uses the operator's credential for this server, so there is nothing to connect",
  );

/** The remote at which the caller may sign in, with its URL filled in by the values that they gave. */
export async function connectableRemote(
  registry: Registry,
  caller: Caller,
  name: string,
): Promise<Remote & { fixedHeaders: Record<string, string>; inputs?: InputValues }> {
  requireWriter(caller, 'reader');
  const [, remote, plan] = await planOf(registry, caller, name);
  if (isShared(plan)) throw nothingToConnect();
  if (!plan.url) throw new RegistryError('conflict', "First give the values that the server's address needs");
  return { ...remote, url: plan.url, fixedHeaders: plan.headers, inputs: plan.account?.secret?.inputs };
}

class AccountChanged extends Error {}

/** `basis` is the row that the secret was made from, which must not have changed since. */
export async function storeConnection(
  registry: Registry,
  caller: Caller,
  name: string,
  secret: Secret,
  basis?: StoredConnection,
): Promise<Schemas['Connection']> {
  const { issuer, scopes } = secret.grant ?? {};
  const kind = secret.grant ? ('oauth' as const) : ('api_key' as const);
  const details = { user: actorOf(caller), kind, issuer, scopes, connectedAt: new Date().toISOString() };
  const head = { userId: caller.id, name, id: randomUUID(), details };
  const [former] = await withEvents(registry, async (tx, events) => {
    if (caller.credential && (await lockPerson(tx, caller.id)).block) throw blocked('forbidden');
    const replaced = await deleteConnectionRows(tx, caller.id, name);
    if (basis && basis.sealed !== replaced[0]?.sealed) throw new AccountChanged();
    await saveConnection(tx, { ...head, sealed: sealSecret(registry, head, secret) });
    events.push(connectionEventOf(caller, head, true));
    return replaced;
  });
  await revokeReplaced(registry, name, former && openSecret(registry, former)?.grant, secret.grant);
  return { serverId: name, ...details, usable: true };
}

const withoutScheme = (value: string): string => value.trim().replace(/^Bearer\s+/i, '');

async function isForLookout(registry: Registry, value: string): Promise<boolean> {
  return (
    holdsRegistryKey(value, {}) ||
    isSignedHere(registry, value) ||
    !!(await authenticate(registry, value).catch(() => false))
  );
}

/** The account as the request would leave it. */
async function secretAfter(
  registry: Registry,
  name: string,
  remote: Remote,
  former: Plan,
  request: Schemas['ApiKeyRequest'],
): Promise<Secret> {
  const placeOf = (input: string): string =>
    request.apiKey && input === keyInputOf(remote)?.name ? 'apiKey' : `inputs.${input}`;
  const apiKey = request.apiKey && withoutScheme(request.apiKey);
  if (apiKey === '') throw invalid([fault('input', 'apiKey', 'must not be empty')]);
  function inputsOver(saved: InputValues): InputValues {
    const all = Object.entries({ ...saved, ...valuesIn({ ...request, apiKey }, remote) });
    return Object.fromEntries(all.map(([input, value]) => [input, value.trim()]).filter(([, value]) => value !== ''));
  }
  const saved = savedSecretsIn(former, remote);
  const hasMoved = planWith(registry, name, remote, inputsOver(saved)).url !== former.url;
  const inputs = inputsOver(hasMoved ? {} : saved);
  const plan = planWith(registry, name, remote, inputs);
  if (plan.inputs.length === 0) throw nothingToConnect();
  const faults = [];
  for (const [given, value] of Object.entries(inputs)) {
    const input = plan.inputs.find((one) => one.name === given);
    const why = !input
      ? `is not among the inputs that you give for this server (${plan.inputs.map((one) => one.name).join(', ')})`
      : (await isForLookout(registry, withoutScheme(value)))
        ? "is a credential for Lookout, which goes to no server. Give the server's own key"
        : faultInValue(remote, input, value);
    if (why) faults.push(fault('input', placeOf(given), why));
  }
  const signsIn = !!remote.authorisation?.issuers.length;
  for (const { name, header } of plan.missing)
    if (!signsIn || header?.toLowerCase() !== 'authorization')
      faults.push(
        fault(
          'input',
          placeOf(name),
          hasMoved && Object.hasOwn(saved, name) ? 'is required again for another address' : 'is required',
        ),
      );
  // A sign-in stays while the address does, unless a key now takes its header.
  const grant = hasMoved || plan.secretHeaders.authorization ? undefined : former.account?.secret?.grant;
  if (faults.length === 0 && (!plan.url || (!grant && Object.keys(inputs).length === 0))) {
    const remedy = former.account ? '. To remove your values and get the defaults back, disconnect the account' : '';
    faults.push(fault('input', request.apiKey ? 'apiKey' : 'inputs', `must not be empty${remedy}`));
  }
  if (faults.length > 0 || !plan.url) throw invalid(faults);
  return { url: plan.url, inputs, grant };
}

export async function putApiKey(
  registry: Registry,
  caller: Caller,
  name: string,
  request: Schemas['ApiKeyRequest'],
): Promise<Schemas['Connection']> {
  requireWriter(caller, 'reader');
  for (;;) {
    const [, remote, former, row] = await planOf(registry, caller, name);
    const secret = await secretAfter(registry, name, remote, former, request);
    try {
      // A renewal is spending the refresh token, so the grant to keep is the one that it will store.
      if (!(secret.grant && row?.isLeased)) return await storeConnection(registry, caller, name, secret, row);
    } catch (error) {
      if (!(error instanceof AccountChanged)) throw error;
    }
    await sleep(LOOK_EVERY_MS);
  }
}
