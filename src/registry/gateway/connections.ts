// A user's own accounts at servers: listing, storing and deleting them.
import { randomUUID } from 'node:crypto';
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
import { RegistryError } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import { gatewayUrlOf, reachableRemotes } from '../../launch/hosted.js';
import { credentialFor } from '../../outbound/probe/credentials.js';
import { authenticate, isSignedHere } from '../identity/authenticate.js';
import { withEvents } from '../identity/changes.js';
import { blocked } from '../identity/profiles.js';
import type { Registry } from '../registry.js';
import { type Approval, approvalFor } from './approval.js';
import { issuersAt, openTicket } from './challenges.js';
import { isGoodAt, openSecret, type Secret, sealSecret } from './grants.js';
import { gatewayOf, SETTINGS_PLACE } from './parts.js';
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
  return { connections: await accountsOf(registry, [userMeant(caller, user)]) };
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
  const [remote] = reachableRemotes(approval.remotes);
  if (!remote)
    throw new RegistryError(
      'conflict',
      'The server has no remote with a fixed URL, and the hosted gateway starts no package',
    );
  return remote;
}

const isShared = (registry: Registry, name: string, { url }: Remote): boolean =>
  !!credentialFor(gatewayOf(registry).credentials, { name, url });

export async function getConnection(
  registry: Registry,
  caller: Caller,
  name: string,
  ticket?: string,
): Promise<Schemas['GatewayAccess']> {
  const approval = await approvalFor(registry, caller, name);
  const remote = remoteOf(approval);
  const row = await findConnection(registry.database.db, { userId: caller.id, name });
  const connection = row && shown(registry, row);
  const secret = row && openSecret(registry, row);
  const needsLogin = remote.health.status === 'auth_required' || !!remote.keyHeader;
  const challenge =
    (ticket && openTicket(registry, caller.id, name, ticket)) ||
    gatewayOf(registry).challenges.get(remote.url) ||
    (needsLogin || row ? { scopes: [] } : undefined);
  const approved = remote.authorisation?.issuers ?? [];
  const isSettled = approved.length > 0 || isShared(registry, name, remote);
  const issuers = isSettled ? approved : await issuersAt(registry, name, remote.url, challenge);
  const prefersKey = !isSettled && (!!remote.keyHeader || row?.details.kind === 'api_key');
  const own = issuers.length > 0 && !prefersKey ? 'oauth' : challenge ? 'api_key' : 'none';
  return {
    serverId: name,
    url: gatewayUrlOf(registry.publicUrl, name),
    login: isShared(registry, name, remote) ? 'shared' : own,
    issuers: issuers.length > 0 ? issuers : undefined,
    connection: connection && {
      ...connection,
      usable: connection.usable && approval.remotes.some((one) => secret && isGoodAt(secret, one)),
    },
  };
}

/** The remote at which the caller may connect an account of their own. */
export async function connectableRemote(registry: Registry, caller: Caller, name: string): Promise<Remote> {
  requireWriter(caller, 'reader');
  const remote = remoteOf(await approvalFor(registry, caller, name));
  if (isShared(registry, name, remote))
    throw new RegistryError(
      'conflict',
      "The gateway uses the operator's credential for this server, so there is nothing to connect",
    );
  return remote;
}

export async function storeConnection(
  registry: Registry,
  caller: Caller,
  name: string,
  secret: Secret,
): Promise<Schemas['Connection']> {
  const { issuer, scopes } = secret.grant ?? {};
  const kind = secret.grant ? ('oauth' as const) : ('api_key' as const);
  const details = { user: actorOf(caller), kind, issuer, scopes, connectedAt: new Date().toISOString() };
  const head = { userId: caller.id, name, id: randomUUID(), details };
  const [former] = await withEvents(registry, async (tx, events) => {
    if (caller.credential && (await lockPerson(tx, caller.id)).block) throw blocked('forbidden');
    const replaced = await deleteConnectionRows(tx, caller.id, name);
    await saveConnection(tx, { ...head, sealed: sealSecret(registry, head, secret) });
    events.push(connectionEventOf(caller, head, true));
    return replaced;
  });
  await revokeReplaced(registry, name, former && openSecret(registry, former)?.grant, secret.grant);
  return { serverId: name, ...details, usable: true };
}

export async function putApiKey(
  registry: Registry,
  caller: Caller,
  name: string,
  request: Schemas['ApiKeyRequest'],
): Promise<Schemas['Connection']> {
  const { url } = await connectableRemote(registry, caller, name);
  const apiKey = request.apiKey.trim().replace(/^Bearer\s+/i, '');
  if (!/^[ -~]+$/.test(apiKey)) throw new RegistryError('invalid', 'apiKey: must be one line of ASCII');
  if (
    holdsRegistryKey(apiKey, {}) ||
    isSignedHere(registry, apiKey) ||
    (await authenticate(registry, apiKey).catch(() => false))
  )
    throw new RegistryError(
      'invalid',
      "apiKey: is a credential for Lookout, which goes to no server. Give the server's own key",
    );
  return storeConnection(registry, caller, name, { url, apiKey });
}
