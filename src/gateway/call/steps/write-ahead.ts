// A call that may change something is in the log before it is sent, so that no crash can hide it.
import { isReadOnly } from '../../../offers/forms.js';
import type { Step } from '../call.js';

export const writeAhead: Step = async (call, next) => {
  if (call.method === 'tools/call' && call.offer && !isReadOnly(call.offer)) await call.record?.commit?.();
  return next(call);
};
