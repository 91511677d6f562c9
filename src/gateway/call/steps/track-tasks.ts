// A task gets an id of the gateway's, which leads to its own server and is good for its own caller only.
import { type Fields, hasFields } from '../../../connector/messages.js';
import { filtered } from '../../protocol/request.js';
import type { Call, Step } from '../call.js';

/** They become part of the task's id, which must fit into a header. */
const LONGEST_KEPT = 2000;

function argumentsToKeep({ ruling, endpoint, server }: Call): Fields | undefined {
  const areRead =
    ruling?.policy.rules.some(({ on, when }) => on === 'result' && when?.includes('args')) ||
    endpoint.rules.hooksFor(server.id, 'result').length > 0;
  const args = areRead ? ruling?.use.args : undefined;
  return args && Buffer.byteLength(JSON.stringify(args)) <= LONGEST_KEPT ? args : undefined;
}

export const trackTasks: Step = async (call, next) => {
  const { endpoint, server, method, offer } = call;
  const upstream = server.upstream('call');
  const client = filtered(call.client, (params) => upstream.withShownTask(params));
  const result = await next({ ...call, client });
  const isModern = result.resultType === 'task';
  const task = isModern ? result : result.task;
  if (method !== 'tools/call' || !offer || !hasFields(task) || typeof task.taskId !== 'string')
    return upstream.withShownTask(result);
  const warners = call.ruling?.warners.map(({ id }) => id);
  const begun = { server, tool: offer.name, taskId: task.taskId, args: argumentsToKeep(call), warners };
  const taskId = await endpoint.tasks.add(begun, { isListed: !isModern });
  if (isModern) return { ...result, taskId };
  upstream.noteTask(task.taskId, taskId);
  return upstream.withShownTask({ ...result, task: { ...task, taskId } });
};
