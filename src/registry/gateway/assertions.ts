// Lookout's word to one server about who is calling. It is good for nothing else, Lookout itself included.
import { type Caller, VALIDATOR } from '../../domain/access/caller.js';
import { credentialsFor, type SharedCredential } from '../../domain/access/server-credentials.js';
import { sign } from '../identity/signing-keys.js';
import type { Registry } from '../registry.js';

export const ASSERTION_SECONDS = 300;

/** Access tokens have the type `at+jwt`, so neither passes for the other. */
const TYPE = 'JWT';

export const callerClaimsOf = ({ id, groups, email, tenant }: Caller): object => ({ sub: id, groups, email, tenant });

export const assertCaller = (registry: Registry, caller: Caller, url: string): Promise<string> =>
  sign(registry, TYPE, { ...callerClaimsOf(caller), aud: url, scope: 'call' }, ASSERTION_SECONDS);

/** Undefined unless the gateway would send this server assertions. */
export async function validatorAssertionFor(
  registry: Registry,
  target: { name: string; url: string },
): Promise<SharedCredential | undefined> {
  const given = credentialsFor(registry.gateway?.credentials ?? [], target).find((one) => 'identity' in one);
  if (!given) return undefined;
  const claims = { sub: VALIDATOR.id, groups: [], aud: target.url, scope: 'discover' };
  const value = `Bearer ${await sign(registry, TYPE, claims, ASSERTION_SECONDS)}`;
  return { urlPrefix: given.urlPrefix, namespaces: given.namespaces, header: { name: 'Authorization', value } };
}
