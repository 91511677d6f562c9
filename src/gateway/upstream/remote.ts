// Reaching a remote, with a credential that goes to its own origin and nowhere else.
import type { Schemas } from '../../client/index.js';
import type { RemoteTarget } from '../../connector/connect.js';
import { discard, type HttpAnswer, type Send } from '../../connector/send.js';
import type { Codec } from '../protocol/request.js';
import type { Limits } from './upstream.js';

export type Remote = Schemas['DiscoveredRemote'];

export interface Credential {
  /** Whether the credential may be sent to this URL. */
  isFor(url: URL): boolean;
  /** The header that carries the token as it is. By default it goes as `Authorization: Bearer`. */
  header?: string;
  /** The token, or undefined to send the request without one. It may throw NotConnected. */
  token(): Promise<string | undefined>;
  /** The server has refused this token. Returns whether there may be another. */
  renew(refused: string): Promise<boolean>;
}

const SMALLEST_READ_LIMIT = 8 * 2 ** 20;
const KEPT_SECRETS = 8;

export const readLimitOf = ({ maxResultBytes }: Limits): number => Math.max(SMALLEST_READ_LIMIT, 2 * maxResultBytes);

export const targetOf = ({ url, type }: Remote, send: Send, limits: Limits, codec: Codec): RemoteTarget => ({
  url: new URL(url),
  type,
  send,
  maxBytes: readLimitOf(limits),
  prefersSession: codec.hasSessions,
});

/** A 401 says that the request has not run, so it is sent again with a new token. `sent` gathers the last tokens. */
export function sendWith(send: Send, credential: Credential, sent: Set<string>): Send {
  return async (url, request) => {
    function sendAs(token: string | undefined): Promise<HttpAnswer> {
      if (token === undefined) return send(url, request);
      const bare = token.replace(/^Bearer /i, '');
      // Kept without a prefix such as "Bearer", which a server may leave out when it repeats the secret.
      if (sent.add(token.replace(/^\w+ /, '')).size > KEPT_SECRETS) sent.delete([...sent][0] as string);
      const { header } = credential;
      const headers = header ? { [header.toLowerCase()]: token } : { authorization: `Bearer ${bare}` };
      return send(url, { ...request, secretHeadersFor: (next) => (credential.isFor(next) ? headers : {}) });
    }
    const token = await credential.token();
    const answer = await sendAs(token);
    if (answer.status !== 401 || token === undefined) return answer;
    discard(answer);
    const next = (await credential.renew(token)) ? await credential.token() : token;
    return next === token ? answer : sendAs(next);
  };
}
