// `lookout gateway --sign-in`: the same sign-in as from a client, for a person at a terminal.
import { connectToRemote } from '../../connector/connect.js';
import type { ServerFailure } from '../../connector/failure.js';
import { lookAtServer } from '../../connector/sight.js';
import { type Credential, targetOf } from '../upstream/remote.js';
import { ruleFor } from './profile.js';
import { addressOf, chooseRemote, send } from './remotes.js';
import { SignedInCredential } from './sign-in.js';
import type { Host } from './way.js';

export async function signInFromTerminal(
  { registry, profile, environment }: Omit<Host, 'logger'>,
  serverId: string,
  { browser, onPage }: { browser: boolean; onPage(page: string): void },
): Promise<void> {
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
