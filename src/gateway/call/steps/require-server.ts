// The caller must be allowed the server.
import { Withdrawn } from '../../errors.js';
import type { Step } from '../call.js';

export const requireServer: Step = async (call, next) => {
  try {
    await call.server.confirmApproval?.();
    await call.server.approval();
    return await next(call);
  } catch (error) {
    throw error instanceof Withdrawn && !error.cause ? call.missing(error.reason) : error;
  }
};
