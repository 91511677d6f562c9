// The way out through the operator's proxy.
import { isIP, type Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { Agent, buildConnector, type Dispatcher } from 'undici';
import { failureOfNetwork, ServerFailure } from '../connector/failure.js';
import type { AllowList } from './allow-list.js';

export interface Egress {
  /** It may hold a user and a password. */
  proxy: string;
  /** The hosts that are reached directly. */
  except: AllowList;
}

export type Outlet = Pick<Dispatcher, 'request'> & { destroy(reason?: Error): Promise<unknown> };

/** What to give the proxy for a host: that host, or an address of it. It throws for one that must not be reached. */
export type Vetter = (host: string) => Promise<string>;

type Connecting = buildConnector.BuildOptions & { signal?: AbortSignal };

const TUNNEL_MS = 10_000;

export const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

export class ProxyRefusal extends ServerFailure {
  constructor(readonly status: number) {
    super('network', `The proxy answered HTTP ${status}`);
  }
}

export class ProxyClient {
  readonly #agent: Agent;
  readonly #to: { origin: string; servername: string };
  readonly #headers: Record<string, string>;

  constructor(proxy: string, connecting: Connecting) {
    const url = new URL(proxy);
    const credentials = Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64');
    this.#agent = new Agent({ connect: connecting, headersTimeout: TUNNEL_MS });
    // Or the proxy's certificate would be checked against the Host header, which names the server.
    this.#to = { origin: url.origin, servername: isIP(hostOf(url)) ? '' : url.hostname };
    this.#headers = url.username || url.password ? { 'proxy-authorization': `Basic ${credentials}` } : {};
  }

  async tunnel(host: string, port: string): Promise<Socket> {
    const path = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
    const { statusCode, socket } = await this.#agent
      .connect({ ...this.#to, path, headers: { ...this.#headers, host: path } })
      .catch((error) => {
        throw new ServerFailure('network', `The proxy gave no answer. ${failureOfNetwork(error).message}`);
      });
    socket.on('error', () => {});
    if (statusCode >= 200 && statusCode < 300) return socket as Socket;
    socket.destroy();
    throw new ProxyRefusal(statusCode);
  }

  /** Plain HTTP, for which most proxies open no tunnel. */
  async forward(url: URL, request: Dispatcher.RequestOptions): Promise<Dispatcher.ResponseData> {
    const headers = { ...request.headers, ...this.#headers, host: url.host };
    const answer = await this.#agent
      .request({ ...request, ...this.#to, path: url.origin + request.path, headers })
      .catch((error) => {
        const { kind, message } = failureOfNetwork(error);
        throw error instanceof ServerFailure ? error : new ServerFailure(kind, `The proxy gave no answer. ${message}`);
      });
    const isProxys = 'x-squid-error' in answer.headers || /;\s*error=/.test(String(answer.headers['proxy-status']));
    // A 502 or a 504 stays as it is, since the server may have acted.
    if (answer.statusCode !== 407 && !(isProxys && answer.statusCode === 403)) return answer;
    answer.body.on('error', () => {}).destroy();
    throw new ProxyRefusal(answer.statusCode);
  }

  destroy(reason?: Error): Promise<void> {
    return this.#agent.destroy(reason ?? null);
  }
}

/** TLS runs from here to the server, inside the tunnel, so the proxy sees no credential and cannot stand in for it. */
export function proxiedOutlet(proxy: string, connecting: Connecting, vet: Vetter): Outlet {
  const client = new ProxyClient(proxy, connecting);
  const secure = buildConnector(connecting);
  const tunnelled = new Agent({
    async connect(options, callback) {
      const isSecure = options.protocol === 'https:';
      let httpSocket: Socket;
      try {
        httpSocket = await client.tunnel(await vet(options.hostname), options.port || (isSecure ? '443' : '80'));
      } catch (error) {
        return callback(error as Error, null);
      }
      if (isSecure) secure({ ...options, httpSocket }, callback);
      else callback(null, httpSocket);
    },
  });
  return {
    async request(request: Dispatcher.RequestOptions) {
      const url = new URL(String(request.origin));
      const isForwarded = url.protocol === 'http:' && (await vet(hostOf(url))) === hostOf(url);
      return isForwarded ? client.forward(url, request) : tunnelled.request(request);
    },
    destroy: (reason) => Promise.all([tunnelled.destroy(reason ?? null), client.destroy(reason)]),
  } as Outlet;
}
