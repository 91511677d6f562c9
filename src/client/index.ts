export type { Schemas } from '../generated/api.js';
export type { CallOptions, Query } from './calls.js';
export { createClient, type LookoutClient } from './client.js';
export { LookoutError, type LookoutErrorCode } from './errors.js';
export { fileStore } from './file-store.js';
export { type CapabilityMemory, createMemory, type MemoryOptions, type RankedMatch } from './memory.js';
export { inMemoryStore, type MemoryBinding, type MemoryRecord, type MemoryStore } from './memory-store.js';
export { AuthRequiredError, type PlaceholderTool, type PreLoginOptions, preLoginTools } from './pre-login.js';
export type { ChangeBatch } from './reader.js';
export {
  approvedOnly,
  definitionOf,
  type OfferCheck,
  toolDigest,
  toolName,
  usableOffers,
  withoutWithheld,
} from './tools.js';
export type { ClientOptions } from './transport.js';
