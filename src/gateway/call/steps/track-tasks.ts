// The legacy protocol's tasks: a call that returns a handle, which the client then asks about. A server that is given one
// credential for many callers cannot tell whose task is whose, so the gateway keeps track.
import { LRUCache } from 'lru-cache';
import { hasFields, type Result } from '../../../connector/messages.js';
import type { Desk } from '../../endpoint.js';
import { invalidParams } from '../../errors.js';
import type { Exchange } from '../../protocol/request.js';
import type { Link } from '../../upstream/upstream.js';
import { pass, textIn } from '../resolve.js';

/** By task id, the server that runs it and the tool that began it. */
export interface Tasks {
  get(taskId: string): Task | undefined;
  add(taskId: string, task: Task): unknown;
}

export interface Task {
  serverId: string;
  tool: string;
}

export const taskStore = (): LRUCache<string, Task> =>
  new LRUCache({ maxSize: 2 ** 23, sizeCalculation: (_, key) => key.length + 400 });

export async function noteTask({ tasks }: Desk, { serverId }: Link, tool: string, { task }: Result): Promise<void> {
  if (hasFields(task) && typeof task.taskId === 'string') await tasks.add(task.taskId, { serverId, tool });
}

export async function answerAboutTasks(desk: Desk, exchange: Exchange): Promise<Result> {
  const { params, method } = exchange;
  const ask = (link: Link, uses?: ['tools', string]): Promise<Result> =>
    desk.guard(link, exchange, () => pass(desk, link, exchange, { params, uses, subject: 'The task' }));
  if (method === 'tasks/list') {
    const ownAt = async (link: Link): Promise<unknown[]> => {
      const { tasks } = link.line.connection?.announces('tasks')
        ? await ask(link).catch(() => ({ tasks: [] }))
        : { tasks: [] };
      return [tasks]
        .flat()
        .filter((task) => hasFields(task) && desk.tasks.get(`${task.taskId}`)?.serverId === link.serverId);
    };
    return { tasks: (await Promise.all(desk.links.map(ownAt))).flat() };
  }
  const task = desk.tasks.get(textIn(params, 'taskId'));
  const link = desk.links.find(({ serverId }) => serverId === task?.serverId);
  if (!task || !link) throw invalidParams('There is no such task');
  await link.glance('tools');
  return ask(link, ['tools', task.tool]);
}
