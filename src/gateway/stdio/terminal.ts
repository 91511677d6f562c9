// `lookout gateway --sign-in` and `--sign-out`, for a person at a terminal.
import { connectToRemote } from '../../connector/connect.js';
import type { ServerFailure } from '../../connector/failure.js';
import { SignInFailure } from '../../connector/oauth/sign-in-failure.js';
import { lookAtServer } from '../../connector/sight.js';
import { type Credential, targetOf } from '../upstream/remote.js';
import { ruleFor } from './profile.js';
import { addressOf, type Choice, chooseRemote, send } from './remotes.js';
import { SignedInCredential } from './sign-in.js';
import type { Host } from './way.js';

async function credentialAt(
  { registry, profile, environment }: Omit<Host, 'logger'>,
  serverId: string,
): Promise<{ choice: Choice; credential: SignedInCredential }> {
  const rule = ruleFor(profile, serverId);
  if (!rule?.credential?.oauth) throw new Error(`The profile gives ${serverId} no credential with "oauth: true"`);
  const surroundings = { ...profile, environment };
  const choice = chooseRemote(await registry.discover(serverId), rule, surroundings);
  const credential = new SignedInCredential(
    serverId,
    { ...choice.remote, url: choice.url },
    rule.credential,
    surroundings,
  );
  return { choice, credential };
}

/** Returns what happened, in a sentence. */
export async function signOutFromTerminal(host: Omit<Host, 'logger'>, serverId: string): Promise<string> {
  const { credential } = await credentialAt(host, serverId);
  const isRevoked = await credential.signOut().catch((error) => {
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
  const { choice, credential } = await credentialAt(host, serverId);
  const looking = { name: 'lookout-gateway', timeoutMs: profile.limits.timeoutSeconds * 1000 };
  async function look(token?: Credential): Promise<ServerFailure | undefined> {
    const target = targetOf(addressOf(choice, token, new Set()), send, profile.limits, { hasSessions: false });
    return (await lookAtServer((connecting) => connectToRemote(target, connecting), looking)).failure;
  }
  credential.refusal = (await look())?.answer;
  const { page, granted } = await credential.signIn(browser);
  onPage(page.href);
  await granted;
  const failure = await look(credential);
  if (failure) throw new Error(`The sign-in is stored, but the server did not take it: ${failure.message}`);
}
