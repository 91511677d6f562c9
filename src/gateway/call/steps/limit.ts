// Bounds the calls of each caller and to each server. A call that waits for its client's answer gives its places back,
// since that client may have left.
import type { Result } from '../../../connector/messages.js';
import type { Place } from '../../endpoint.js';
import type { Ask } from '../../protocol/request.js';
import type { Call, Next, Step } from '../call.js';

async function holding(call: Call, next: Next, place: Place, whileAsking?: () => () => void): Promise<Result> {
  const { notify, ask: passOn } = call.client;
  const ask: Ask | undefined =
    passOn &&
    ((...question) => {
      const leave = whileAsking?.();
      place.release();
      return passOn(...question).finally(() => {
        leave?.();
        if (!isOver) place.retake();
      });
    });
  let isOver = false;
  try {
    return await next(ask ? { ...call, client: { notify, ask } } : call);
  } finally {
    isOver = true;
    place.release();
  }
}

export const limitCaller: Step = async (call, next) => {
  const { limits } = call.endpoint;
  return limits
    ? holding(call, next, await limits.takeCallerPlace(), () => limits.takeQuestionPlace(call))
    : next(call);
};

/** After `requireServer`, so that a caller who may not use a server cannot use up its limits. */
export const limitServer: Step = async (call, next) => {
  const { limits } = call.endpoint;
  return limits ? holding(call, next, await limits.takeServerPlace(call.server.id)) : next(call);
};
