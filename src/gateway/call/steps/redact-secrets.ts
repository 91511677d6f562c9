// A server may repeat its credential, as in "the token … has expired".
import { RpcError } from '../../errors.js';
import { filtered } from '../../protocol/request.js';
import { redact } from '../../redact.js';
import type { Step } from '../call.js';

export const redactSecrets: Step = async (call, next) => {
  const { secrets } = call.server.upstream('call').settings;
  const client = filtered(call.client, (params) => redact(params, secrets));
  try {
    return redact(await next({ ...call, client }), secrets);
  } catch (error) {
    throw error instanceof RpcError ? new RpcError(redact(error.fault, secrets), error.reason) : error;
  }
};
