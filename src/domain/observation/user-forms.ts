// A server may show the hosted gateway's users what it does not show the validator. Such a form is laid over the
// validator's observation, and stays there through later probes. What a user is not shown says nothing.
import { bothForms, usesApps } from '../../offers/extensions.js';
import { OFFER_KINDS, type Offer, type OfferKind } from '../../offers/forms.js';
import type { Observation, PersonalForm, SourceRecord, UserForm } from '../catalogue/record.js';
import { approvedForms, blockedNames, byName, inNameOrder, type Standard } from '../trust/offers.js';
import { isSameOffer, normalDigest, shapeDigest, shownDigests } from './digests.js';

const MOST_FORMS = 1000;

function replacing(
  observation: Observation,
  forms: UserForm[],
  pick: (form: UserForm) => Offer | undefined,
): Observation {
  const result: Observation = { ...observation };
  for (const kind of OFFER_KINDS) {
    const own = forms.filter((form) => form.kind === kind);
    if (own.length === 0) continue;
    const names = new Set(own.map(({ offer }) => offer.name));
    const others = (observation[kind] ?? []).filter(({ name }) => !names.has(name));
    result[kind] = [...others, ...own.flatMap((form) => pick(form) ?? [])].sort(inNameOrder);
    if (result[kind].length === 0) delete result[kind];
  }
  return result;
}

export const withUserForms = (observation: Observation, forms: UserForm[]): Observation =>
  replacing(observation, forms, ({ offer }) => offer);

export const withoutUserForms = ({ observation, userForms }: SourceRecord): Observation =>
  replacing(observation ?? {}, userForms, ({ covers }) => covers);

/** What the validator was shown, or a report that was made without a personal account. */
export function seenWithoutAccount(source: SourceRecord): Observation {
  const seen = withoutUserForms(source);
  const { tools, prompts, resourceTemplates, ...rest } = seen;
  return source.reported?.personal ? rest : seen;
}

/** The observation, less what may be about one person. */
export const seenByEveryone = (source: SourceRecord): Observation =>
  withUserForms(
    seenWithoutAccount(source),
    source.userForms.filter(({ shared }) => shared),
  );

/** Drops each user's form whose offer the validator now sees differently, so that the form cannot hide that change. */
export function stillCovering(forms: UserForm[], probed: Observation): UserForm[] {
  const shown = Object.fromEntries(OFFER_KINDS.map((kind) => [kind, byName<Offer>(probed[kind])]));
  return forms.filter(({ kind, offer, covers }) => isSameOffer(kind, covers, shown[kind]?.get(offer.name)));
}

/** A list that a server gave to one user. `findings` are those of each offer. */
export interface UserList {
  kind: OfferKind;
  userId: string;
  /** Whether the server knew who the user is. */
  isPersonal: boolean;
  offers: Pick<UserForm, 'offer' | 'findings'>[];
}

/** Notes who else is shown each form. Two users may share one account, so only a list without any makes it everyone's. */
export function markSeen<Form extends PersonalForm>(forms: Form[], list: UserList): Form[] {
  const shown = byName(list.offers.map(({ offer }) => offer));
  return forms.map((form) => {
    if (form.kind !== list.kind || !isSameOffer(form.kind, form.offer, shown.get(form.offer.name))) return form;
    if (!list.isPersonal) return { ...form, shared: true };
    const { userId = list.userId } = form;
    return userId === list.userId ? { ...form, userId } : { ...form, hasOtherUsers: true };
  });
}

/** The source's forms once a user has been shown this list. */
export function userFormsAfter(source: SourceRecord, list: UserList, { declared, rules }: Standard): UserForm[] {
  const { kind, userId, offers } = list;
  const approved = approvedForms(source, kind, declared);
  const exact = shownDigests(kind, approved);
  const shapes = new Set(approved.flatMap(bothForms).map((form) => shapeDigest(kind, form)));
  const [probed, shown] = [byName<Offer>(withoutUserForms(source)[kind]), byName(offers.map(({ offer }) => offer))];
  /**
   * Ranks a form by how worrying it is. Users may each see different wording, and only one form is kept for an offer,
   * so a form replaces another user's only if it ranks higher.
   */
  function gravity({ offer, findings }: Pick<UserForm, 'offer' | 'findings'>): number {
    if (exact.has(normalDigest(kind, offer))) return 0;
    if (findings.length > 0) return findings.some(({ certainty }) => certainty === 'sure') ? 4 : 3;
    return shapes.has(shapeDigest(kind, offer)) ? 1 : 2;
  }
  // A server that is told of no extension shows no app, which does not say that the app is gone.
  const isOutOfSight = ({ offer }: UserForm): boolean => !!source.pin?.withoutExtensions && usesApps(offer);
  const isWithdrawn = (form: UserForm): boolean =>
    form.userId === userId &&
    !isOutOfSight(form) &&
    gravity(form) > 0 &&
    !isSameOffer(kind, form.offer, shown.get(form.offer.name));
  const kept = new Map(
    source.userForms.filter((form) => form.kind === kind && !isWithdrawn(form)).map((form) => [form.offer.name, form]),
  );
  const blocked = blockedNames(rules, kind);
  for (const seen of offers) {
    const { name } = seen.offer;
    const [present, covers] = [kept.get(name), probed.get(name)];
    if (blocked.has(name) || gravity(seen) <= (present ? gravity(present) : 0)) continue;
    if (covers && shownDigests(kind, [covers]).has(normalDigest(kind, seen.offer))) {
      if (present && gravity(present) === 0) kept.delete(name);
    } else if (kept.size < MOST_FORMS) kept.set(name, { kind, ...seen, covers, userId });
  }
  return markSeen([...source.userForms.filter((form) => form.kind !== kind), ...kept.values()], list);
}
