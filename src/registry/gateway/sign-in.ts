// Connecting a user's account by OAuth. Both steps take the user's own credential for Lookout, so a link or a code that
// is passed to somebody else connects nobody.
import { randomBytes } from 'node:crypto';
import { connectToRemote } from '../../connector/connect.js';
import {
  type Authority,
  beginGrant,
  clientMetadataOf,
  findAuthority,
  finishGrant,
  type PendingGrant,
  register,
  SignInFailure,
} from '../../connector/oauth/grants.js';
import { type Challenge, challengeIn, isSameIssuer, scopesIn } from '../../connector/oauth/metadata.js';
import { withHeaders } from '../../connector/send.js';
import { lookAtServer } from '../../connector/sight.js';
import { countSignIns, deleteOldSignIns, insertSignIn, takeSignIn } from '../../db/connections.js';
import { type Caller, requireWriter } from '../../domain/access/caller.js';
import { coversName } from '../../domain/catalogue/names.js';
import { sha256 } from '../../domain/digest.js';
import { RegistryError } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { connectableRemote, storeConnection } from './connections.js';
import { credentialOf } from './grants.js';
import { gatewayOf, ISSUER_TIMEOUT_MS } from './parts.js';

interface SignIn {
  name: string;
  url: string;
  pending: PendingGrant;
}

const MOST_SIGN_INS = 20;
const MAX_ANSWER_BYTES = 2 ** 20;

export const CALLBACK_PATH = '/gateway/callback';
export const CLIENT_DOCUMENT_PATH = '/gateway/client.json';

export const clientDocumentOf = ({ publicUrl }: Registry): object => ({
  client_id: publicUrl + CLIENT_DOCUMENT_PATH,
  ...clientMetadataOf('Lookout', publicUrl + CALLBACK_PATH),
});

/**
 * The console's page for this user alone. `scopes` are those that the server has asked for, and `why` tells the page
 * what is wrong with a login that is saved already.
 */
export function connectPageFor(
  registry: Registry,
  userId: string,
  name: string,
  scopes: string[],
  why?: 'narrow' | 'refused',
): string {
  const ticket = gatewayOf(registry).sealer.seal(['ticket', userId, name], scopes.slice(0, 50));
  return `${registry.publicUrl}/#/connections/${encodeURIComponent(name)}?${why ? `why=${why}&` : ''}ticket=${ticket}`;
}

const failed = (error: unknown): never => {
  throw error instanceof SignInFailure ? new RegistryError('conflict', `Connecting failed: ${error.message}`) : error;
};

/** What the server says to a stranger, which names the narrowest scopes. */
async function challengeAt(
  registry: Registry,
  { url, type, fixedHeaders }: Awaited<ReturnType<typeof connectableRemote>>,
): Promise<Challenge> {
  const target = {
    url: new URL(url),
    type,
    send: withHeaders(gatewayOf(registry).send, fixedHeaders),
    maxBytes: MAX_ANSWER_BYTES,
  };
  const looking = { name: 'lookout-gateway', timeoutMs: ISSUER_TIMEOUT_MS };
  return challengeIn(
    (await lookAtServer((connecting) => connectToRemote(target, connecting), looking)).failure?.answer,
  );
}

async function clientAt(registry: Registry, name: string, authority: Authority): Promise<PendingGrant['client']> {
  const { clients, fetch } = gatewayOf(registry);
  const { publicUrl } = registry;
  const known = clients.find(
    ({ issuer, namespaces }) =>
      isSameIssuer(issuer, authority.issuer) && namespaces.some((namespace) => coversName(namespace, name)),
  );
  if (known) return { client_id: known.clientId, client_secret: known.clientSecret };
  if (authority.metadata?.client_id_metadata_document_supported && publicUrl.startsWith('https:'))
    return { client_id: publicUrl + CLIENT_DOCUMENT_PATH };
  // A client of its own for each connection, so that one user's consent never stands for another's.
  return register(fetch, authority, clientMetadataOf('Lookout', publicUrl + CALLBACK_PATH)).catch((error: Error) => {
    throw new SignInFailure(`${error.message}. An operator can register one, and name it in gateway.clients`);
  });
}

export async function beginSignIn(
  registry: Registry,
  caller: Caller,
  name: string,
  { ticket }: Schemas['SignInRequest'],
): Promise<Schemas['SignInPage']> {
  const remote = await connectableRemote(registry, caller, name);
  const { sealer, fetch } = gatewayOf(registry);
  const { db } = registry.database;
  const asked = ticket === undefined ? [] : sealer.open<string[]>(['ticket', caller.id, name], ticket);
  if (!asked)
    throw new RegistryError(
      'forbidden',
      'This link was made for somebody else. Sign in as the user whose client showed it',
    );
  await deleteOldSignIns(db);
  if ((await countSignIns(db, caller.id)) >= MOST_SIGN_INS)
    throw new RegistryError('rate_limited', `You have ${MOST_SIGN_INS} unfinished sign-ins`, {
      retryAfterSeconds: 600,
    });
  const granted = (await credentialOf(registry, caller.id, name))?.secret?.grant?.scopes ?? [];
  const challenge = await challengeAt(registry, remote);
  const scopes = scopesIn([...challenge.scopes, ...asked, ...(asked.length > 0 ? granted : [])]);
  const authority = await findAuthority(
    fetch,
    new URL(remote.url),
    { ...challenge, scopes },
    remote.authorisation?.issuers,
  ).catch(failed);
  const client = await clientAt(registry, name, authority).catch(failed);
  const state = randomBytes(32).toString('base64url');
  const redirectUrl = registry.publicUrl + CALLBACK_PATH;
  const { page, pending } = await beginGrant({ ...authority, client, redirectUrl }, state, true).catch(failed);
  const signIn: SignIn = { name, url: remote.url, pending };
  await insertSignIn(db, {
    hash: sha256(state),
    userId: caller.id,
    sealed: sealer.seal(['sign-in', caller.id], signIn),
  });
  return { url: page.href };
}

export async function finishSignIn(
  registry: Registry,
  caller: Caller,
  request: Schemas['SignInAnswer'],
): Promise<Schemas['Connection']> {
  requireWriter(caller, 'reader');
  const { sealer, fetch } = gatewayOf(registry);
  const { db } = registry.database;
  const query = new URLSearchParams(request.query);
  await deleteOldSignIns(db);
  // Taken whoever asks, so that a code which has reached the wrong person is of no use to anyone.
  const row = await takeSignIn(db, sha256(query.get('state') ?? ''));
  if (!row) throw new RegistryError('not_found', 'This sign-in has expired, or is finished already. Begin it again');
  const signIn = sealer.open<SignIn>(['sign-in', caller.id], row.sealed);
  if (!signIn) throw new RegistryError('forbidden', 'Somebody else began this sign-in, so nothing was connected');
  const { url, inputs } = await connectableRemote(registry, caller, signIn.name);
  const grant = await finishGrant(fetch, signIn.pending, query).catch(failed);
  return storeConnection(registry, caller, signIn.name, {
    url: signIn.url,
    inputs: url === signIn.url ? inputs : undefined,
    grant,
  });
}
