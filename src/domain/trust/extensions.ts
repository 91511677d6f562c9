// What a server shows only to clients with extensions was out of sight for earlier releases, and for their reviewers.
// The first sight of it waits for a review like any drift, and meanwhile costs the server nothing that it had.
import { extendedFormOf, isForModel, usesApps } from '../../offers/extensions.js';
import type { Offer } from '../../offers/forms.js';
import type { SourceRecord, UserForm } from '../catalogue/record.js';
import { shapeDigest } from '../observation/digests.js';
import { approvedForms, blockedNames, byName, type Standard } from './offers.js';

const dependsOnClient = (tool: Offer): boolean => tool.onlyWithExtensions === true || !!extendedFormOf(tool);

/** Tells of a new tool whether it may have been there all along, unseen by whoever approved these. */
export function firstSightAfter(approved: Offer[]): (tool: Offer) => boolean {
  const knowsDifferences = approved.some(dependsOnClient);
  const knowsApps = approved.some(usesApps);
  return (tool) =>
    approved.length > 0 && (tool.onlyWithExtensions === true ? !knowsDifferences : !knowsApps && !isForModel(tool));
}

/** A client with extensions would lose a pinned tool that has another shape for it, so until then none is announced. */
export function deferExtensions(source: SourceRecord, { declared, rules }: Standard): void {
  const { pin, observation, userForms } = source;
  if (!pin) return;
  const pinned = byName<Offer>(pin.tools);
  const blocked = blockedNames(rules, 'tools');
  const wouldBeLost = (seen: Offer): boolean => {
    const extended = extendedFormOf(seen);
    const approved = pinned.get(seen.name);
    if (!extended || !approved || extendedFormOf(approved) || blocked.has(seen.name)) return false;
    return shapeDigest('tools', extended) !== shapeDigest('tools', approved);
  };
  const isLostToUser = ({ kind, offer }: UserForm): boolean => {
    if (kind !== 'tools' || !usesApps(offer) || blocked.has(offer.name)) return false;
    const approved = approvedForms(source, kind, declared).filter(({ name }) => name === offer.name);
    const isKnown = (form: Offer): boolean =>
      usesApps(form) || dependsOnClient(form) || shapeDigest(kind, form) === shapeDigest(kind, offer);
    return approved.length > 0 && !approved.some(isKnown);
  };
  if (observation?.tools?.some(wouldBeLost) || userForms.some(isLostToUser)) pin.withoutExtensions = true;
  else delete pin.withoutExtensions;
}
