import { lookup } from 'node:dns/promises';
import { setMaxListeners } from 'node:events';
import { isIP, type LookupFunction } from 'node:net';
import { pipeline, Transform } from 'node:stream';
import tls from 'node:tls';
import { Agent } from 'undici';
import { ServerFailure, timedOut } from '../connector/failure.js';
import { type Fetch, fetchOver, type Send, sendThrough } from '../connector/send.js';
import { type AllowList, admitsAddress, refusalOf } from './allow-list.js';

/** The IP addresses of a host name. */
export type Resolver = (hostName: string) => Promise<string[]>;

export interface Reach {
  allowList: AllowList;
  /** PEM certificates, trusted beside the usual roots. */
  ca?: string;
  resolve?: Resolver;
}

export interface GuardOptions extends Reach {
  /** For all requests together, bodies included. */
  timeoutMs: number;
  /** For all response bodies together, after decompression. */
  maxBytes: number;
}

/** One bounded piece of outbound work. Its connections are its own, so closing it leaves none behind. */
export interface Guard {
  send: Send;
  fetch: Fetch;
  timeoutMs: number;
  /** Aborted with a ServerFailure once the time or the bytes have run out, or the guard is closed. */
  signal: AbortSignal;
  close(): void;
}

const systemResolver: Resolver = async (hostName) =>
  (await lookup(hostName, { all: true })).map(({ address }) => address);

/** Connects only to addresses that the allow list admits. The signal ends the sockets that are still connecting. */
export const guardedAgent = ({ allowList, resolve = systemResolver, ca }: Reach, signal?: AbortSignal): Agent =>
  new Agent({
    connect: {
      lookup: checkedLookup(allowList, resolve),
      secureContext: secureContextFor(ca),
      autoSelectFamily: true,
      ...(signal && { timeout: 0, signal }),
    },
  });

export function requireAdmitted(allowList: AllowList, url: URL, from?: URL): void {
  const refusal = refusalOf(allowList, url.href);
  if (refusal) throw new ServerFailure('refused', from ? `A redirect was not followed. ${refusal}` : refusal);
}

export function openGuard(options: GuardOptions): Guard {
  const { allowList, timeoutMs, maxBytes } = options;
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const agent = guardedAgent(options, signal);

  function end(reason: ServerFailure): void {
    if (signal.aborted) return;
    clearTimeout(deadline);
    agent.destroy(reason, () => {});
    lifetime.abort(reason);
  }
  const close = (): void => end(new ServerFailure('cancelled', 'The request was cancelled'));
  const deadline = setTimeout(() => end(timedOut(timeoutMs)), timeoutMs);
  setMaxListeners(0, signal);

  let bytesRead = 0;
  const meter = (): Transform =>
    new Transform({
      transform(chunk: Buffer, _encoding, pass) {
        bytesRead += chunk.length;
        if (bytesRead > maxBytes)
          end(new ServerFailure('too_large', `The server sent more than ${maxBytes / 2 ** 20} MiB`));
        pass(signal.reason, chunk);
      },
    });

  const unmetered = sendThrough(agent, (url, from) => requireAdmitted(allowList, url, from));
  const send: Send = async (url, request) => {
    signal.throwIfAborted();
    const answer = await unmetered(url, request).catch((failure) => Promise.reject(signal.reason ?? failure));
    return { ...answer, body: pipeline(answer.body, meter(), () => {}) };
  };
  return { send, fetch: fetchOver(send, timeoutMs), timeoutMs, signal, close };
}

/** The socket gets the very addresses that were checked, so a second DNS answer cannot swap them. */
function checkedLookup(allowList: AllowList, resolve: Resolver): LookupFunction {
  async function admittedAddresses(hostName: string): Promise<{ address: string; family: number }[]> {
    const admitted = (await resolve(hostName)).filter((address) => admitsAddress(allowList, hostName, address));
    if (admitted.length > 0) return admitted.map((address) => ({ address, family: isIP(address) }));
    throw new ServerFailure('refused', 'The host resolves to no address that LOOKOUT_PROBE_ALLOW admits');
  }
  return (hostName, _options, callback) => {
    admittedAddresses(hostName).then(
      (addresses) => callback(null, addresses),
      (error) => callback(error, []),
    );
  };
}

const secureContexts = new Map<string | undefined, tls.SecureContext>();

/** Kept, because parsing the root certificates costs more than a whole probe. */
function secureContextFor(ca: string | undefined): tls.SecureContext {
  let context = secureContexts.get(ca);
  if (!context) {
    // Node 20 cannot list the roots that its options and environment have added.
    const { getCACertificates } = tls as { getCACertificates?: () => string[] };
    context = tls.createSecureContext(ca ? { ca: [...(getCACertificates?.() ?? tls.rootCertificates), ca] } : {});
    secureContexts.set(ca, context);
  }
  return context;
}
