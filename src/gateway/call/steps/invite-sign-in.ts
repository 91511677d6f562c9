// Where a server lacks its credential, the person is told how to give it one.
import { NotConnected } from '../../errors.js';
import type { Step } from '../call.js';

export const inviteSignIn: Step = async (call, next) => {
  try {
    return await next(call);
  } catch (failure) {
    const error = call.server.explain(failure);
    throw (error instanceof NotConnected && (await call.server.signIn?.())) || error;
  }
};
