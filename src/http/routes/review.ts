import { explain } from '../../registry/catalogue/explain.js';
import { attachSynopsis } from '../../registry/federation/mirror.js';
import { probeServer } from '../../registry/probing/probe.js';
import { listAudit, listReads } from '../../registry/review/audit.js';
import { setAccess, setHold, setTrust } from '../../registry/review/decide.js';
import { getReview, listNames, listReviews } from '../../registry/review/review.js';
import type { Handlers } from '../operations.js';
import { entry } from './official.js';

export const review = {
  listReviews: ({ registry, caller, query }) => listReviews(registry, caller, query),
  getReview: ({ registry, caller, path }) => getReview(registry, caller, path.serverName, path.version),
  setTrust: async ({ registry, caller, path, body }) =>
    entry(await setTrust(registry, caller, path.serverName, path.version, body)),
  setHold: ({ registry, caller, path, body }) => setHold(registry, caller, path.serverName, body),
  setAccess: ({ registry, caller, path, body }) => setAccess(registry, caller, path.serverName, body),
  listNames: ({ registry, caller, query }) => listNames(registry, caller, query),
  explain: ({ registry, caller, path, body }) => explain(registry, caller, path.serverName, body),
  probeServer: ({ registry, caller, path }) => probeServer(registry, caller, path.serverName),
  listAudit: ({ registry, query }) => listAudit(registry, query),
  listReads: ({ registry, query }) => listReads(registry, query),
  attachSynopsis: ({ registry, caller, path, body }) => attachSynopsis(registry, caller, path.serverName, body),
} satisfies Partial<Handlers>;
