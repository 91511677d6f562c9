// A call's row in the usage log, and its metrics.

import type { CallRow } from '../../db/calls.js';
import { withoutCredentials } from '../../domain/access/credentials.js';
import { cut, storable } from '../../domain/text.js';
import { gatewayOf } from '../../registry/gateway/parts.js';
import { LONGEST_LOGGED_NAME } from '../../registry/gateway/usage.js';
import type { Registry } from '../../registry/registry.js';
import type { CallRecord, Endpoint } from '../endpoint.js';
import type { HttpRequest } from './http-request.js';

const LONGEST_URI = 1000;
const LONGEST_SERVER_NAME = 400;
/** With these, the tool's name is text that the caller made up, which could be anything. */
const NAMES_NOTHING = new Set<string | undefined>(['no_such_offer', 'no_such_server', 'hidden']);

const logged = (text: string | undefined, length = LONGEST_LOGGED_NAME): string | undefined =>
  text && storable(cut(text, length));

export function beginRecord(
  registry: Registry,
  http: HttpRequest,
  ...[request, subject]: Parameters<Endpoint['beginRecord']>
): CallRecord {
  const { usageLog } = gatewayOf(registry);
  const { metrics } = registry;
  const startedAt = performance.now();
  const at = Date.now();
  const row: CallRow = {
    callId: usageLog.newId(at),
    at,
    actorId: storable(http.caller.id),
    actorName: storable(http.caller.name),
    name: logged(subject.serverId, LONGEST_SERVER_NAME) as string,
    method: request.method,
    tool: logged(subject.tool),
    uri: logged(subject.uri && withoutCredentials(cut(subject.uri, 2 * LONGEST_URI)), LONGEST_URI),
    outcome: 'unknown',
    reason: undefined,
    ms: 0,
    clientName: logged(request.terms.name ?? http.headers['user-agent']),
    clientAddress: logged(http.clientAddress),
    requestId: http.id,
  };
  usageLog.save(row);
  return {
    setTool(name) {
      row.tool = logged(name);
    },
    commit: () => usageLog.commit(row),
    end(outcome, reason) {
      const ms = performance.now() - startedAt;
      if (NAMES_NOTHING.has(reason)) row.tool = undefined;
      usageLog.save(Object.assign(row, { outcome, reason, ms: Math.round(ms) }));
      // A caller can make up any number of names, and each would be a series of its own.
      const isCertain =
        outcome !== 'refused' ||
        !['no_such_server', 'not_enabled', 'rate_limited', 'unavailable', 'unauthenticated'].includes(reason ?? '');
      metrics.gatewayCalls.inc({ server: isCertain ? row.name : '', outcome });
      metrics.gatewayCallSeconds.observe(ms / 1000);
    },
  };
}
