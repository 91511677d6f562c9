// A client's requests about its tasks.
import { setTimeout as sleep } from 'node:timers/promises';
import { withoutWithheld } from '../client/index.js';
import { hasFields, type Result } from '../connector/messages.js';
import { guardsResults } from '../domain/rules/rule.js';
import { isOver, pollIntervalOf } from './call/await-task.js';
import type { NamedSubject } from './call/call.js';
import { runCall } from './call/pipeline.js';
import { relay } from './call/relay.js';
import { callTo } from './call/resolve.js';
import type { Endpoint, Server, Task } from './endpoint.js';
import { invalidParams, RpcError } from './errors.js';
import { type ClientRequest, textIn } from './protocol/request.js';
import { bareState } from './task-state.js';
import { ignore } from './waiting.js';

/** These polls count towards the server's limits, as the client's own would. */
const SHORTEST_WATCH_MS = 1000;

const missing = (reason?: string): RpcError => new RpcError(invalidParams('There is no such task').fault, reason);

/** A task is its tool's, so a block of the tool ends the caller's access to it, except to cancel it. */
export async function askAboutTask(endpoint: Endpoint, request: ClientRequest): Promise<Result> {
  const task = endpoint.tasks.find(textIn(request.params, 'taskId'));
  if (!task) throw missing();
  const { id, taskId, server, tool, args, warners } = task;
  const subject: NamedSubject = {
    kind: 'tools',
    name: tool,
    args,
    warners,
    find: (offers) => [...offers.values()].find(({ name }) => name === tool),
  };
  const needed = request.method === 'tasks/cancel' ? undefined : subject;
  const result = await runCall(
    callTo(endpoint, request, { server, subject: needed, missing, params: { ...request.params, taskId } }),
    async (call) => {
      const isBare = !needed && guardsResults((await server.approval()).policy);
      server.upstream('call').noteTask(taskId, id);
      return isBare ? bareState(await relay(call)) : relay(call);
    },
  );
  return result.taskId === taskId ? { ...result, taskId: id } : result;
}

/**
 * Tells a listening client of each state of its task, and resolves to whether there is such a task. The gateway polls,
 * so each state passes the checks of a call, and the server need not send notices.
 */
export async function watchTask(
  endpoint: Endpoint,
  request: ClientRequest,
  taskId: string,
  tell: (task: Result) => void,
): Promise<boolean> {
  const { signal } = request;
  const get = (): Promise<Result> =>
    askAboutTask(endpoint, { ...request, method: 'tasks/get', params: { taskId }, abort: ignore });
  async function follow(first: Result): Promise<void> {
    let told = '';
    for (let { resultType: _, ...task } = first; ; ) {
      if (JSON.stringify(task) !== told) tell(task);
      if (isOver(task)) return;
      told = JSON.stringify(task);
      await sleep(Math.max(pollIntervalOf(task), SHORTEST_WATCH_MS), undefined, { signal });
      // An outage or a limit may pass, and a task that is gone stays so.
      ({ resultType: _, ...task } = await get().catch((error) =>
        error instanceof RpcError ? Promise.reject(error) : task,
      ));
    }
  }
  const first = await get().catch(ignore);
  if (first) follow(first).catch(ignore);
  return !!first;
}

async function listAt(endpoint: Endpoint, request: ClientRequest, server: Server, own: Task[]): Promise<unknown[]> {
  const { tasks } = await runCall(callTo(endpoint, request, { server, missing }));
  const named = own.map((task) => ({ ...task, name: task.tool }));
  const { source, policy } = await server.approval();
  const allowed = await withoutWithheld(named, source, 'tools');
  return [tasks].flat().flatMap((listed) => {
    const task = hasFields(listed) && allowed.find(({ taskId }) => taskId === listed.taskId);
    return task ? { ...(guardsResults(policy) ? bareState(listed) : listed), taskId: task.id } : [];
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
