// A legacy server asks its questions in the middle of a call, and a modern client takes none. So the client is given the
// question as a result, and the call stays parked until the client sends the request again with its answer.
import { randomUUID } from 'node:crypto';
import { RPC_CODES, RpcFailure } from '../../connector/failure.js';
import { hasFields, type Message, type Result } from '../../connector/messages.js';
import { CallError, explain, invalidParams, Refusal } from '../errors.js';
import { ignore, waitFor } from '../waiting.js';
import type { Mail } from './mailbox.js';
import type { Exchange } from './request.js';

const STATE = /^lookout:([\w-]{36})$/;
/** How long to wait for a parked call to confirm an answer. It does so at once, unless it has ended. */
const RECEIPT_MS = 5000;
const RECEIPT = 'lookout/received';

export const parkedCallOf = ({ params }: Exchange): string | undefined => STATE.exec(String(params.requestState))?.[1];

/** `run` gets an exchange that can be asked. */
export function withParking(
  exchange: Exchange,
  mail: Mail,
  run: (askable: Exchange) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const onAbort = (): void => stop.abort(exchange.signal.reason);
  exchange.signal.addEventListener('abort', onAbort);
  return new Promise((resolve, reject) => {
    /** Sends to the client's request that is open now, if there is one. */
    let reply: ((message: Message) => void) | undefined = ({ method, params, result }) =>
      method ? exchange.notify(method, params) : resolve(result ?? {});
    let isFirst = true;
    let turn: Promise<unknown> = Promise.resolve();

    async function ask(method: string, params: Result, signal: AbortSignal): Promise<Result> {
      const id = randomUUID();
      exchange.signal.removeEventListener('abort', onAbort);
      const { elicitationId: _, ...asked } = params;
      const inputRequests = { question: { method, params: asked } };
      reply?.({ result: { resultType: 'input_required', inputRequests, requestState: `lookout:${id}` } });
      [reply, isFirst] = [undefined, false];
      let posting: Promise<unknown> = Promise.resolve();
      // The next request gets what follows, even if the server has stopped waiting for its answer.
      const resume = (message: Message): void => {
        posting = posting.then(() => mail.post(`${id}/back`, message)).catch(ignore);
      };
      const answer = await mail.take(`${id}/answer`, signal).finally(() => {
        reply = resume;
        resume({ method: RECEIPT });
      });
      mail.take(`${id}/cancel`, stop.signal).then(() => stop.abort(new Refusal('The call was cancelled.')), ignore);
      if (answer.result) return answer.result;
      throw new RpcFailure({ code: RPC_CODES.invalidParams, message: 'The client gave no answer' });
    }

    run({
      ...exchange,
      signal: stop.signal,
      notify: (method, params) => reply?.({ method, params }),
      ask(...question) {
        const answered = turn.then(() => ask(...question));
        turn = answered.catch(ignore);
        return answered;
      },
    })
      .then(
        (result) => turn.then(() => reply?.({ result })),
        (error) => {
          if (isFirst) return reject(error);
          const fault =
            error instanceof CallError ? error.fault : { code: RPC_CODES.internalError, message: explain(error) };
          return turn.then(() => reply?.({ error: fault }));
        },
      )
      .finally(() => stop.abort());
  });
}

export async function resumeParked(id: string, exchange: Exchange, mail: Mail): Promise<Result> {
  const { params, signal } = exchange;
  const answer = hasFields(params.inputResponses) && params.inputResponses.question;
  if (!hasFields(answer)) throw invalidParams('inputResponses.question: is required');
  const done = new AbortController();
  const next = (): Promise<Message> => mail.take(`${id}/back`, done.signal);
  signal.addEventListener('abort', () => done.abort(signal.reason));
  const ended = (): never => {
    throw invalidParams('The call that this requestState belongs to has ended');
  };
  try {
    await mail.post(`${id}/answer`, { result: answer });
    await waitFor(next(), RECEIPT_MS, ended);
    for (;;) {
      const { method, params: told, result, error } = await next();
      if (error) throw new CallError(error);
      if (result) return result;
      const progressToken = method === 'notifications/progress' && { progressToken: params._meta?.progressToken };
      if (method) exchange.notify(method, { ...told, ...progressToken });
    }
  } finally {
    done.abort();
    if (signal.aborted) await mail.post(`${id}/cancel`, {});
  }
}
