// `lookout gateway --sign-in`: the same sign-in as from a client, for a person at a terminal.
import { connectToRemote } from '../../connector/connect.js';
import type { ServerFailure } from '../../connector/failure.js';
import { lookAtServer } from '../../connector/sight.js';
import { readLimitOf, sendWith } from '../upstream/remote.js';
import { ruleFor } from './profile.js';
import { chooseRemote, send } from './remotes.js';
import { SignedInCredential } from './sign-in.js';
import type { Host } from './way.js';

export async function signInFromTerminal(
  { registry, profile, environment }: Omit<Host, 'logger'>,
  serverId: string,
  { browser, onPage }: { browser: boolean; onPage(page: string): void },
): Promise<void> {
  const rule = ruleFor(profile, serverId);
  if (!rule?.credential?.oauth) throw new Error(`The profile gives ${serverId} no credential with "oauth: true"`);
  const remote = chooseRemote(await registry.discover(serverId), rule);
  const credential = new SignedInCredential(serverId, remote, rule.credential, { ...profile, environment });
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
