import { applyEntries } from '../../registry/catalogue/apply.js';
import { listWithheld } from '../../registry/catalogue/browse.js';
import { deleteCollection, putCollection } from '../../registry/catalogue/collections.js';
import { explain } from '../../registry/catalogue/explain.js';
import { deprecate, moveServer, setContact } from '../../registry/catalogue/ownership.js';
import { attachSynopsis } from '../../registry/federation/mirror.js';
import { probeServer } from '../../registry/probing/probe.js';
import { reportObservation } from '../../registry/probing/report.js';
import { getActivity, listAudit, listReads } from '../../registry/review/audit.js';
import { setAccess, setHold, setOfferTrust, setTrust } from '../../registry/review/decide.js';
import { listNames } from '../../registry/review/names.js';
import {
  blockPackage,
  getPackageBlock,
  liftPackageBlock,
  listPackageBlocks,
} from '../../registry/review/package-blocks.js';
import { getReview, listReviews } from '../../registry/review/review.js';
import { type Handlers, Text } from '../operations.js';
import { entry, page } from './official.js';

export const review = {
  listReviews: ({ registry, caller, query }) => listReviews(registry, caller, query),
  getReview: ({ registry, caller, path }) => getReview(registry, caller, path.serverName, path.version),
  setTrust: async ({ registry, caller, path, body }) =>
    entry(await setTrust(registry, caller, path.serverName, path.version, body)),
  setToolTrust: ({ registry, caller, path, body }) =>
    setOfferTrust(registry, caller, path.serverName, { kind: 'tools', name: path.tool }, body),
  setPromptTrust: ({ registry, caller, path, body }) =>
    setOfferTrust(registry, caller, path.serverName, { kind: 'prompts', name: path.prompt }, body),
  setResourceTemplateTrust: ({ registry, caller, path, body }) =>
    setOfferTrust(registry, caller, path.serverName, { kind: 'resourceTemplates', name: path.template }, body),
  setHold: ({ registry, caller, path, body }) => setHold(registry, caller, path.serverName, body),
  setAccess: ({ registry, caller, path, body }) => setAccess(registry, caller, path.serverName, body),
  listWithheld: async ({ registry, caller, query }) => page(await listWithheld(registry, caller, query)),
  getActivity: ({ registry, caller, query, signal }) => getActivity(registry, caller, query.after, signal()),
  listNames: ({ registry, caller, query }) => listNames(registry, caller, query),
  explain: ({ registry, caller, path, body }) => explain(registry, caller, path.serverName, body),
  probeServer: ({ registry, caller, path }) => probeServer(registry, caller, path.serverName),
  reportObservation: ({ registry, caller, path, body }) => reportObservation(registry, caller, path.serverName, body),
  setContact: ({ registry, caller, path, body }) => setContact(registry, caller, path.serverName, body),
  deprecate: ({ registry, caller, path, body }) => deprecate(registry, caller, path.serverName, body),
  moveServer: ({ registry, caller, path, body }) => moveServer(registry, caller, path.serverName, body),
  applyEntries: async ({ registry, caller, body }) => ({ results: await applyEntries(registry, caller, body) }),
  listPackageBlocks: async ({ registry, caller }) => ({ blocks: await listPackageBlocks(registry, caller) }),
  blockPackage: ({ registry, caller, body }) => blockPackage(registry, caller, body),
  getPackageBlock: ({ registry, caller, path }) => getPackageBlock(registry, caller, path.id),
  liftPackageBlock: ({ registry, caller, path }) => liftPackageBlock(registry, caller, path.id),
  putCollection: ({ registry, caller, path, body }) => putCollection(registry, caller, path.collectionId, body),
  deleteCollection: ({ registry, caller, path }) => deleteCollection(registry, caller, path.collectionId),
  listAudit: async ({ registry, caller, query }) => new Text(await listAudit(registry, caller, query)),
  listReads: ({ registry, caller, query }) => listReads(registry, caller, query),
  attachSynopsis: ({ registry, caller, path, body }) => attachSynopsis(registry, caller, path.serverName, body),
} satisfies Partial<Handlers>;
