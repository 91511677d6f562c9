// What the hosted gateway shows a server: the operator's credentials, its word on who is calling, or the caller's own.
import { LRUCache } from 'lru-cache';
import { isDue, requestClientToken, type Tokens } from '../../connector/oauth/grants.js';
import { audienceFor } from '../../connector/oauth/metadata.js';
import { SignInFailure } from '../../connector/oauth/sign-in-failure.js';
import {
  type ExchangeSettings,
  isUnderPrefix,
  namesCaller,
  type OAuthClientSettings,
  type ServerCredential,
} from '../../domain/access/server-credentials.js';
import { expectedIn } from '../../domain/errors.js';
import type { Approval } from '../../registry/gateway/approval.js';
import { ASSERTION_SECONDS, assertCaller, callerClaimsOf } from '../../registry/gateway/assertions.js';
import { SHORTEST_RENEWAL_MS, type Subject, TokenExchange } from '../../registry/gateway/exchange.js';
import { credentialOf, isGoodAt, renewCredential, type Secret } from '../../registry/gateway/grants.js';
import { gatewayOf, SETTINGS_PLACE } from '../../registry/gateway/parts.js';
import type { Plan } from '../../registry/gateway/plan.js';
import type { Registry } from '../../registry/registry.js';
import { NotConnected, Refusal } from '../errors.js';
import { type Credential, fixedCredential } from '../upstream/remote.js';

/** Where a caller's requests to a server go, as things stood at one position of the event log. */
export interface Destination extends Subject {
  serverId: string;
  remote: Approval['remotes'][number];
  plan: Plan & { url: string };
  position: number;
}

type Source = Pick<Credential, 'token' | 'renew'>;

/** An assertion has at least this long left when it is sent. */
const ASSERTION_MARGIN_MS = 60_000;

const clientTokens = new WeakMap<OAuthClientSettings, LRUCache<string, Tokens & { askedAt: number }>>();
const exchanges = new WeakMap<ExchangeSettings, TokenExchange>();

function clientToken(registry: Registry, client: OAuthClientSettings, { remote, plan }: Destination): Source {
  const tokens =
    clientTokens.get(client) ??
    new LRUCache<string, Tokens & { askedAt: number }>({
      max: 1000,
      fetchMethod: (resource) =>
        requestClientToken(gatewayOf(registry).fetch, client, resource).then(
          (granted) => ({ ...granted, askedAt: performance.now() }),
          () => Promise.reject(new Refusal("The issuer gave no token for the operator's credential.", 'not_connected')),
        ),
    });
  clientTokens.set(client, tokens);
  const resource = audienceFor(new URL(plan.url), remote.authorisation?.resource);
  return {
    async token() {
      const kept = tokens.get(resource);
      return (await tokens.fetch(resource, { forceRefresh: kept && isDue(kept) }))?.accessToken;
    },
    async renew(refused) {
      const kept = tokens.get(resource);
      if (kept?.accessToken === refused && performance.now() - kept.askedAt > SHORTEST_RENEWAL_MS)
        tokens.delete(resource);
      return true;
    },
  };
}

function assertion(registry: Registry, latest: () => Destination): Source {
  let kept: { claims: string; token: Promise<string>; signedAt: number } | undefined;
  return {
    token() {
      const { caller, plan } = latest();
      const claims = JSON.stringify(callerClaimsOf(caller));
      if (kept?.claims !== claims || Date.now() - kept.signedAt > ASSERTION_SECONDS * 1000 - ASSERTION_MARGIN_MS) {
        kept = { claims, token: assertCaller(registry, caller, plan.url), signedAt: Date.now() };
        kept.token.catch(() => {
          kept = undefined;
        });
      }
      return kept.token;
    },
    // The key that signed it may have been revoked.
    async renew(refused) {
      if ((await kept?.token) === refused) kept = undefined;
      return true;
    },
  };
}

function exchangedToken(registry: Registry, settings: ExchangeSettings, latest: () => Destination): Source {
  const exchange = exchanges.get(settings) ?? new TokenExchange(registry, settings);
  exchanges.set(settings, exchange);
  const token = (refused?: string): Promise<string> =>
    exchange.tokenFor(latest(), latest().plan.url, refused).catch((error) => {
      const reason = expectedIn(error);
      if (!reason) throw error;
      const message = `${reason.message}.`;
      throw reason.code === 'unavailable' ? new Refusal(message, 'unavailable') : new NotConnected(message);
    });
  return { token: () => token(), renew: async (refused) => (await token(refused)) !== refused };
}

function operatorsCredential(registry: Registry, given: ServerCredential, latest: () => Destination): Credential {
  const isFor = (url: URL): boolean => isUnderPrefix(given.urlPrefix, url);
  if ('header' in given) return fixedCredential(given.header.name, given.header.value, isFor);
  if ('oauth' in given) return { isFor, ...clientToken(registry, given.oauth, latest()) };
  return {
    isFor,
    ...('exchange' in given ? exchangedToken(registry, given.exchange, latest) : assertion(registry, latest)),
  };
}

/** It gives the token of that one account, so that a session never passes from one account to another. */
function ownToken(
  registry: Registry,
  { userId, id }: { userId: string; id: string },
  latest: () => Destination,
): Source {
  const name = latest().serverId;
  async function read(): Promise<Secret['grant']> {
    const found = await credentialOf(registry, userId, name);
    return found?.secret && found.id === id && isGoodAt(found.secret, latest().remote) ? found.secret.grant : undefined;
  }
  const renew = (stale: string): Promise<boolean> =>
    renewCredential(registry, userId, name, stale).then(
      () => true,
      (error) =>
        Promise.reject(
          error instanceof SignInFailure
            ? new Refusal(`Your sign-in could not be renewed: ${error.explain(SETTINGS_PLACE)}.`, 'not_connected', {
                cause: error,
              })
            : error,
        ),
    );
  return {
    async token() {
      const grant = await read();
      const isRenewed = grant?.refreshToken && isDue(grant) && (await renew(grant.accessToken));
      return (isRenewed ? await read() : grant)?.accessToken;
    },
    renew,
  };
}

/** `latest` has the same plan's binding each time, and the newest word on the caller. */
export function credentialsOf(registry: Registry, latest: () => Destination): Credential[] {
  const { url, operators, account, secretHeaders } = latest().plan;
  const { origin } = new URL(url);
  const isFor = (next: URL): boolean => next.origin === origin;
  return [
    ...operators.map((given) => operatorsCredential(registry, given, latest)),
    ...(account?.secret?.grant ? [{ isFor, ...ownToken(registry, account, latest) }] : []),
    ...Object.entries(secretHeaders).map(([name, value]) => fixedCredential(name, value, isFor)),
  ];
}

/** Whether the server can tell this caller from others, so that what it shows may be about them. */
export const isPersonal = ({ plan }: Destination): boolean =>
  plan.account !== undefined || plan.operators.some(namesCaller);
