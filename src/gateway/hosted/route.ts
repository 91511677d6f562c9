// The way from the hosted gateway to a remote.
import { connectToRemote, resumeSession } from '../../connector/connect.js';
import { ServerFailure } from '../../connector/failure.js';
import type { Meter } from '../../connector/reading.js';
import { sha256 } from '../../domain/digest.js';
import { credentialFor } from '../../outbound/probe/credentials.js';
import type { Approval } from '../../registry/gateway/approval.js';
import { gatewayOf } from '../../registry/gateway/parts.js';
import type { Limiter } from '../../registry/limiter.js';
import type { Registry } from '../../registry/registry.js';
import type { Codec } from '../protocol/request.js';
import type { Route } from '../upstream/reconnector.js';
import { sendWith, targetOf } from '../upstream/remote.js';
import { ownCredential, sharedCredential } from './credentials.js';
import type { ServerSession } from './sessions.js';

/** Where a caller's requests to a server go, as things stood at one position of the event log. */
export interface Destination {
  serverId: string;
  remote: Approval['remotes'][number];
  /** The caller's own account there, unless the operator gives a credential. */
  account?: { userId: string; id: string };
  position: number;
}

export interface Routing {
  registry: Registry;
  codec: Codec;
  secrets: Set<string>;
  /** The latest. Its URL and account are those that the route was made for. */
  destination(): Destination;
  /** Gives the server's session to join, at the first connection only. */
  takeSession(): ServerSession | undefined;
  /** The room for answers, and whose share they count against. */
  room: Limiter;
  owner: string;
}

/** Room is taken in steps of this size, and a smaller answer takes none. */
const STEP_BYTES = 256 * 1024;

export const bindingOf = ({ remote, account }: Destination): string =>
  sha256(`${remote.url} ${account?.id ?? ''}`).slice(0, 16);

function meterFor({ room, owner }: Routing): Meter {
  const releases: (() => void)[] = [];
  return (bytes) => {
    const steps = Math.floor(bytes / STEP_BYTES);
    while (releases.length > steps) releases.pop()?.();
    try {
      while (releases.length < steps) releases.push(room.take(owner, STEP_BYTES));
    } catch {
      throw new ServerFailure('too_large', 'The server answered, but the gateway has no room for so much just now');
    }
  };
}

export function routeTo(routing: Routing): Route {
  const { registry, codec, secrets } = routing;
  const { send, credentials, limits } = gatewayOf(registry);
  const destination = routing.destination();
  const { serverId: name, remote, account } = destination;
  const given = credentialFor(credentials, { name, url: remote.url });
  const latest = (): Destination['remote'] =>
    routing.destination().remote.url === remote.url ? routing.destination().remote : remote;
  const credential = given
    ? sharedCredential(registry, given, remote)
    : account && ownCredential(registry, account, name, latest);
  const target = {
    ...targetOf(remote, credential ? sendWith(send, credential, secrets) : send, limits, codec),
    meter: () => meterFor(routing),
  };
  const binding = bindingOf(destination);
  return {
    binding,
    async connect(connecting) {
      const session = routing.takeSession();
      return session?.binding === binding
        ? resumeSession(target, session, connecting)
        : connectToRemote(target, connecting);
    },
  };
}
