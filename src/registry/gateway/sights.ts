// Takes what a server has listed to a user of the hosted gateway as an observation.

import pLimit from 'p-limit';
import { isOverfull } from '../../domain/catalogue/capacity.js';
import type { Listing } from '../../domain/catalogue/listing.js';
import type { ServerRecord, SourceRecord, UserForm } from '../../domain/catalogue/record.js';
import { sameJson } from '../../domain/digest.js';
import { normalDigest, shownDigests } from '../../domain/observation/digests.js';
import { observeUserForms } from '../../domain/observation/observe.js';
import { markSeen, userFormsAfter } from '../../domain/observation/user-forms.js';
import { wellFormed } from '../../domain/text.js';
import { approvedForms, blockedNames, byName, mayBeAbout } from '../../domain/trust/offers.js';
import { wholeDefinitionOf } from '../../offers/extensions.js';
import type { Offer, OfferKind } from '../../offers/forms.js';
import type { Registry } from '../registry.js';
import { loadRecord } from '../review/review.js';
import { findingsInObservation } from '../scan.js';
import { onNames } from '../workload.js';
import { changeName, declaredTools } from '../write.js';

export interface UserSight {
  name: string;
  url: string;
  userId: string;
  /** Whether it was listed with the user's own account. */
  isPersonal: boolean;
  kind: OfferKind;
  offers: Offer[];
}

/** They take one connection, and leave the rest to requests. */
const inTurn = pLimit(1);

const isStorable = ({ name, title = '', description = '' }: Offer): boolean =>
  name !== '' && typeof title === 'string' && typeof description === 'string';

/** Whether a list holds nothing that a review would not show as it is. It asks the database nothing. */
export function isAsApproved(
  listing: Listing,
  { url, kind, offers }: Pick<UserSight, 'url' | 'kind' | 'offers'>,
): boolean {
  const source = listing.remotes.find((remote) => remote.url === url);
  // With drift, or a personal form, the list may clear or confirm something.
  if (!source || listing.entry.drift !== 'none' || source.personalForms.length > 0) return false;
  const approved = shownDigests(kind, approvedForms(source, kind, listing.declared.tools ?? []));
  const blocked = blockedNames(listing.rules, kind);
  return offers.every(
    (offer) => blocked.has(offer.name) || approved.has(normalDigest(kind, wholeDefinitionOf(kind, wellFormed(offer)))),
  );
}

/** Returns whether it is settled. It is not before the validator's first look, or while the operator's scanner is down. */
export function recordSight(registry: Registry, sight: UserSight): Promise<boolean> {
  const { name, url, userId, isPersonal, kind } = sight;
  const { db } = registry.database;
  const sourceIn = ({ sources }: ServerRecord): SourceRecord | undefined =>
    sources.find((one) => one.url === url && (one.observation || ['auth_required', 'not_probed'].includes(one.health)));
  return inTurn(async () => {
    const listed = [...byName(wellFormed(sight.offers.filter(isStorable))).values()].map((offer) =>
      wholeDefinitionOf(kind, offer),
    );
    const before = await onNames(db, [name], () => loadRecord(db, name));
    const known = sourceIn(before);
    if (!known) return false;
    const standard = { declared: await declaredTools(db, before), rules: before.state.offerRules };
    const bare = listed.map((offer) => ({ offer, findings: [] }));
    const isAllKnown = userFormsAfter(known, { kind, userId, isPersonal, offers: bare }, standard).length === 0;
    if (isAllKnown && known.userForms.length === 0 && known.personalForms.length === 0) return true;

    const { findings, complete } = await findingsInObservation(registry, name, { [kind]: listed });
    if (!complete) return false;
    const offers = listed.map((offer) => ({
      offer,
      findings: findings.filter((finding) => mayBeAbout(finding, { kind, name: offer.name })),
    }));
    const list = { kind, userId, isPersonal, offers };
    const formsAt = (source: SourceRecord): UserForm[] => userFormsAfter(source, list, standard);
    if (sameJson([formsAt(known), markSeen(known.personalForms, list)], [known.userForms, known.personalForms]))
      return true;
    await changeName(registry, name, (record) => {
      const source = sourceIn(record);
      if (!source || isOverfull(record, listed, listed)) return;
      observeUserForms(record, source, formsAt(source));
      source.personalForms = markSeen(source.personalForms, list);
    });
    return true;
  });
}
