// Lookout's own access tokens. Each names the grant or the browser's session that it came from, and ends with it.
import { errors, type JWTPayload } from 'jose';
import { deleteRecord, deleteRecordsOfGrant, findRecord } from '../../db/oauth-records.js';
import { findPerson } from '../../db/people.js';
import type { Caller } from '../../domain/access/caller.js';
import { SCOPES } from '../../domain/access/claims.js';
import { ACCESS_TOKEN_SECONDS, loginEndOf } from '../../domain/access/people.js';
import { RegistryError } from '../../domain/errors.js';
import type { Registry } from '../registry.js';
import { withEvents } from './changes.js';
import { rightsIn } from './logins.js';
import { sign, verify } from './signing-keys.js';

const TYPE = 'at+jwt';

export interface AccessClaims extends JWTPayload {
  sub: string;
  exp: number;
  client_id: string;
  scope?: string;
  /** The id of the stored record that it ends with. */
  sid: string;
}

export const signConsoleToken = (registry: Registry, personId: string, sid: string, aud: string): Promise<string> =>
  sign(
    registry,
    TYPE,
    { sub: personId, aud, client_id: 'console', scope: Object.values(SCOPES).join(' '), sid },
    ACCESS_TOKEN_SECONDS,
  );

export const verifyAccessToken = (registry: Registry, token: string, at?: number): Promise<AccessClaims> =>
  verify(registry, TYPE, token, at).then(
    (claims) => claims as AccessClaims,
    (error) => {
      if (!(error instanceof errors.JOSEError)) throw error;
      throw new RegistryError('unauthenticated', `The token was refused: ${error.message}`);
    },
  );

/** Its expiry is judged as of `at`, since a call may outlast the token with which it began. */
export async function fromAccessToken(
  registry: Registry,
  token: string,
  audience: string,
  at: number,
): Promise<{ caller: Caller; expiresAt: number }> {
  const { db } = registry.database;
  const claims = await verifyAccessToken(registry, token, at);
  if (claims.aud !== audience)
    throw new RegistryError('unauthenticated', `The token is for ${claims.aud}, and works nowhere else`);
  const [source, found] = await Promise.all([findRecord(db, 'id', claims.sid), findPerson(db, claims.sub)]);
  const login = source?.personId === claims.sub ? found?.login : undefined;
  const person = rightsIn(registry, login);
  if (!person || !login) throw new RegistryError('unauthenticated', 'This sign-in has ended. Sign in again');
  return {
    caller: { ...person, workload: claims.client_id, readOnly: !claims.scope?.split(' ').includes(SCOPES.write) },
    expiresAt: Math.min(claims.exp * 1000, loginEndOf(login)),
  };
}

/** Ends a grant or a browser's session, and with it every token that came from it. */
export function endSource(registry: Registry, sid: string, reason: string): Promise<void> {
  return withEvents(registry, async (tx, events) => {
    const { personId, clientId } = (await deleteRecord(tx, sid)) ?? {};
    await deleteRecordsOfGrant(tx, sid);
    const found = personId ? await findPerson(tx, personId) : undefined;
    if (!found) return;
    const person = { id: found.person.id, name: found.person.name };
    events.push({
      type: 'signed_out',
      actor: person,
      after: { person, client: { id: clientId ?? 'console' }, reason },
    });
  });
}
