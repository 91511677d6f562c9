// The way from this machine to a remote.
import { getGlobalDispatcher } from 'undici';
import type { Schemas } from '../../client/index.js';
import { connectToRemote } from '../../connector/connect.js';
import { requireSameOrigin, sendThrough } from '../../connector/send.js';
import { reachableRemotes } from '../../launch/hosted.js';
import { NotConnected, Refusal } from '../errors.js';
import { type ClientRequest, opensLinks } from '../protocol/request.js';
import { type Remote, sendWith, targetOf } from '../upstream/remote.js';
import { ignore } from '../waiting.js';
import { givenCredential, type Surroundings } from './credentials.js';
import type { Profile, Rule } from './profile.js';
import { SignedInCredential } from './sign-in.js';
import type { Way } from './way.js';

export const send = sendThrough(getGlobalDispatcher(), requireSameOrigin);

export function chooseRemote(discovery: Schemas['Discovery'], { credential }: Rule): Remote {
  const remotes = reachableRemotes(discovery.remotes);
  if (remotes.length === 0)
    throw new Refusal(
      'It has no remote with a fixed URL, and the gateway starts no package unless the profile gives that server "package: true".',
      'no_remote',
    );
  const chosen = remotes.find(({ url }) => !credential || new URL(url).origin === credential.origin);
  if (chosen) return chosen;
  const origins = [...new Set(remotes.map(({ url }) => new URL(url).origin))].join(' or ');
  throw new NotConnected(
    `Its credential is bound to ${credential?.origin}, but it is at ${origins}. If that is right, change the origin in the profile.`,
  );
}

function howToConnect({ url, authorisation }: Remote, { credential }: Rule): string {
  if (credential?.oauth) return 'It needs a sign-in, which its connect tool begins.';
  const { issuers = [], scopes = [] } = authorisation ?? {};
  const from = issuers.length > 0 ? ` from ${issuers.join(' or ')}` : '';
  const token = `a token${from}${scopes.length > 0 ? ` with the scopes ${scopes.join(' ')}` : ''}`;
  if (credential) return `It refused the profile's credential. It needs ${token}.`;
  const signIn = ` ${from ? 'To' : 'If it lets you'} sign in by browser, write "oauth: true" in place of env.`;
  return `It needs ${token}. In the gateway's profile give it "credential: { origin: ${new URL(url).origin}, env: A_VARIABLE }", set that variable to the token, and restart the gateway.${signIn}`;
}

export function remoteWay(
  rule: Rule,
  { terms, codec }: Pick<ClientRequest, 'terms' | 'codec'>,
  surroundings: Surroundings & Pick<Profile, 'limits'>,
): Way {
  const secrets = new Set<string>();
  const given = rule.credential && !rule.credential.oauth ? givenCredential(rule.credential, surroundings) : undefined;
  let signedIn: SignedInCredential | undefined;

  async function invite(onGranted: () => void): Promise<NotConnected | undefined> {
    if (!signedIn) return undefined;
    // A client that can open the page asks the person first. Otherwise the page is opened for them.
    const { page, granted, trouble } = await signedIn.signIn(!opensLinks(terms));
    granted.then(onGranted).catch(ignore);
    return new NotConnected(`${trouble}Sign in at ${page.href}`, page.href);
  }

  return {
    secrets,
    signIn: invite,
    routeTo(discovery) {
      const source = chooseRemote(discovery, rule);
      if (signedIn?.remote.url === source.url) signedIn.remote = source;
      else if (rule.credential?.oauth)
        signedIn = new SignedInCredential(discovery.serverId, source, rule.credential, surroundings);
      const credential = given ?? signedIn;
      const target = targetOf(
        source,
        credential ? sendWith(send, credential, secrets) : send,
        surroundings.limits,
        codec,
      );
      return {
        source,
        binding: source.url,
        connect: (connecting) => connectToRemote(target, connecting),
        turnedAway({ answer }) {
          if (signedIn) signedIn.refusal = answer;
          return new NotConnected(howToConnect(source, rule));
        },
      };
    },
  };
}
