// The revisions with `initialize`. A server's question is a request to the client, which answers in a message of its own.

import { randomUUID } from 'node:crypto';
import { RPC_CODES, RpcFailure } from '../../connector/failure.js';
import { hasFields, type Message, withoutExtension } from '../../connector/messages.js';
import { TASKS } from '../../offers/extensions.js';
import { RpcError } from '../errors.js';
import type { Mailbox } from './mailbox.js';
import type { Codec } from './request.js';
import { answerRounds } from './rounds.js';
import { fitTool } from './schemas.js';

const TASK_SUPPORT = ['forbidden', 'optional', 'required'];

/** The gateway's questions have texts for ids, so a response with any other answers none. */
export async function takeAnswer(message: Message, mailbox: Mailbox): Promise<void> {
  if (typeof message.id === 'string') await mailbox.post(`answer/${message.id}`, message);
}

export const legacy: Codec = {
  era: 'legacy',
  greeting: 'initialize',
  ownMethods: new Set([
    'ping',
    'logging/setLevel',
    'resources/subscribe',
    'resources/unsubscribe',
    ...['get', 'result', 'list', 'cancel'].map((verb) => `tasks/${verb}`),
  ]),
  hasSessions: true,
  asksForTasks: true,
  defaultLogLevel: 'debug',
  missingResourceCode: RPC_CODES.missingResource,

  channel: (write, mailbox, closed) => ({
    notify: (method, params) => write({ jsonrpc: '2.0', method, params }),
    async ask(method, given, signal) {
      const id = randomUUID();
      // Only this era wants an id for a page.
      const params = given.mode === 'url' ? { elicitationId: randomUUID(), ...given } : given;
      // No stream can be resumed, so a client whose stream has closed has left.
      const answering = mailbox.take(`answer/${id}`, closed ? AbortSignal.any([signal, closed()]) : signal);
      write({ jsonrpc: '2.0', id, method, params });
      const { result = {}, error } = await answering.catch((reason) => {
        write({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
        throw reason;
      });
      if (error) throw new RpcFailure(error);
      return result;
    },
  }),

  greet: ({ version }, { identity, capabilities, instructions }) => ({
    protocolVersion: version,
    capabilities: withoutExtension(capabilities, TASKS),
    serverInfo: identity,
    instructions,
  }),

  run: (request, _mailbox, handle) => handle(request),

  async converse(request, send) {
    const { resultType: _, structuredContent, ...rest } = await answerRounds(request, send);
    return hasFields(structuredContent) ? { ...rest, structuredContent } : rest;
  },

  inOneRequest: (_request, send) => send(),

  fitTool(tool, live) {
    const fit = fitTool(tool, { takesAnyOutput: false });
    // `execution` says how a tool is run. No model reads it, so it needs no approval.
    const execution = live?.execution;
    const taskSupport = TASK_SUPPORT.find((value) => hasFields(execution) && execution.taskSupport === value);
    return taskSupport ? { ...fit, execution: { taskSupport } } : fit;
  },

  checkArguments() {},

  invite(_request, url, trouble) {
    const message = `${trouble}Connect your account to use this server.`;
    const data = { elicitations: [{ mode: 'url', url, message, elicitationId: randomUUID() }] };
    throw new RpcError({ code: RPC_CODES.urlElicitationRequired, message: `Connect your account at ${url}`, data });
  },

  encode: (_request, result) => result,

  statusOf: () => 200,
};
