// A legacy client's requests about its tasks.
import { withoutWithheld } from '../client/index.js';
import { hasFields, type Result } from '../connector/messages.js';
import type { NamedSubject } from './call/call.js';
import { runCall } from './call/pipeline.js';
import { relay } from './call/relay.js';
import { callTo } from './call/resolve.js';
import type { Endpoint, Server, Task } from './endpoint.js';
import { invalidParams, RpcError } from './errors.js';
import { type ClientRequest, textIn } from './protocol/request.js';

const missing = (reason?: string): RpcError => new RpcError(invalidParams('There is no such task').fault, reason);

/** A task is its tool's, so a block of the tool ends the caller's access to it, except to cancel it. */
export async function askAboutTask(endpoint: Endpoint, request: ClientRequest): Promise<Result> {
  const task = endpoint.tasks.find(textIn(request.params, 'taskId'));
  if (!task) throw missing();
  const { id, taskId, server, tool } = task;
  const subject: NamedSubject = {
    kind: 'tools',
    name: tool,
    find: (offers) => [...offers.values()].find(({ name }) => name === tool),
  };
  const needed = request.method === 'tasks/cancel' ? undefined : subject;
  const result = await runCall(
    callTo(endpoint, request, { server, subject: needed, missing, params: { ...request.params, taskId } }),
    (call) => {
      server.upstream('call').noteTask(taskId, id);
      return relay(call);
    },
  );
  return result.taskId === taskId ? { ...result, taskId: id } : result;
}

async function listAt(endpoint: Endpoint, request: ClientRequest, server: Server, own: Task[]): Promise<unknown[]> {
  const { tasks } = await runCall(callTo(endpoint, request, { server, missing }));
  const named = own.map((task) => ({ ...task, name: task.tool }));
  const allowed = await withoutWithheld(named, (await server.approval()).source, 'tools');
  return [tasks].flat().flatMap((listed) => {
    const task = hasFields(listed) && allowed.find(({ taskId }) => taskId === listed.taskId);
    return task ? { ...listed, taskId: task.id } : [];
  });
}

export async function listTasks(endpoint: Endpoint, request: ClientRequest): Promise<Result> {
  const byServer = new Map<Server, Task[]>();
  for (const task of await endpoint.tasks.recent())
    byServer.set(task.server, [...(byServer.get(task.server) ?? []), task]);
  const lists = await Promise.all(
    [...byServer].map(([server, own]) => listAt(endpoint, request, server, own).catch(() => [])),
  );
  return { tasks: lists.flat() };
}
