// A server's request to a legacy client, whose answer comes back as a message of its own.
import { randomUUID } from 'node:crypto';
import { RpcFailure } from '../../connector/failure.js';
import type { Message } from '../../connector/messages.js';
import type { Mail } from './mailbox.js';
import type { Ask } from './request.js';

export function askThrough(write: (message: Message) => void, mail: Mail): Ask {
  return async (method, params, signal) => {
    const id = randomUUID();
    const answering = mail.take(`answer/${id}`, signal);
    write({ jsonrpc: '2.0', id, method, params });
    const { result = {}, error } = await answering.catch((reason) => {
      write({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
      throw reason;
    });
    if (error) throw new RpcFailure(error);
    return result;
  };
}

export const takeAnswer = (message: Message, mail: Mail): Promise<void> => mail.post(`answer/${message.id}`, message);
