import { InsecureTokenEndpointError } from '@modelcontextprotocol/client';
import { ServerFailure } from '../failure.js';

/** What may mend a failure. Each names a setting of `IssuerSettings`. */
const REMEDIES = {
  issuer: 'If it does support PKCE, name it as `issuer`',
  ownIssuer: 'If the server itself has /authorize and /token, with PKCE, name its origin as `issuer`',
  registration: 'Register a client there by hand, and give its `clientId`',
  client: 'Check `clientId` and `clientSecret`',
  scope: 'Say which scopes to ask for with `scope`',
  resource: "If it does not take the server's URL as a resource, set `resource` to false or to another value",
  metadataIssuer: 'If both names are of one issuer, give the one in its metadata as `metadataIssuer`',
  prompt: 'If only an administrator may consent there, set `parameters: { prompt: select_account }`',
  refreshToken:
    'If it gives one only on request, add that to `scope`, or set `parameters` such as `{ access_type: offline }`',
};

interface Details extends ErrorOptions {
  /** The issuer said no, so asking again would not help. */
  isRefusal?: boolean;
  /** The issuer's error code, and its HTTP status. */
  code?: string;
  status?: number;
  remedy?: keyof typeof REMEDIES;
}

/** Its message holds no token, and none of the issuer's words but a standard code. */
export class SignInFailure extends Error {
  constructor(
    message: string,
    readonly details: Details = {},
  ) {
    super(message, details);
  }

  /** `place` is where the reader's settings for an issuer are. */
  explain(place: string): string {
    const { remedy } = this.details;
    return remedy ? `${this.message}. ${REMEDIES[remedy]} in ${place}` : this.message;
  }
}

/** Why an account has ended with its first token. */
export const noRefreshToken = (): SignInFailure =>
  new SignInFailure('the issuer gave no refresh token', { remedy: 'refreshToken' });

const REMEDY_BY_CODE = new Map<string | undefined, Details['remedy']>([
  ['invalid_client', 'client'],
  ['unauthorized_client', 'client'],
  ['invalid_scope', 'scope'],
  ['invalid_target', 'resource'],
  ['invalid_resource', 'resource'],
]);
const PASSING_CODES = ['server_error', 'temporarily_unavailable', 'slow_down', 'too_many_requests', 'ratelimited'];
const CONSENT_CODES = ['access_denied', 'consent_required', 'interaction_required'];

/**
 * An issuer's error, from a redirect or with a `status`. Issuers have codes of their own for a dead token, and some send
 * them with a 200, so any code counts as a refusal unless it or the status says that the trouble will pass.
 */
export function failureOfIssuer(
  error: unknown,
  { status, resource, asksConsent }: { status?: number; resource?: string; asksConsent?: boolean },
): SignInFailure {
  const code = typeof error === 'string' && /^[a-z_]{1,40}$/.test(error) ? error : undefined;
  const refusing = error ? [undefined, 200, 400, 401, 403] : [undefined, 400, 401];
  const isRefusal = refusing.includes(status) && !PASSING_CODES.includes(code ?? '');
  let remedy = REMEDY_BY_CODE.get(code);
  if (resource && code === 'invalid_request') remedy = 'resource';
  if (asksConsent && CONSENT_CODES.includes(code ?? '')) remedy = 'prompt';
  const answer = code ?? (status && status !== 200 ? `HTTP ${status}` : 'with an error');
  return new SignInFailure(`the issuer answered ${answer}`, { isRefusal, code, status, remedy });
}

/** Whatever goes wrong in the work becomes a SignInFailure that says `what`. */
export async function step<T>(what: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof SignInFailure) throw cause;
    if (cause instanceof InsecureTokenEndpointError) throw new SignInFailure('the issuer takes tokens without HTTPS');
    throw new SignInFailure(cause instanceof ServerFailure ? `${what}. ${cause.message}` : what, { cause });
  }
}
