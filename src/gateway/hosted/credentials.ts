// What the hosted gateway shows a server: the operator's credential, or the caller's own.
import { LRUCache } from 'lru-cache';
import { isDue, requestClientToken, type Tokens } from '../../connector/oauth/grants.js';
import { audienceFor } from '../../connector/oauth/metadata.js';
import { SignInFailure } from '../../connector/oauth/sign-in-failure.js';
import { isUnderPrefix, type ProbeCredential } from '../../outbound/probe/credentials.js';
import type { Approval } from '../../registry/gateway/approval.js';
import { credentialOf, isGoodAt, renewCredential, type Secret } from '../../registry/gateway/grants.js';
import { gatewayOf, SETTINGS_PLACE } from '../../registry/gateway/parts.js';
import type { Registry } from '../../registry/registry.js';
import { Refusal } from '../errors.js';
import type { Credential } from '../upstream/remote.js';

type Remote = Approval['remotes'][number];

/** A server that refuses every token must not make the gateway ask the issuer at each request. */
const SHORTEST_RENEWAL_MS = 1000;

const clientTokens = new WeakMap<ProbeCredential, LRUCache<string, Tokens & { askedAt: number }>>();

export function sharedCredential(registry: Registry, given: ProbeCredential, remote: Remote): Credential {
  const isFor = (url: URL): boolean => isUnderPrefix(given.urlPrefix, url);
  if ('header' in given)
    return { isFor, header: given.header.name, token: async () => given.header.value, renew: async () => false };
  const tokens =
    clientTokens.get(given) ??
    new LRUCache<string, Tokens & { askedAt: number }>({
      max: 1000,
      fetchMethod: (resource) =>
        requestClientToken(gatewayOf(registry).fetch, given.oauth, resource).then(
          (granted) => ({ ...granted, askedAt: performance.now() }),
          () => Promise.reject(new Refusal("The issuer gave no token for the operator's credential.", 'not_connected')),
        ),
    });
  clientTokens.set(given, tokens);
  const resource = audienceFor(new URL(remote.url), remote.authorisation?.resource);
  return {
    isFor,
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

/** It gives the token of that one account, so that a session never passes from one account to another. */
export function ownCredential(
  registry: Registry,
  { userId, id }: { userId: string; id: string },
  name: string,
  remote: () => Remote,
): Credential {
  const { origin } = new URL(remote().url);
  async function read(): Promise<Secret | undefined> {
    const found = await credentialOf(registry, userId, name);
    return found?.secret && found.id === id && isGoodAt(found.secret, remote()) ? found.secret : undefined;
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
  const credential: Credential = {
    isFor: (url) => url.origin === origin,
    async token() {
      let secret = await read();
      if (secret?.grant?.refreshToken && isDue(secret.grant) && (await renew(secret.grant.accessToken)))
        secret = await read();
      const keyHeader = secret?.apiKey ? remote().keyHeader : undefined;
      credential.header = keyHeader?.name;
      return secret?.grant?.accessToken ?? (secret && `${keyHeader?.prefix ?? ''}${secret.apiKey}`);
    },
    renew,
  };
  return credential;
}
