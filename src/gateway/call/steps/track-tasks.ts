// A task gets an id of the gateway's, which leads to its own server and is good for its own caller only.
import { hasFields } from '../../../connector/messages.js';
import { filtered } from '../../protocol/request.js';
import type { Step } from '../call.js';

export const trackTasks: Step = async (call, next) => {
  const { endpoint, server, method, offer } = call;
  const upstream = server.upstream('call');
  const client = filtered(call.client, (params) => upstream.withShownTask(params));
  const result = await next({ ...call, client });
  const isModern = result.resultType === 'task';
  const task = isModern ? result : result.task;
  if (method !== 'tools/call' || !offer || !hasFields(task) || typeof task.taskId !== 'string')
    return upstream.withShownTask(result);
  const taskId = await endpoint.tasks.add({ server, tool: offer.name, taskId: task.taskId }, { isListed: !isModern });
  if (isModern) return { ...result, taskId };
  upstream.noteTask(task.taskId, taskId);
  return upstream.withShownTask({ ...result, task: { ...task, taskId } });
};
