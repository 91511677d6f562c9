import { lookup } from 'node:dns/promises';
import { setMaxListeners } from 'node:events';
import { isIP, type LookupFunction } from 'node:net';
import { pipeline, Transform } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls';
import { Agent, type Dispatcher } from 'undici';
import { ServerFailure, timedOut } from '../connector/failure.js';
import { type Fetch, fetchOver, type Send, sendThrough } from '../connector/send.js';
import { type AllowList, admitsAddress, isListed, namesHost, refusalOf } from './allow-list.js';
import { type Egress, hostOf, type Outlet, proxiedOutlet, type Vetter } from './proxy.js';

/** The IP addresses of a host name. */
export type Resolver = (hostName: string) => Promise<string[]>;

export interface Reach {
  allowList: AllowList;
  /** PEM certificates, trusted beside the usual roots. */
  ca?: string;
  egress?: Egress;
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

/** Where only the proxy can resolve outside names, a lookup here may hang. */
const LOOKUP_BEFORE_PROXY_MS = 2000;

const systemResolver: Resolver = async (hostName) =>
  (await lookup(hostName, { all: true })).map(({ address }) => address);

/** Connects only to addresses that the allow list admits. The signal ends the sockets that are still connecting. */
export function guardedAgent({ allowList, resolve = systemResolver, ca, egress }: Reach, signal?: AbortSignal): Outlet {
  const connecting = {
    secureContext: secureContextFor(ca),
    autoSelectFamily: true,
    ...(signal && { timeout: 0, signal }),
  };
  const direct = new Agent({ connect: { ...connecting, lookup: checkedLookup(allowList, resolve) } });
  if (!egress) return direct;
  const proxied = proxiedOutlet(egress.proxy, connecting, vetterFor(allowList, resolve));
  return {
    request: (request: Dispatcher.RequestOptions) =>
      (namesHost(egress.except, hostOf(new URL(String(request.origin)))) ? direct : proxied).request(request),
    destroy: (reason) => Promise.all([direct.destroy(reason ?? null), proxied.destroy(reason)]),
  } as Outlet;
}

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
    agent.destroy(reason).catch(() => {});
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

const noAdmittedAddress = (): ServerFailure =>
  new ServerFailure('refused', 'The host resolves to no address that LOOKOUT_PROBE_ALLOW admits');

/**
 * A proxy resolves a name for itself, and may get another answer. So it is given a name only if the operator listed it,
 * and nothing is known against it here. For any other it is given an address that was checked.
 */
function vetterFor(allowList: AllowList, resolve: Resolver): Vetter {
  return async (host) => {
    if (isIP(host)) return host;
    const listed = isListed(allowList, host);
    const resolving = resolve(host).catch((): string[] => []);
    const addresses = await (listed
      ? Promise.race([resolving, sleep<string[]>(LOOKUP_BEFORE_PROXY_MS, [], { ref: false })])
      : resolving);
    const admitted = addresses.filter((address) => admitsAddress(allowList, host, address));
    if (listed && admitted.length === addresses.length) return host;
    const address = admitted.find((one) => isIP(one) === 4) ?? admitted[0];
    if (address) return address;
    if (addresses.length > 0) throw noAdmittedAddress();
    throw new ServerFailure(
      'refused',
      'The host does not resolve here, and the proxy is given only names that LOOKOUT_PROBE_ALLOW lists',
    );
  };
}

/** The socket gets the very addresses that were checked, so a second DNS answer cannot swap them. */
function checkedLookup(allowList: AllowList, resolve: Resolver): LookupFunction {
  async function admittedAddresses(hostName: string): Promise<{ address: string; family: number }[]> {
    const admitted = (await resolve(hostName)).filter((address) => admitsAddress(allowList, hostName, address));
    if (admitted.length > 0) return admitted.map((address) => ({ address, family: isIP(address) }));
    throw noAdmittedAddress();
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
export function secureContextFor(ca: string | undefined): tls.SecureContext {
  let context = secureContexts.get(ca);
  if (!context) {
    // Node 20 cannot list the roots that its options and environment have added.
    const { getCACertificates } = tls as { getCACertificates?: () => string[] };
    context = tls.createSecureContext(ca ? { ca: [...(getCACertificates?.() ?? tls.rootCertificates), ca] } : {});
    secureContexts.set(ca, context);
  }
  return context;
}
