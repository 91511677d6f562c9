// Whether what a call uses is approved, in the form in which its server last listed it.

import { withoutWithheld } from '../../client/index.js';
import { appUrisOf } from '../../offers/extensions.js';
import type { Offer } from '../../offers/forms.js';
import type { Approval } from '../upstream/approved-list.js';
import { reachOf } from '../upstream/reach.js';
import { lastApproved } from '../views.js';
import type { Call } from './call.js';

/** Whoever picks a tool picks its app too. */
async function withAppOf(call: Call, approval: Approval, uri: string): Promise<Approval> {
  if (!uri.startsWith('ui://') || (approval.exposes?.('resources', { name: '', uri }) ?? true)) return approval;
  const { offers } = await lastApproved(call.server, call.server.upstream('call'), approval, 'tools', call);
  return [...offers.values()].flatMap(appUrisOf).includes(uri) ? { ...approval, exposes: undefined } : approval;
}

/** Returns the tool or the prompt. It throws what the client is to be told, and asks the server nothing. */
export async function approvedSubject(call: Call, approval: Approval): Promise<Offer | undefined> {
  const { server, subject } = call;
  if (!subject) return undefined;
  const upstream = server.upstream('call');
  if (subject.kind === 'resources') {
    const templates = await lastApproved(server, upstream, approval, 'resourceTemplates', call);
    if (reachOf(await withAppOf(call, approval, subject.uri), templates)(subject.uri)) return undefined;
    throw call.missing('withheld');
  }
  const { offers, withheld } = await lastApproved(server, upstream, approval, subject.kind, call);
  const offer = subject.find(offers);
  if (offer) return offer;
  const isListed = withheld.some(({ name }) => name === subject.name);
  throw call.missing(isListed || (await isBlocked(call, approval)) ? 'withheld' : 'no_such_offer');
}

/** Known from the decisions alone, so it is quick for a server of a thousand tools too. */
export async function isBlocked({ subject, offer }: Call, { source }: Approval): Promise<boolean> {
  if (!subject || subject.kind === 'resources') return false;
  return (await withoutWithheld([{ name: (offer ?? subject).name }], source, subject.kind)).length === 0;
}
