// The steps after this one rely on one upstream's lists and secrets, so it must not be closed to make room meanwhile.
import type { Step } from '../call.js';

export const keepUpstream: Step = async (call, next) => {
  const upstream = call.server.upstream('call');
  upstream.users++;
  try {
    return await next(call);
  } finally {
    upstream.users--;
  }
};
