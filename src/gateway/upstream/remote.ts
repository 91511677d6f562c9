// Reaching a remote, with a credential that goes to its own origin and nowhere else.
import type { Schemas } from '../../client/index.js';
import type { RemoteTarget } from '../../connector/connect.js';
import { discard, type HttpAnswer, type Send, withHeaders } from '../../connector/send.js';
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
const KEPT_SECRETS = 64;
/** A shorter one is more likely a setting, such as a language, which a result may hold for other reasons. */
const SHORTEST_SECRET_COOKIE = 16;

export const readLimitOf = ({ maxResultBytes }: Limits): number => Math.max(SMALLEST_READ_LIMIT, 2 * maxResultBytes);

/** Keeps the last ones, for redaction. A scheme such as "Bearer" is left out, as a server that repeats the secret may. */
function noteSecret(secrets: Set<string>, secret: string): void {
  const bare = secret.replace(/^\w+ /, '');
  secrets.delete(bare);
  if (secrets.add(bare).size > KEPT_SECRETS) secrets.delete([...secrets][0] as string);
}

/** A 401 says that the request has not run, so it is sent again with a new token. */
function sendWith(send: Send, credential: Credential, secrets: Set<string>): Send {
  return async (url, request) => {
    function sendAs(token: string | undefined): Promise<HttpAnswer> {
      if (token === undefined) return send(url, request);
      noteSecret(secrets, token);
      const { header } = credential;
      const headers = header
        ? { [header.toLowerCase()]: token }
        : { authorization: `Bearer ${token.replace(/^Bearer /i, '')}` };
      const others = request.secretHeadersFor;
      return send(url, {
        ...request,
        secretHeadersFor: (next) => ({ ...others?.(next), ...(credential.isFor(next) && headers) }),
      });
    }
    const token = await credential.token();
    const answer = await sendAs(token);
    if (answer.status !== 401 || token === undefined) return answer;
    discard(answer);
    const next = (await credential.renew(token)) ? await credential.token() : token;
    return next === token ? answer : sendAs(next);
  };
}

export const fixedCredential = (header: string, value: string, isFor: Credential['isFor']): Credential => ({
  isFor,
  header,
  token: async () => value,
  renew: async () => false,
});

/** A remote with its variables filled in, and all that goes with each request to it. */
export interface Address {
  url: string;
  type: Remote['type'];
  headers: Record<string, string>;
  /** Of two that set one header, the first wins. */
  credentials: Credential[];
  /** Gathers what the server must not repeat to a client. */
  secrets: Set<string>;
  /** Those that are only a part of a header, or of the URL. */
  givenSecrets?: string[];
}

export function targetOf(
  address: Address,
  plain: Send,
  limits: Limits,
  codec: Pick<Codec, 'hasSessions'>,
): RemoteTarget {
  const { url, type, headers, credentials, secrets, givenSecrets = [] } = address;
  const send = credentials.reduce(
    (inner, credential) => sendWith(inner, credential, secrets),
    withHeaders(plain, headers),
  );
  const spellings = new Set(givenSecrets.flatMap((secret) => [secret, encodeURIComponent(secret)]));
  return {
    url: new URL(url),
    type,
    send(...request) {
      for (const secret of spellings) noteSecret(secrets, secret);
      return send(...request);
    },
    onCookie: (value) => value.length >= SHORTEST_SECRET_COOKIE && noteSecret(secrets, value),
    maxBytes: readLimitOf(limits),
    prefersSession: codec.hasSessions,
  };
}
