// Reaching a remote, with a credential that goes to its own origin and nowhere else.
import type { Schemas } from '../client/index.js';
import type { RemoteTarget } from '../connector/connect.js';
import { discard, type HttpAnswer, type Send } from '../connector/send.js';
import { httpFirst } from '../launch/ways.js';
import { type ClientTerms, isModern } from './exchange.js';
import type { Limits } from './link.js';

export type Remote = Schemas['DiscoveredRemote'];

export interface Credential {
  origin: string;
  /** Without it, the token is a bearer token. */
  header?: string;
  /** Undefined to ask without one. It may throw NotConnected. */
  token(): Promise<string | undefined>;
  /** The server has refused this token. Returns whether there may be another. */
  renew(refused: string): Promise<boolean>;
}

const SMALLEST_READ_LIMIT = 8 * 2 ** 20;
const KEPT_SECRETS = 8;
const SICK: Schemas['HealthStatus'][] = ['unreachable', 'not_mcp'];

export const readLimitOf = ({ maxResultBytes }: Limits): number => Math.max(SMALLEST_READ_LIMIT, 2 * maxResultBytes);

/** Those with a fixed URL, the healthy before the sick. */
export function reachableRemotes({ remotes }: Schemas['Discovery']): Remote[] {
  const sickness = ({ health }: Remote): number => Number(SICK.includes(health.status));
  const fixed = remotes.filter(({ url }) => !url.includes('{') && URL.canParse(url));
  return httpFirst(fixed).sort((a, b) => sickness(a) - sickness(b));
}

export const targetOf = ({ url, type }: Remote, send: Send, limits: Limits, client: ClientTerms): RemoteTarget => ({
  url: new URL(url),
  type,
  send,
  maxBytes: readLimitOf(limits),
  prefersSession: !isModern(client),
});

/** A 401 says that the request has not run, so it is sent again with a new token. `sent` gathers the last tokens. */
export function sendWith(send: Send, credential: Credential, sent: Set<string>): Send {
  const { origin, header } = credential;
  return async (url, request) => {
    function sendAs(token: string | undefined): Promise<HttpAnswer> {
      if (token === undefined) return send(url, request);
      const bare = token.replace(/^Bearer /i, '');
      if (sent.add(bare).size > KEPT_SECRETS) sent.delete([...sent][0] as string);
      const headers = header ? { [header.toLowerCase()]: token } : { authorization: `Bearer ${bare}` };
      return send(url, { ...request, secretHeadersFor: (next) => (next.origin === origin ? headers : {}) });
    }
    const token = await credential.token();
    const answer = await sendAs(token);
    if (answer.status !== 401 || token === undefined) return answer;
    discard(answer);
    const next = (await credential.renew(token)) ? await credential.token() : token;
    return next === token ? answer : sendAs(next);
  };
}
