// The desk and the exchange that the core gets for one request at the hosted gateway.
import type { Message, Params } from '../../connector/messages.js';
import { RegistryError } from '../../domain/errors.js';
import { recordCall } from '../../registry/gateway/usage.js';
import { learn } from '../../registry/search/learning.js';
import { capabilityTools } from '../capability-tools.js';
import type { Desk, Use } from '../endpoint.js';
import { failedOutcome } from '../errors.js';
import { askThrough } from '../protocol/legacy.js';
import { type ClientTerms, type Exchange, isModern, narrowed } from '../protocol/request.js';
import type { Link } from '../upstream/upstream.js';
import { ignore } from '../waiting.js';
import { linksAt, switchesFor } from './directory.js';
import type { Hub } from './gateway.js';
import type { Visit } from './http-request.js';
import { requireMirroredArguments, termsOf, traceIn } from './request.js';

const LOGGED = /^(?:tools\/call|prompts\/get|resources\/read)$/;

export async function linksOf(
  hub: Hub,
  { caller, session, endpoint, identify }: Visit,
  client: ClientTerms,
  offer?: string,
): Promise<Link[]> {
  const links = await linksAt(hub.registry, hub.links, { caller, client, session, identify }, endpoint, offer);
  const logLevel = session && hub.sessions.peek(session.id)?.logLevel;
  for (const { line } of logLevel ? links : []) line.logLevel ??= logLevel;
  return links;
}

export function deskFor(hub: Hub, visit: Visit, client: ClientTerms, links: Link[]): Desk {
  const [{ registry, throttles }, { caller, session, endpoint, identify }] = [hub, visit];
  const enables = endpoint.server === undefined && endpoint.collection === undefined;
  const tell = (method: string, params?: Params): Promise<void> => hub.spread(caller.id, { method, params });
  return {
    links,
    isTransparent: endpoint.server !== undefined,
    ownTools: enables
      ? capabilityTools(switchesFor(registry, hub.links, { caller, client, session, identify }, tell))
      : [],
    mail: hub.post.mailOf(caller.id),
    tasks: {
      get: (taskId) => hub.tasks.get(JSON.stringify([caller.id, taskId])),
      add: (taskId, task) => tell('task', { taskId, task }),
    },
    onServed(serverId) {
      const query = hub.goals.take(caller.id, serverId);
      if (query) learn(registry, caller, { query, serverId }).catch(ignore);
    },
    async confirm(link, { method, params }, { uses, inputSchema }) {
      if (isModern(client) && method === 'tools/call' && params.name === uses?.[1])
        requireMirroredArguments(visit.headers, inputSchema, params);
      if (visit.generation !== undefined && visit.generation === registry.head.generation) return;
      await visit.identify();
      await hub.links.confirm(link);
    },
    async guard({ serverId: name }, { method, signal }, work) {
      const [use, startedAt] = [{} as Use, performance.now()];
      const record = (outcome: Parameters<typeof recordCall>[2]['outcome']): void => {
        if (LOGGED.test(method))
          recordCall(registry, caller, { name, method, tool: use.name, outcome, ms: performance.now() - startedAt });
      };
      try {
        const result = await throttles.caller.within(caller.id, () => throttles.server.within(name, () => work(use)));
        record(result.resultType === 'input_required' ? 'input_required' : result.isError ? 'tool_error' : 'ok');
        return result;
      } catch (error) {
        record(error instanceof RegistryError ? 'refused' : failedOutcome(error, signal));
        throw error;
      }
    },
  };
}

export function exchangeOf(hub: Hub, visit: Visit, message: Message, signal: AbortSignal): Exchange {
  const { logLevel, ...terms } = termsOf(visit.headers, message, visit.session);
  const [client, { write }] = [narrowed(terms, hub.parts.questions), visit.reply];
  return {
    method: message.method ?? '',
    params: message.params ?? {},
    client,
    logLevel,
    signal,
    trace: traceIn(visit.headers),
    notify: (method, params) => write({ jsonrpc: '2.0', method, params }),
    ask: isModern(client)
      ? undefined
      : (...question) => askThrough(write, hub.post.mailOf(visit.caller.id))(...question),
  };
}
