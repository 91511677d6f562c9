// A task's id holds, sealed, all that any replica needs to ask its server about it. The ids are also stored, for lists.
import { readState, setState } from '../../db/gateway-state.js';
import { sha256 } from '../../domain/digest.js';
import type { Task, Tasks } from '../endpoint.js';
import { ignore, waitFor } from '../waiting.js';
import { type Client, HostedServer } from './server.js';
import type { ServerSession } from './sessions.js';

interface Sealed {
  serverId: string;
  prefix?: string;
  tool: string;
  taskId: string;
  args?: Task['args'];
  warners?: Task['warners'];
  session?: ServerSession;
}

const LISTED_MS = 7 * 86_400_000;
const MOST_LISTED = 200;
/** A list asks each server's session once. */
const MOST_SESSIONS_LISTED = 20;
const STORE_MS = 1000;

export function tasksOf(client: Client): Tasks {
  const { gateway, http } = client;
  const { db } = gateway.registry.database;
  const subject = ['task', http.caller.id];
  const owner = `tasks ${http.caller.id}`;
  const servers = new Map<string, HostedServer>();

  function find(id: string): Task | undefined {
    const sealed = gateway.parts.sealer.open<Sealed>(subject, id);
    if (!sealed) return undefined;
    const { serverId, prefix, tool, taskId, args, warners, session } = sealed;
    const key = `${serverId} ${session?.sessionId}`;
    const server =
      servers.get(key) ?? new HostedServer(client, serverId, http.address.server ? undefined : prefix, session);
    servers.set(key, server);
    return { id, taskId, tool, args, warners, server };
  }

  return {
    find,
    async add({ server, tool, taskId, args, warners }, { isListed }) {
      const session = gateway.upstreams.shareSession(server.upstream('call'));
      const sealed: Sealed = { serverId: server.id, prefix: server.prefix, tool, taskId, args, warners, session };
      const id = gateway.parts.sealer.seal(subject, sealed);
      if (!isListed) return id;
      const key = sha256(JSON.stringify([server.id, session?.sessionId, taskId]));
      await waitFor(setState(db, owner, key, id, LISTED_MS), STORE_MS, ignore).catch(ignore);
      return id;
    },
    async recent() {
      const tasks = (await readState(db, owner, MOST_LISTED)).flatMap(({ value }) => find(String(value)) ?? []);
      const here = tasks.filter(({ server }) => (http.address.server ?? server.id) === server.id);
      const asked = new Set([...new Set(here.map(({ server }) => server))].slice(0, MOST_SESSIONS_LISTED));
      return here.filter(({ server }) => asked.has(server));
    },
  };
}
