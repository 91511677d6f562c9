// Asks an issuer to revoke the tokens of an account that the gateway has deleted or replaced.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Grant } from '../../connector/oauth/grants.js';
import { revokeGrant, sharesClient } from '../../connector/oauth/revocation.js';
import { messageOf } from '../../domain/errors.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { gatewayOf } from './parts.js';

export type Revocation = NonNullable<Schemas['Connection']['revocation']>;

const WAIT_MS = 2000;

/** It never fails. A slow issuer's answer is not waited for, though the request goes on. */
export function revoke(registry: Registry, name: string, grant: Grant): Promise<Revocation> {
  const { fetch, clients } = gatewayOf(registry);
  const revoking = revokeGrant(fetch, grant, clients).then(
    (isOffered): Revocation => (isOffered ? 'revoked' : 'not_offered'),
    (error): Revocation => {
      registry.logger.warn({ server: name, issuer: grant.issuer }, `Tokens were not revoked: ${messageOf(error)}`);
      return 'unconfirmed';
    },
  );
  return Promise.race([revoking, sleep<Revocation>(WAIT_MS, 'unconfirmed', { ref: false })]);
}

export async function revokeReplaced(registry: Registry, name: string, former?: Grant, next?: Grant): Promise<void> {
  if (former && !sharesClient(former, next)) await revoke(registry, name, former);
}
