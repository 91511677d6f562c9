// What a call uses must be approved as its server lists it now.
import { ServerFailure } from '../../../connector/failure.js';
import { viewOf } from '../../views.js';
import { approvedSubject } from '../approved-subject.js';
import type { Call, Step } from '../call.js';

/** If the templates cannot be listed, it is not known which URIs are withheld. Then only listed resources are read. */
async function refreshTemplates(call: Call, uri: string): Promise<void> {
  try {
    await call.server.upstream('call').refresh('resourceTemplates', call.signal);
  } catch (error) {
    const isBroken = error instanceof ServerFailure && ['invalid', 'down'].includes(error.kind);
    if (!isBroken || !(await viewOf(call.server, 'resources', call, 'quick')).offers.has(uri)) throw error;
  }
}

export const requireOffer: Step = async (call, next) => {
  const { server, subject, method, params } = call;
  if (!subject) return next(call);
  if (subject.kind === 'resources') await refreshTemplates(call, subject.uri);
  else await server.upstream('call').refresh(subject.kind, call.signal);
  // An app may be within reach only as that of a tool.
  if (subject.kind === 'resources' && subject.uri.startsWith('ui://'))
    await server.upstream('call').refreshIfQuick('tools');
  const offer = await approvedSubject(call, await server.approval());
  if (!offer || subject.kind === 'resources') return next(call);

  call.record?.setTool(offer.name);
  subject.vet?.(offer);
  if (method.startsWith('tasks/')) return next({ ...call, offer });
  const named =
    method === 'completion/complete' ? { ref: { type: 'ref/prompt', name: offer.name } } : { name: offer.name };
  return next({ ...call, offer, params: { ...params, ...named } });
};
