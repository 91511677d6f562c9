import { decideAccessRequest, listAccessRequests, requestAccess } from '../../registry/rules/access-requests.js';
import {
  claimConfirmation,
  decideConfirmation,
  getConfirmation,
  listConfirmations,
} from '../../registry/rules/confirmations.js';
import { getOwnRules, getSeen, noteSeen, reportCalls } from '../../registry/rules/own-gateway.js';
import { deleteRule, getRule, getRuleUsage, listRules, putRule } from '../../registry/rules/rules.js';
import type { Handlers } from '../operations.js';

export const rules = {
  listRules: ({ registry, caller }) => listRules(registry, caller),
  getRule: ({ registry, caller, path }) => getRule(registry, caller, path.id),
  putRule: ({ registry, caller, path, body }) => putRule(registry, caller, path.id, body),
  deleteRule: ({ registry, caller, path }) => deleteRule(registry, caller, path.id),
  testRules: async ({ registry, caller, body }) =>
    (await import('../../registry/rules/samples.js')).testRules(registry, caller, body),
  getRuleUsage: ({ registry, caller, query }) => getRuleUsage(registry, caller, query.since),
  getOwnRules: ({ registry, caller, body }) => getOwnRules(registry, caller, body.servers),
  getSeen: ({ registry, caller }) => getSeen(registry, caller),
  noteSeen: ({ registry, caller, body }) => noteSeen(registry, caller, body),
  reportCalls: ({ registry, caller, body }) => reportCalls(registry, caller, body),
  listConfirmations: ({ registry, caller }) => listConfirmations(registry, caller),
  claimConfirmation: ({ registry, caller, body }) => claimConfirmation(registry, caller, body),
  getConfirmation: ({ registry, caller, path }) => getConfirmation(registry, caller, path.id),
  decideConfirmation: ({ registry, caller, path, body }) => decideConfirmation(registry, caller, path.id, body),
  requestAccess: ({ registry, caller, path, body }) => requestAccess(registry, caller, path.serverName, body.reason),
  listAccessRequests: ({ registry, caller, query }) => listAccessRequests(registry, caller, query),
  decideAccessRequest: ({ registry, caller, path, body }) => decideAccessRequest(registry, caller, path.id, body),
} satisfies Partial<Handlers>;
