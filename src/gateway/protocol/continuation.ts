// A legacy server asks its questions in the middle of a call, and a modern client takes none. So the client is given the
// question as a result, and the call goes on when the client sends the request again with its answer.
import { randomUUID } from 'node:crypto';
import { RPC_CODES, RpcFailure } from '../../connector/failure.js';
import { hasFields, type Message, type Result } from '../../connector/messages.js';
import { faultOf, invalidParams, RpcError } from '../errors.js';
import { ignore, waitFor } from '../waiting.js';
import type { Mailbox } from './mailbox.js';
import type { Ask, ClientRequest, Handle } from './request.js';

const STATE = /^lookout:([\w-]{36})$/;
/** How long to wait for the call to confirm an answer. It does so at once, unless it has ended. */
const RECEIPT_MS = 5000;
const RECEIPT = 'lookout/received';

export const continuationOf = ({ params }: ClientRequest): string | undefined =>
  STATE.exec(String(params.requestState))?.[1];

/** `handle` gets a request whose client can be asked, and which can outlast the client's first one. */
export function runResumable(request: ClientRequest, mailbox: Mailbox, handle: Handle): Promise<Result> {
  const stop = new AbortController();
  const onAbort = (): void => stop.abort(request.signal.reason);
  request.signal.addEventListener('abort', onAbort);
  return new Promise((resolve, reject) => {
    /** Sends to the client's request that is open now, if there is one. */
    let reply: ((message: Message) => void) | undefined = ({ method, params, result }) =>
      method ? request.client.notify(method, params) : resolve(result ?? {});
    let hasAsked = false;
    let turn: Promise<unknown> = Promise.resolve();

    const askNow: Ask = async (method, params, signal) => {
      const id = randomUUID();
      request.signal.removeEventListener('abort', onAbort);
      const { elicitationId: _, ...asked } = params;
      const inputRequests = { question: { method, params: asked } };
      reply?.({ result: { resultType: 'input_required', inputRequests, requestState: `lookout:${id}` } });
      reply = undefined;
      hasAsked = true;
      let posting: Promise<unknown> = Promise.resolve();
      // The next request gets what follows, even if the server has stopped waiting for its answer.
      const passBack = (message: Message): void => {
        posting = posting.then(() => mailbox.post(`${id}/back`, message)).catch(ignore);
      };
      const answer = await mailbox.take(`${id}/answer`, signal).finally(() => {
        reply = passBack;
        passBack({ method: RECEIPT });
      });
      mailbox.take(`${id}/cancel`, stop.signal).then(() => stop.abort(), ignore);
      if (answer.result) return answer.result;
      throw new RpcFailure({ code: RPC_CODES.invalidParams, message: 'The client gave no answer' });
    };
    const ask: Ask = (...question) => {
      const answered = turn.then(() => askNow(...question));
      turn = answered.catch(ignore);
      return answered;
    };

    handle({
      ...request,
      signal: stop.signal,
      abort: (reason) => stop.abort(reason),
      client: { notify: (method, params) => reply?.({ method, params }), ask },
    })
      .then(
        (result) => turn.then(() => reply?.({ result })),
        (error) => (hasAsked ? turn.then(() => reply?.({ error: faultOf(error) })) : reject(error)),
      )
      .finally(() => hasAsked && stop.abort());
  });
}

export async function resume(id: string, request: ClientRequest, mailbox: Mailbox): Promise<Result> {
  const { params, signal, client, delivery } = request;
  const answer = hasFields(params.inputResponses) && params.inputResponses.question;
  if (!hasFields(answer)) throw invalidParams('inputResponses.question: is required');
  const done = new AbortController();
  const next = (): Promise<Message> => mailbox.take(`${id}/back`, done.signal);
  signal.addEventListener('abort', () => done.abort(signal.reason));
  const ended = (): never => {
    throw invalidParams('The call that this requestState belongs to has ended');
  };
  try {
    await mailbox.post(`${id}/answer`, { result: answer });
    delivery.isSent = true;
    await waitFor(next(), RECEIPT_MS, ended);
    for (;;) {
      const { method, params: told, result, error } = await next();
      if (error) throw new RpcError(error);
      if (result) return result;
      const progressToken = method === 'notifications/progress' && { progressToken: params._meta?.progressToken };
      if (method) client.notify(method, { ...told, ...progressToken });
    }
  } finally {
    done.abort();
    if (signal.aborted) await mailbox.post(`${id}/cancel`, {});
  }
}
