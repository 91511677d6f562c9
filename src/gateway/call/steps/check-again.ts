// The steps before this one can take long. So a call is checked again just before it is sent, and whenever its server's
// approval moves while it runs.
import { isDeepStrictEqual } from 'node:util';
import { GatewayError } from '../../errors.js';
import type { Approval } from '../../upstream/approved-list.js';
import { approvedSubject, isBlocked } from '../approved-subject.js';
import type { Call, Step } from '../call.js';
import { RulesChanged } from './apply-rules.js';

/** The check itself waits, so it holds only once the approval is the same after it as before. */
async function requireStillApproved(call: Call): Promise<Approval> {
  for (let approval = await call.server.approval(); ; ) {
    await approvedSubject(call, approval);
    const checked = approval.source;
    approval = await call.server.approval();
    if (approval.source === checked) return approval;
  }
}

async function recheck(call: Call): Promise<void> {
  try {
    if (await isBlocked(call, await call.server.approval())) throw call.missing('withheld');
    // Looking the upstream up also ends a call whose address or account has changed.
    call.server.upstream('call');
    await requireStillApproved(call);
  } catch (error) {
    if (!(error instanceof GatewayError)) throw error;
    const during = new GatewayError(
      `Its approval ended during the call, which may still finish. ${error.message}`,
      error.reason,
    );
    call.abort(call.delivery.isSent ? during : error);
  }
}

export const checkAgain: Step = async (call, next) => {
  const { endpoint, server, abort } = call;
  const untrack = endpoint.track({ serverId: server.id, abort, recheck: () => recheck(call) });
  try {
    await server.upstream('call').reconnector.open();
    const { policy } = await requireStillApproved(call);
    const isRuled = call.subject && !call.delivery.isSent;
    if (isRuled && !isDeepStrictEqual(policy, call.ruling?.policy)) throw new RulesChanged();
    call.signal.throwIfAborted();
    return await next(call);
  } finally {
    untrack();
  }
};
