// The way from the hosted gateway to a remote, for one caller.
import { connectToRemote, resumeSession } from '../../connector/connect.js';
import { challengeIn } from '../../connector/oauth/metadata.js';
import type { Caller } from '../../domain/access/caller.js';
import { sha256 } from '../../domain/digest.js';
import { reachableRemotes } from '../../launch/hosted.js';
import { credentialFor } from '../../outbound/probe/credentials.js';
import type { Approval } from '../../registry/gateway/approval.js';
import { gatewayOf } from '../../registry/gateway/parts.js';
import { connectPageFor } from '../../registry/gateway/sign-in.js';
import type { Registry } from '../../registry/registry.js';
import { NotConnected, Refusal } from '../errors.js';
import type { ClientTerms } from '../protocol/request.js';
import type { Route } from '../upstream/reconnector.js';
import { sendWith, targetOf } from '../upstream/remote.js';
import { ownCredential, sharedCredential } from './credentials.js';
import type { ServerSession } from './sessions.js';

/** What a link keeps from one route to the next. */
export interface Traveller {
  caller: Caller;
  client: ClientTerms;
  secrets: Set<string>;
  /** Which of the caller's connections it uses. */
  connectionId?: string;
  /** The server's session that the client's session id names. It outlives the link, and is joined once. */
  shared?: ServerSession;
  hasResumed?: boolean;
  invitation?: { key: string; page: string };
}

const INVITATIONS = {
  narrow: 'It needs wider permissions. Grant them',
  refused: 'Your saved login did not work. Connect your account',
};

export const bindingOf = (url: string, connectionId = ''): string => sha256(`${url} ${connectionId}`).slice(0, 16);

export function routeTo(registry: Registry, traveller: Traveller, { serverId: name, remotes }: Approval): Route {
  const { secrets } = traveller;
  const [{ send, credentials, limits }, [source]] = [gatewayOf(registry), reachableRemotes(remotes)];
  if (!source) throw new Refusal('It has no remote with a fixed URL, and the hosted gateway starts no package.');
  const given = credentialFor(credentials, { name, url: source.url });
  const credential = given
    ? sharedCredential(registry, given, source)
    : ownCredential(registry, traveller.caller.id, name, source, () => traveller.connectionId);
  const target = targetOf(source, sendWith(send, credential, secrets), limits, traveller.client);
  return {
    source,
    secrets,
    async connect(connecting) {
      const { shared, hasResumed } = traveller;
      traveller.hasResumed = true;
      const resumes = !hasResumed && shared?.binding === bindingOf(source.url, traveller.connectionId);
      return resumes ? resumeSession(target, shared, connecting) : connectToRemote(target, connecting);
    },
    turnedAway({ answer }) {
      if (given) return new Refusal("The server refused the operator's credential.");
      const { scopes, error } = challengeIn(answer);
      const isNarrow = error === 'insufficient_scope';
      if (answer?.status === 403 && traveller.connectionId && !isNarrow)
        return new Refusal('The server does not allow this for your account.');
      const why = isNarrow ? 'narrow' : traveller.connectionId ? 'refused' : undefined;
      const key = [why, ...scopes].join(' ');
      // The text must not vary: lists are compared, and a new text would be announced as a change.
      if (traveller.invitation?.key !== key)
        traveller.invitation = { key, page: connectPageFor(registry, traveller.caller.id, name, scopes, why) };
      const { page } = traveller.invitation;
      return new NotConnected(`${why ? INVITATIONS[why] : 'Connect your account'} at ${page}`, page);
    },
  };
}
