import type { Schemas } from '../generated/api.js';

const OUTCOMES = {
  revoked: 'its issuer revoked the tokens',
  not_offered: 'its issuer offers no revocation, so end the access there',
  unconfirmed: 'its issuer has not confirmed a revocation, so check the access there',
};

/** A sentence for each deleted account that had tokens. */
export const describeRevocations = (connections: Schemas['Connection'][] = []): string[] =>
  connections.flatMap(({ serverId, revocation }) => (revocation ? `${serverId}: ${OUTCOMES[revocation]}.` : []));
