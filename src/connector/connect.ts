// Finds a protocol revision and a transport that the server understands. Real servers refuse an unknown one in all
// sorts of ways, so any failure leads to the next attempt.

import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { TASKS } from '../offers/extensions.js';
import { Connection, type Greeting, type Identity, type Introduction, withEnvelope } from './connection.js';
import { type FailureKind, notMcp, RPC_CODES, RpcFailure, ServerFailure, timedOut } from './failure.js';
import { modernHeaders } from './headers.js';
import { HttpChannel, type HttpTarget } from './http-channel.js';
import {
  type Channel,
  hasFields,
  type Inbox,
  LEGACY_VERSIONS,
  META,
  MODERN_VERSION,
  type Result,
  requireFields,
  withoutExtension,
} from './messages.js';
import { Peer } from './peer.js';
import { SseChannel } from './sse-channel.js';
import { StdioChannel, type StdioTarget } from './stdio-channel.js';

export interface Connecting extends Introduction {
  /** For all attempts together. */
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface RemoteTarget extends HttpTarget {
  /** What the entry says. The other transport is tried too. */
  type: 'streamable-http' | 'sse';
  /** For a legacy client, since some servers of both eras ask and notify only in a legacy session. */
  prefersSession?: boolean;
}

type Attempt = (signal: AbortSignal) => Promise<Connection>;
type Handshake = (peer: Peer, connecting: Connecting) => Promise<Greeting>;

/** How long a silent attempt goes on alone, and how long a last guess is given. */
const PATIENCE_MS = 3000;
/** Failures that have nothing to do with the revision or transport, so another attempt would fail in the same way. */
const FINAL_KINDS: FailureKind[] = ['refused', 'network', 'busy', 'too_large', 'redirect', 'cancelled', 'timeout'];

const unknownVersion = (): ServerFailure =>
  new ServerFailure('invalid', 'The server speaks no protocol version that the registry knows');

function greetingOf(result: Result, version: string, supportedVersions: string[], identity: unknown): Greeting {
  const { capabilities, instructions } = result;
  const isNamed = hasFields(identity) && typeof identity.name === 'string' && typeof identity.version === 'string';
  return {
    version,
    supportedVersions,
    capabilities: requireFields(capabilities ?? {}) as Greeting['capabilities'],
    instructions: typeof instructions === 'string' ? instructions : undefined,
    identity: isNamed ? (identity as unknown as Identity) : undefined,
  };
}

const discover: Handshake = async (peer, connecting) => {
  peer.announcesCancellation = !(peer.channel instanceof HttpChannel);
  if (peer.channel instanceof HttpChannel) peer.channel.version = MODERN_VERSION;
  const asking = { ...connecting, headers: modernHeaders('server/discover', {}) };
  const result = await peer.request('server/discover', withEnvelope(connecting, {}), asking);
  const { supportedVersions: versions, _meta } = result;
  if (!Array.isArray(versions) || versions.some((version) => typeof version !== 'string')) throw notMcp();
  if (!versions.includes(MODERN_VERSION)) throw unknownVersion();
  return greetingOf(result, MODERN_VERSION, versions, _meta?.[META.serverInfo] ?? result.serverInfo);
};

const initialize: Handshake = async (peer, connecting) => {
  const { name } = connecting;
  const capabilities = withoutExtension(connecting.capabilities, TASKS);
  const params = { protocolVersion: LEGACY_VERSIONS[0], capabilities, clientInfo: { name, version: '1' } };
  const result = await peer.request('initialize', params, connecting);
  const { protocolVersion: version, serverInfo } = result;
  if (typeof version !== 'string') throw notMcp();
  if (!LEGACY_VERSIONS.includes(version)) throw unknownVersion();
  if (peer.channel instanceof HttpChannel) peer.channel.version = version;
  // A server that refuses this notice, or is slow to take it, often works all the same.
  await peer.notify('notifications/initialized').catch(() => {});
  return greetingOf(result, version, [version], serverInfo);
};

function attempt(open: (inbox: Inbox) => Channel, handshake: Handshake, connecting: Connecting): Attempt {
  return async (signal) => {
    signal.throwIfAborted();
    const peer = new Peer(open, connecting);
    const onAbort = (): void => peer.end(signal.reason);
    signal.addEventListener('abort', onAbort);
    try {
      const greeting = await handshake(peer, { ...connecting, signal: undefined, onRequest: undefined });
      signal.throwIfAborted();
      return new Connection(peer, greeting, connecting);
    } catch (failure) {
      await peer.close();
      const isOtherVersion = failure instanceof RpcFailure && failure.fault.code === RPC_CODES.unsupportedVersion;
      throw isOtherVersion ? unknownVersion() : failure;
    } finally {
      signal.removeEventListener('abort', onAbort);
    }
  };
}

/** Runs an attempt with a signal that also ends when the attempt does, or when its time is up. */
async function scoped(outer: AbortSignal | undefined, run: Attempt, timeoutMs?: number): Promise<Connection> {
  outer?.throwIfAborted();
  const scope = new AbortController();
  const onAbort = (): void => scope.abort(outer?.reason);
  const timer = timeoutMs ? setTimeout(() => scope.abort(timedOut(timeoutMs)), timeoutMs) : undefined;
  outer?.addEventListener('abort', onAbort);
  return run(scope.signal).finally(() => {
    clearTimeout(timer);
    outer?.removeEventListener('abort', onAbort);
    scope.abort(new ServerFailure('cancelled', 'Another way was quicker'));
  });
}

/** Anything but a ServerFailure is the caller's own, such as a missing credential. */
const isFinal = (failure: unknown): boolean =>
  !(failure instanceof ServerFailure) || FINAL_KINDS.includes(failure.kind);

/** Picks the more informative of two failures: one that says more than "this revision or transport is unknown". */
const moreTelling = (preferred: ServerFailure, other: ServerFailure): ServerFailure =>
  preferred.kind === 'invalid' && other.kind === 'unauthorised' ? other : preferred;

/** The second starts when the first fails or is silent for a while, and the first to succeed is taken. */
function either(first: Attempt, second: Attempt, patienceMs: number, prefersFirstFailure: boolean): Attempt {
  return (outer) =>
    scoped(outer, (signal) => {
      const leading = first(signal);
      const failed = leading.then(
        () => new Promise(() => {}),
        (failure) => (isFinal(failure) ? Promise.reject(failure) : undefined),
      );
      const following = Promise.race([failed, sleep(patienceMs, null, { signal })]).then(() => second(signal));
      return Promise.any([leading, following]).then(
        (winner) => {
          for (const each of [leading, following])
            each.then(
              (one) => (one === winner ? undefined : one.close()),
              () => {},
            );
          return winner;
        },
        ({ errors: [one, other] }: AggregateError) => {
          if (signal.aborted) throw signal.reason;
          if (isFinal(one)) throw one;
          throw prefersFirstFailure ? moreTelling(one, other) : moreTelling(other, one);
        },
      );
    });
}

/** The other transport is only a guess, so it gets little time, and its failure is seldom the one reported. */
function orOtherTransport(declared: Attempt, guess: Attempt): Attempt {
  return (signal) =>
    declared(signal).catch((failure: ServerFailure) => {
      const status = failure.answer?.status ?? 0;
      if (isFinal(failure) || status === 401 || status > 501) throw failure;
      return scoped(signal, guess, PATIENCE_MS).catch((other) => Promise.reject(moreTelling(failure, other)));
    });
}

export function connectToRemote(target: RemoteTarget, connecting: Connecting): Promise<Connection> {
  const openHttp = (inbox: Inbox): Channel => new HttpChannel(target, inbox);
  const modern = attempt(openHttp, discover, connecting);
  const legacy = attempt(openHttp, initialize, connecting);
  const overSse = attempt((inbox) => new SseChannel(target, inbox), initialize, connecting);
  const patienceMs = Math.min(PATIENCE_MS, connecting.timeoutMs / 3);
  const inSession: Attempt = async (signal) => {
    const connection = await legacy(signal);
    if (connection.sessionId) return connection;
    const better = await scoped(signal, modern, patienceMs).catch(() => undefined);
    if (better) await connection.close();
    return better ?? connection;
  };
  const overHttp = target.prefersSession
    ? either(inSession, modern, 2 * patienceMs, true)
    : either(modern, legacy, patienceMs, false);
  const ways = target.type === 'sse' ? orOtherTransport(overSse, overHttp) : orOtherTransport(overHttp, overSse);
  return scoped(connecting.signal, ways, connecting.timeoutMs);
}

/** Joins a legacy session that another connection opened. */
export function resumeSession(
  target: HttpTarget,
  { sessionId, greeting, cookies }: { sessionId: string; greeting: Greeting; cookies?: [string, string][] },
  introduction: Introduction,
): Connection {
  const open = (inbox: Inbox): Channel =>
    Object.assign(new HttpChannel(target, inbox, new Map(cookies)), { sessionId, version: greeting.version });
  return new Connection(new Peer(open, introduction, randomInt(2 ** 20, 2 ** 30)), greeting, introduction);
}

/** The legacy handshake goes first, because many programs crash or fall silent on a method that they do not know. */
export function connectToProgram(target: StdioTarget, connecting: Connecting): Promise<Connection> {
  const open = (inbox: Inbox): Channel => new StdioChannel(target, inbox);
  const ways: Attempt = (signal) =>
    attempt(
      open,
      initialize,
      connecting,
    )(signal).catch((failure: ServerFailure) => {
      if (failure.kind !== 'invalid') throw failure;
      return attempt(open, discover, connecting)(signal);
    });
  return scoped(connecting.signal, ways, connecting.timeoutMs);
}

export const speaksSse = ({ peer }: Connection): boolean => peer.channel instanceof SseChannel;

export const cookiesOf = ({ peer: { channel } }: Connection): [string, string][] =>
  channel instanceof HttpChannel ? [...channel.cookies] : [];
