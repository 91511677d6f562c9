// Keeps long searches off the thread that serves requests.
import { Tinypool } from 'tinypool';
import type { TASKS } from './tasks.js';

/** By way of dist/, because a thread cannot run TypeScript when this file is run from source. */
const THREAD = new URL('../../../dist/domain/detect/tasks.js', import.meta.url).href;

type Tasks = typeof TASKS;

let pool: Tinypool | undefined;

/** Rejects when the queue is full. There are two threads, so that one huge result does not hold up all others. */
export function inThread<Task extends keyof Tasks>(
  task: Task,
  input: Parameters<Tasks[Task]>[0],
): Promise<Awaited<ReturnType<Tasks[Task]>>> {
  pool ??= new Tinypool({
    filename: THREAD,
    minThreads: 0,
    maxThreads: 2,
    maxQueue: 1000,
    idleTimeout: 30_000,
    execArgv: [],
  });
  return pool.run({ task, input });
}
