// The legacy protocol's tasks: a call that returns a handle, which the client then asks about.
import { LRUCache } from 'lru-cache';
import { hasFields, type Result } from '../connector/messages.js';
import { pass, textIn } from './calls.js';
import type { Desk } from './desk.js';
import type { Exchange } from './exchange.js';
import type { Link } from './link.js';
import { invalidParams } from './refusal.js';

const MOST_TASKS = 1000;

const tasksOf = new WeakMap<Link, LRUCache<string, true>>();

export function noteTask(link: Link, { task }: Result): void {
  if (!hasFields(task) || typeof task.taskId !== 'string') return;
  tasksOf.set(link, (tasksOf.get(link) ?? new LRUCache({ max: MOST_TASKS })).set(task.taskId, true));
}

export async function answerAboutTasks(desk: Desk, exchange: Exchange): Promise<Result> {
  const ask = (link: Link): Promise<Result> =>
    desk.guard(link, exchange, () => pass(desk, link, exchange, { params: exchange.params, subject: 'The task' }));
  if (desk.isTransparent) return ask(desk.links[0] as Link);
  if (exchange.method === 'tasks/list') {
    const lists = await Promise.allSettled(desk.links.filter((link) => tasksOf.has(link)).map(ask));
    return { tasks: lists.flatMap((list) => (list.status === 'fulfilled' ? (list.value.tasks ?? []) : [])) };
  }
  const taskId = textIn(exchange.params, 'taskId');
  const owner = desk.links.find((link) => tasksOf.get(link)?.has(taskId));
  if (!owner) throw invalidParams('There is no such task');
  return ask(owner);
}
