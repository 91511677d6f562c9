// A server may run a call only as a task, of a kind that the client does not know. The gateway then waits for that task,
// and the client gets an ordinary result.
import { setTimeout as sleep } from 'node:timers/promises';
import { RpcFailure, type RpcFault, timedOut } from '../../connector/failure.js';
import { hasFields, type Params, RELATED_TASK, type Result } from '../../connector/messages.js';
import { GatewayError } from '../errors.js';
import type { Ask } from '../protocol/request.js';
import { ignore } from '../waiting.js';

export interface TaskLine {
  /** Asks the server about a task. Only `tasks/cancel` is sent once the call has ended. */
  request(method: string, params: Params): Promise<Result>;
  ask: Ask;
  /** Keeps a client that waits for progress from giving up. */
  onProgress(params: Params): void;
  signal: AbortSignal;
  longestMs: number;
}

const USUAL_POLL_MS = 1000;
const SHORTEST_POLL_MS = 100;
const LONGEST_POLL_MS = 30_000;

export const pollIntervalOf = ({ pollIntervalMs }: Result): number =>
  Math.min(Math.max(Number(pollIntervalMs) || USUAL_POLL_MS, SHORTEST_POLL_MS), LONGEST_POLL_MS);

export const isOver = ({ status }: Result): boolean => status !== 'working' && status !== 'input_required';

/** Nobody else knows the task, so it must not outlast the wait for it. */
async function cancelledOnFailure(taskId: unknown, line: TaskLine, waiting: Promise<Result>): Promise<Result> {
  try {
    return await waiting;
  } catch (failure) {
    line.request('tasks/cancel', { taskId }).catch(ignore);
    throw line.signal.aborted ? line.signal.reason : failure;
  }
}

async function poll({ taskId }: Result, { request, ask, onProgress, signal, longestMs }: TaskLine): Promise<Result> {
  const endsAt = performance.now() + longestMs;
  const answered = new Set<string>();
  for (let progress = 1; performance.now() < endsAt; progress++) {
    const task = await request('tasks/get', { taskId });
    if (isOver(task)) return task;
    onProgress({ progress, message: task.statusMessage });
    for (const [key, question] of Object.entries(hasFields(task.inputRequests) ? task.inputRequests : {})) {
      if (answered.has(key) || !hasFields(question)) continue;
      answered.add(key);
      const answer = await ask(String(question.method), hasFields(question.params) ? question.params : {}, signal);
      await request('tasks/update', { taskId, inputResponses: { [key]: answer } });
    }
    await sleep(pollIntervalOf(task), undefined, { signal });
  }
  throw timedOut(longestMs);
}

export async function awaitModernTask(created: Result, line: TaskLine): Promise<Result> {
  const { status, result, error } = await cancelledOnFailure(created.taskId, line, poll(created, line));
  if (status === 'completed' && hasFields(result)) return result;
  if (hasFields(error) && Number.isInteger(error.code)) throw new RpcFailure(error as unknown as RpcFault);
  throw new GatewayError('The server ended the task of this call without a result.', 'server_error');
}

export async function awaitLegacyTask(created: Result, line: TaskLine): Promise<Result> {
  if (!hasFields(created.task)) return created;
  const { taskId } = created.task;
  const { _meta, ...result } = await cancelledOnFailure(taskId, line, line.request('tasks/result', { taskId }));
  const { [RELATED_TASK]: _, ...others } = _meta ?? {};
  return { ...result, _meta: others };
}
