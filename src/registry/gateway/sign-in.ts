// Connecting a user's account by OAuth. Both steps take the user's own credential for Lookout, so a link or a code that
// is passed to somebody else connects nobody.
import { randomBytes } from 'node:crypto';
import { connectToRemote } from '../../connector/connect.js';
import {
  type Authority,
  clientIn,
  clientMetadataOf,
  findAuthority,
  register,
} from '../../connector/oauth/authority.js';
import { beginGrant, finishGrant, type PendingGrant } from '../../connector/oauth/grants.js';
import { type Challenge, challengeIn, scopesIn } from '../../connector/oauth/metadata.js';
import { SignInFailure } from '../../connector/oauth/sign-in-failure.js';
import { withHeaders } from '../../connector/send.js';
import { lookAtServer } from '../../connector/sight.js';
import { countSignIns, deleteOldSignIns, insertSignIn, takeSignIn } from '../../db/connections.js';
import { type Caller, requireWriter } from '../../domain/access/caller.js';
import { sha256 } from '../../domain/digest.js';
import { RegistryError } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { issuerSettingsOf, openTicket } from './challenges.js';
import { connectableRemote, storeConnection } from './connections.js';
import { credentialOf } from './grants.js';
import { gatewayOf, ISSUER_TIMEOUT_MS, SETTINGS_PLACE } from './parts.js';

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

const failed = (error: unknown): never => {
  throw error instanceof SignInFailure
    ? new RegistryError('conflict', `Connecting failed: ${error.explain(SETTINGS_PLACE)}`)
    : error;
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
  const { failure } = await lookAtServer((connecting) => connectToRemote(target, connecting), looking);
  return failure ? challengeIn(failure.answer) : (gatewayOf(registry).challenges.get(url) ?? { scopes: [] });
}

async function newClientAt(registry: Registry, authority: Authority): Promise<PendingGrant['client']> {
  const { publicUrl } = registry;
  if (authority.metadata?.client_id_metadata_document_supported === true && publicUrl.startsWith('https:'))
    return { client_id: publicUrl + CLIENT_DOCUMENT_PATH };
  // A client of its own for each connection, so that one user's consent never stands for another's.
  const wanted = clientMetadataOf('Lookout', publicUrl + CALLBACK_PATH, authority.metadata);
  return register(gatewayOf(registry).fetch, authority, wanted);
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
  const asked: Challenge | undefined =
    ticket === undefined ? { scopes: [] } : openTicket(registry, caller.id, name, ticket);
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
  const usual = await challengeAt(registry, remote);
  const { authority, own } = await findAuthority(fetch, new URL(remote.url), {
    challenge: { ...usual, ...asked, scopes: scopesIn([...usual.scopes, ...asked.scopes]) },
    trusted: remote.authorisation?.issuers,
    settings: issuerSettingsOf(registry, name),
    granted: asked.scopes.length > 0 || asked.error === 'insufficient_scope' ? granted : [],
    lasts: true,
  }).catch(failed);
  const client = clientIn(own) ?? (await newClientAt(registry, authority).catch(failed));
  const state = randomBytes(32).toString('base64url');
  const redirectUrl = registry.publicUrl + CALLBACK_PATH;
  const { page, pending } = await beginGrant({ ...authority, client, redirectUrl }, state).catch(failed);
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
