// Moves what a source shows into what is approved at it.

import type { Schemas } from '../../generated/api.js';
import { usesApps } from '../../offers/extensions.js';
import { OFFER_KINDS, type OfferKind } from '../../offers/forms.js';
import type { OfferRule, PersonalForm, SourceRecord } from '../catalogue/record.js';
import { isSameOffer, normalDigest } from '../observation/digests.js';
import { seenByEveryone, seenWithoutAccount } from '../observation/user-forms.js';
import { blockedNames, byName, inNameOrder, type Standard, type Tool } from './offers.js';

const MOST_PERSONAL_FORMS = 3000;

/**
 * Pins the observed offers whose names are chosen. A chosen offer that the source no longer shows is unpinned. A form
 * that only personal accounts were shown is approved beside the pin, and leaves that as it is.
 */
export function pinOffers(source: SourceRecord, kind: OfferKind, isChosen: (name: string) => boolean): void {
  const pinned = source.pin?.[kind];
  const seen = source.observation?.[kind];
  if (!pinned && !seen) return;
  const before = byName(pinned);
  const [common, users] = [byName(seenByEveryone(source)[kind]), source.userForms.filter((form) => form.kind === kind)];
  const userFormOf = new Map(users.map((form) => [form.offer.name, form]));
  const personal = new Map<string, PersonalForm>();
  for (const offer of seen?.filter(({ name }) => isChosen(name)) ?? []) {
    if ([before, common].some((known) => isSameOffer(kind, offer, known.get(offer.name)))) continue;
    const { userId = source.reported?.by.id, hasOtherUsers } = userFormOf.get(offer.name) ?? {};
    personal.set(offer.name, { kind, offer, userId, hasOtherUsers });
  }
  const isPinnedNow = (name: string): boolean => isChosen(name) && !personal.has(name);
  const offers = [
    ...(pinned ?? []).filter(({ name }) => !isPinnedNow(name)),
    ...(seen ?? []).filter(({ name }) => isPinnedNow(name)),
  ];
  source.pin = { ...source.pin, [kind]: seen || offers.length > 0 ? offers.sort(inNameOrder) : undefined };

  const after = byName(offers);
  function isReplaced({ offer, userId, hasOtherUsers }: PersonalForm): boolean {
    const [{ name }, next] = [offer, personal.get(offer.name)];
    if (before.has(name) && !isSameOffer(kind, before.get(name), after.get(name))) return true;
    // The same person's other clients may still be shown the form without an app.
    if (next && usesApps(next.offer) && !usesApps(offer)) return false;
    return next !== undefined && (isSameOffer(kind, offer, next.offer) || (next.userId === userId && !hasOtherUsers));
  }
  source.personalForms = [
    ...source.personalForms.filter((form) => form.kind !== kind || !isReplaced(form)),
    ...personal.values(),
  ].slice(-MOST_PERSONAL_FORMS);
}

/** Pins all that the source shows, but for what is blocked. */
export function pinObservation(source: SourceRecord, rules: OfferRule[]): void {
  const { tools, prompts, resourceTemplates } = source.pin ?? {};
  source.pin = { ...source.observation, tools, prompts, resourceTemplates };
  for (const kind of OFFER_KINDS) {
    const blocked = blockedNames(rules, kind);
    pinOffers(source, kind, (name) => !blocked.has(name));
  }
}

/** An approved personal form joins the pin once the same is seen without a personal account. Returns whether any did. */
export function pinSharedForms(source: SourceRecord): boolean {
  const before = source.personalForms.length;
  if (before === 0) return false;
  const probed = seenWithoutAccount(source);
  for (const kind of OFFER_KINDS) {
    const pinned = byName(source.pin?.[kind]);
    const shown = byName(probed[kind]);
    const approved = source.personalForms.filter((form) => form.kind === kind);
    // What the validator is shown keeps its place in the pin. Otherwise the form that was approved last takes it.
    const last = new Map(approved.map((form) => [form.offer.name, form]));
    const joining = approved.filter((form) => {
      const { name } = form.offer;
      return shown.has(name) ? isSameOffer(kind, form.offer, shown.get(name)) : form.shared && last.get(name) === form;
    });
    if (joining.length === 0) continue;
    for (const { offer } of joining) pinned.set(offer.name, offer);
    source.pin = { ...source.pin, [kind]: [...pinned.values()].sort(inNameOrder) };
    // An earlier form of the name goes too, or it would take the pin's place in turn.
    const joined = new Set(joining.map(({ offer }) => offer.name));
    source.personalForms = source.personalForms.filter(
      (form) => form.kind !== kind || !(joining.includes(form) || (form.shared && joined.has(form.offer.name))),
    );
  }
  return source.personalForms.length < before;
}

const fulfils = (seen: Tool, declared: Tool | undefined): boolean =>
  declared !== undefined &&
  seen.description === declared.description &&
  normalDigest('tools', { ...seen, ...declared }) === normalDigest('tools', seen);

/** What is approved with no reviewer, once the scan has passed it. `findings` are those that nobody has accepted. */
export function pinWithoutReview(
  source: SourceRecord,
  { declared, rules }: Standard,
  findings: Schemas['Finding'][],
): void {
  const { observation, scanned } = source;
  // The registry cannot verify a report, so a reported observation is never pinned without a review.
  if (source.reported) return;
  const clean = scanned && findings.length === 0;
  if (clean && !source.pin && source.type !== 'package') pinObservation(source, rules);
  const pinned = byName(source.pin?.tools);
  const declarations = byName(declared);
  const candidates = [...(clean && !source.pin?.awaitsReview ? (observation?.tools ?? []) : []), ...source.announced];
  const announced = candidates.filter((tool) => !pinned.has(tool.name) && fulfils(tool, declarations.get(tool.name)));
  // A declaration vouches for one form only.
  source.announced = [...byName(announced).values()].map(({ withExtensions: _, ...tool }) => tool).sort(inNameOrder);
}
