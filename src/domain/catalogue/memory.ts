import type { Schemas } from '../../generated/api.js';
import type { Caller } from '../access/caller.js';
import { capabilityLabel, discoveryPath } from '../access/disclosure.js';
import type { Listing } from './listing.js';

const MAX_AGE_SECONDS = { stable: 86_400, active: 3600, experimental: 300 };
const HIGH_RISK_MAX_AGE_SECONDS = 900;
const INACTIVITY_SECONDS = 14_400;

function maxAgeOf({ declared }: Listing): number {
  if (declared.dataHandling?.classification === 'restricted') return 0;
  const byVolatility = MAX_AGE_SECONDS[declared.volatility ?? 'active'];
  return declared.capabilities?.some(({ risk }) => risk === 'high')
    ? Math.min(byVolatility, HIGH_RISK_MAX_AGE_SECONDS)
    : byVolatility;
}

/** How long, and for whom, an agent's host may remember where it found a capability. */
export function memoryPolicyFor(listing: Listing, { tenant, workload, user }: Caller): Schemas['MemoryPolicy'] {
  const maxAgeSeconds = maxAgeOf(listing);
  return {
    capabilityVersion: capabilityLabel(listing.entry.capabilityVersion),
    issuedAt: new Date().toISOString(),
    maxAgeSeconds,
    inactivityTimeoutSeconds: Math.min(maxAgeSeconds, INACTIVITY_SECONDS),
    revalidationRequired: true,
    revalidationUri: discoveryPath(listing.entry.name),
    binding: { tenant, workload, user },
    usage: 'server_ranking',
    deleteOn: ['capability_version_changed', 'server_trust_revoked', 'identity_binding_changed'],
  };
}
