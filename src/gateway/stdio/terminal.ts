// `lookout gateway --sign-in` and `--sign-out`, for a person at a terminal.
import { connectToRemote } from '../../connector/connect.js';
import type { ServerFailure } from '../../connector/failure.js';
import { SignInFailure } from '../../connector/oauth/sign-in-failure.js';
import { lookAtServer } from '../../connector/sight.js';
import { readLimitOf, sendWith } from '../upstream/remote.js';
import { ruleFor } from './profile.js';
import { chooseRemote, send } from './remotes.js';
import { SignedInCredential } from './sign-in.js';
import type { Host } from './way.js';

async function credentialAt(
  { registry, profile, environment }: Omit<Host, 'logger'>,
  serverId: string,
): Promise<SignedInCredential> {
  const rule = ruleFor(profile, serverId);
  if (!rule?.credential?.oauth) throw new Error(`The profile gives ${serverId} no credential with "oauth: true"`);
  const remote = chooseRemote(await registry.discover(serverId), rule);
  return new SignedInCredential(serverId, remote, rule.credential, { ...profile, environment });
}

/** Returns what happened, in a sentence. */
export async function signOutFromTerminal(host: Omit<Host, 'logger'>, serverId: string): Promise<string> {
  const isRevoked = await (await credentialAt(host, serverId)).signOut().catch((error) => {
    if (!(error instanceof SignInFailure)) throw error;
    throw new Error(`The tokens are deleted here, but were not revoked: ${error.message}`);
  });
  if (isRevoked === undefined) return `You were not signed in to ${serverId}.`;
  return `Signed out of ${serverId}. Its issuer ${isRevoked ? 'revoked the tokens' : 'offers no revocation'}.`;
}

export async function signInFromTerminal(
  host: Omit<Host, 'logger'>,
  serverId: string,
  { browser, onPage }: { browser: boolean; onPage(page: string): void },
): Promise<void> {
  const { profile } = host;
  const credential = await credentialAt(host, serverId);
  const { remote } = credential;
  const target = { ...remote, url: new URL(remote.url), maxBytes: readLimitOf(profile.limits) };
  const looking = { name: 'lookout-gateway', timeoutMs: profile.limits.timeoutSeconds * 1000 };
  const look = async (way: typeof send): Promise<ServerFailure | undefined> =>
    (await lookAtServer((connecting) => connectToRemote({ ...target, send: way }, connecting), looking)).failure;
  credential.refusal = (await look(send))?.answer;
  const { page, granted } = await credential.signIn(browser);
  onPage(page.href);
  await granted;
  const failure = await look(sendWith(send, credential, new Set()));
  if (failure) throw new Error(`The sign-in is stored, but the server did not take it: ${failure.message}`);
}
