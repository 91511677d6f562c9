// A server on the SDK's tasks extension, with the tools that the conformance suite's task scenarios call.
import { setTimeout as sleep } from 'node:timers/promises';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { declaresTasksExtension, InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';

const said = (text) => ({ content: [{ type: 'text', text }] });
const question = (name, type = 'string') => ({
  method: 'elicitation/create',
  params: { message: `Give ${name}`, requestedSchema: { type: 'object', properties: { [name]: { type } } } },
});

const WORK = {
  slow_compute: (task, { seconds = 0 }) => sleep(seconds * 1000, said('Computed'), { signal: task.signal, ref: false }),
  failing_job: async () => ({ ...said('It failed'), isError: true }),
  protocol_error_job: () => Promise.reject(new Error('It broke')),
  confirm_delete: async (task) =>
    said(JSON.stringify(await task.requireInput({ sure: question('confirm', 'boolean') }))),
  multi_input: async (task) =>
    said(JSON.stringify(await task.requireInput({ first: question('name'), second: question('confirm', 'boolean') }))),
  test_tool_with_task: async (_task, _input, answers) => said(`Hello, ${JSON.stringify(answers)}`),
};

export function taskServer() {
  const store = new InMemoryTaskStore();
  function create() {
    const tasks = new TasksExtension(store, { defaultPollIntervalMs: 100 });
    const server = new McpServer({ name: 'tasks', version: '1' }, { extensions: [tasks] });
    async function call(name, input, context) {
      const answers = context.mcpReq.inputResponses;
      if (name === 'greet') return said(`Hello, ${input.name}!`);
      if (name === 'slow_compute' && !declaresTasksExtension(context)) return WORK[name]({}, input);
      if (name === 'test_tool_with_task' && !answers)
        return { resultType: 'input_required', inputRequests: { user_name: question('name') } };
      const created = await tasks.create(context);
      const task = store.handle(created.taskId);
      WORK[name](task, input, answers)
        .then(task.complete, ({ message }) => task.fail({ code: -32603, message }))
        .catch(() => {});
      return created;
    }
    for (const name of ['greet', ...Object.keys(WORK)])
      server.registerTool(name, { inputSchema: z.looseObject({}) }, (input, context) => call(name, input, context));
    return server;
  }
  return toNodeHandler(createMcpHandler(create));
}
