import { deleteConnections, getConnection, listConnections, putApiKey } from '../../registry/gateway/connections.js';
import { beginSignIn, finishSignIn } from '../../registry/gateway/sign-in.js';
import { getUsage, listCalls } from '../../registry/gateway/usage.js';
import type { Handlers } from '../operations.js';

export const gateway = {
  listConnections: ({ registry, caller, query }) => listConnections(registry, caller, query.user),
  deleteConnections: ({ registry, caller, query }) => deleteConnections(registry, caller, query.user),
  getConnection: ({ registry, caller, issuerToken, path, query }) =>
    getConnection(registry, { caller, issuerToken }, path.serverName, query.ticket),
  putApiKey: ({ registry, caller, path, body }) => putApiKey(registry, caller, path.serverName, body),
  deleteConnection: ({ registry, caller, path, query }) =>
    deleteConnections(registry, caller, query.user, path.serverName),
  beginSignIn: ({ registry, caller, path, body }) => beginSignIn(registry, caller, path.serverName, body),
  finishSignIn: ({ registry, caller, body }) => finishSignIn(registry, caller, body),
  getUsage: ({ registry, caller, query }) => getUsage(registry, caller, query),
  listCalls: ({ registry, caller, query }) => listCalls(registry, caller, query),
} satisfies Partial<Handlers>;
