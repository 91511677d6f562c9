// Trades a person's token from the company's provider for one that is meant for a server.
import { LRUCache } from 'lru-cache';
import type { Caller } from '../../domain/access/caller.js';
import type { ExchangeSettings, ServerCredential } from '../../domain/access/server-credentials.js';
import { expectedIn, RegistryError } from '../../domain/errors.js';
import type { Provider, ProviderTokens } from '../../outbound/provider.js';
import { confirmedLogin, providerTokensIn, rightsIn } from '../identity/logins.js';
import type { Registry } from '../registry.js';

export interface Subject {
  caller: Caller;
  /** The provider's own token, where the caller sent that. */
  issuerToken?: string;
}

interface Exchanged {
  token: Promise<string>;
  askedAt: number;
  renewAt: number;
}

/** So that what the provider says of a person reaches the server as soon as it reaches Lookout. */
const LONGEST_KEPT_MS = 600_000;
const MARGIN_MS = 30_000;
/** A server that refuses every token must not make the gateway ask the provider at each request. */
export const SHORTEST_RENEWAL_MS = 1000;

const isDue = ({ accessExpiresAt = Infinity }: ProviderTokens): boolean => accessExpiresAt - MARGIN_MS < Date.now();

/** Why the caller has no token to exchange, if one of the operator's credentials needs one. */
export function lackOfSubject(
  { login }: Registry,
  operators: ServerCredential[],
  { caller, issuerToken }: Subject,
): string | undefined {
  const issuer = operators.find((given) => 'exchange' in given)?.exchange.issuer;
  if (!issuer) return undefined;
  const isOwn = caller.id.startsWith(`${issuer}#`);
  if (isOwn && (caller.credential === 'issuer_token' ? issuerToken : login?.issuer.issuer === issuer)) return undefined;
  return `The server takes only people who have signed in at ${issuer}. ${caller.credential ? 'This sign-in is not from there' : 'A key from an admin stands for no such person: sign in, or use a personal key'}.`;
}

async function subjectTokenOf(registry: Registry, { caller, issuerToken }: Subject): Promise<string> {
  if (issuerToken) return issuerToken;
  for (const maxAgeMs of [Infinity, 0]) {
    const login = await confirmedLogin(registry, caller.id, maxAgeMs);
    const tokens = login && rightsIn(registry, login) && providerTokensIn(registry, login);
    const isUsable = tokens && (maxAgeMs === 0 ? (tokens.accessExpiresAt ?? Infinity) > Date.now() : !isDue(tokens));
    if (isUsable) return tokens.accessToken;
  }
  throw new RegistryError(
    'forbidden',
    "Your token from your company's provider has run out, and cannot be renewed. Sign in again",
  );
}

export class TokenExchange {
  readonly #exchanged = new LRUCache<string, Exchanged>({ max: 10_000 });
  #provider: Promise<Provider> | undefined;

  constructor(
    private readonly registry: Registry,
    private readonly settings: ExchangeSettings,
  ) {}

  /** `refused` is a token that the server has just turned away. */
  async tokenFor(subject: Subject, url: string, refused?: string): Promise<string> {
    const key = JSON.stringify([subject.caller.id, subject.caller.groups, url]);
    const known = this.#exchanged.get(key);
    const isRefused =
      known && refused && Date.now() - known.askedAt > SHORTEST_RENEWAL_MS && (await known.token) === refused;
    if (known && known.renewAt > Date.now() && !isRefused) return known.token;
    const askedAt = Date.now();
    const token = this.#ask(subject).then(
      ({ accessToken, accessExpiresAt = Infinity }) => {
        const lifeMs = accessExpiresAt - askedAt;
        exchanged.renewAt = askedAt + Math.min(LONGEST_KEPT_MS, lifeMs - Math.min(MARGIN_MS, lifeMs / 4));
        return accessToken;
      },
      (error) => {
        exchanged.renewAt = Date.now() + SHORTEST_RENEWAL_MS;
        const reason = expectedIn(error);
        const { issuer, audience } = this.settings;
        if (reason?.code === 'unavailable')
          this.registry.logger.warn({ issuer, audience, reason: reason.message }, 'A token was not exchanged');
        throw error;
      },
    );
    const exchanged: Exchanged = { token, askedAt, renewAt: Infinity };
    this.#exchanged.set(key, exchanged);
    return token;
  }

  async #ask(subject: Subject): Promise<ProviderTokens> {
    const { registry, settings } = this;
    this.#provider ??= import('../../outbound/provider.js').then(
      ({ Provider }) => new Provider({ ...settings, parameters: {} }),
    );
    return (await this.#provider).exchange(await subjectTokenOf(registry, subject), settings);
  }
}
