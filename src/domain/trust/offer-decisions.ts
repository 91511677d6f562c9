// Rules 4 and 5 for one tool, prompt or resource template: a reviewer approves it, blocks it or limits it to groups.
import type { Schemas } from '../../generated/api.js';
import { NOUNS, OFFER_KINDS, type Offer, type OfferKind, type Offers } from '../../offers/forms.js';
import type { Actor } from '../access/caller.js';
import {
  acceptFindings,
  latestOf,
  note,
  type OfferRule,
  type ServerRecord,
  type SourceRecord,
} from '../catalogue/record.js';
import { suggest } from '../document/issues.js';
import { quote } from '../document/json.js';
import { RegistryError } from '../errors.js';
import { hasDigest, normalDigest } from '../observation/digests.js';
import { shownOf, urlsReviewedWith } from './decisions.js';
import { openFindings } from './drift.js';
import { isAbout, mayBeAbout, type OfferId, ruleOn, type Tool } from './offers.js';
import { pinOffers } from './pins.js';
import {
  joinReasons,
  newDecision,
  overtakenBy,
  requireNoUnseenFindings,
  requireUnmoved,
  versionReviewed,
} from './preconditions.js';
import { sourcesOf } from './sources.js';

const MOST_RULES = 3000;

export type RuleChange = OfferId &
  Pick<Schemas['OfferDecision'], 'status' | 'groups' | 'reason'> &
  Pick<OfferRule, 'appliedSet' | 'uriTemplates'>;

export const servedSources = (record: ServerRecord): SourceRecord[] => sourcesOf(record, latestOf(record)?.outline);

export const formsSeen = (record: ServerRecord, { kind, name }: OfferId): Offer[] =>
  servedSources(record).flatMap(({ observation }) => observation?.[kind]?.filter((offer) => offer.name === name) ?? []);

/** At any source, in use or not. */
export const offersSeenOrPinned = ({ sources }: ServerRecord, kind: OfferKind): Offer[] =>
  sources.flatMap(({ observation, pin }) => [...(observation?.[kind] ?? []), ...(pin?.[kind] ?? [])]);

export const labelOf = ({ kind, name }: OfferId): string => `the ${NOUNS[kind]} ${quote(name)}`;

/**
 * The findings that approving an offer would accept. For a blocked one that is all of them, since whoever approved its
 * version did so with that text withheld.
 */
export function findingsOfOffers(record: ServerRecord): (id: OfferId) => Schemas['Finding'][] {
  const sources = servedSources(record);
  const open = sources.flatMap((source) => openFindings(record, source));
  const all = [...sources.flatMap(({ findings }) => findings), ...(latestOf(record)?.provenance.findings ?? [])];
  return (id) => {
    const isBlocked = all.length > 0 && ruleOn(record.state.offerRules, id)?.status === 'blocked';
    const own = (isBlocked ? all : open).filter((finding) => mayBeAbout(finding, id));
    return [...new Map(own.map((finding) => [finding.id, finding])).values()];
  };
}

const MOST_URI_TEMPLATES = 20;

/** Notes on each decision about a resource template the URIs that it has stood for. The first ones always stay. */
export function noteUriTemplates(record: ServerRecord): void {
  const rules = record.state.offerRules.filter(({ kind }) => kind === 'resourceTemplates');
  const seen = rules.length > 0 ? offersSeenOrPinned(record, 'resourceTemplates') : [];
  for (const rule of rules) {
    const present = seen.flatMap(({ name, uriTemplate }) =>
      name === rule.name && uriTemplate ? String(uriTemplate) : [],
    );
    rule.uriTemplates = [...new Set([...(rule.uriTemplates ?? []), ...present])].slice(0, MOST_URI_TEMPLATES);
  }
}

/** What approving the offer would accept: its forms at the served sources, and the findings in them. */
export function shownOfOffers(record: ServerRecord): (id: OfferId) => unknown {
  const sources = servedSources(record);
  const declared = latestOf(record)?.provenance.findings ?? [];
  return (id) => [
    id.kind,
    id.name,
    ...declared.filter((finding) => mayBeAbout(finding, id)).map((finding) => finding.id),
    sources.map(({ observation, findings }) => [
      observation?.[id.kind]?.filter(({ name }) => name === id.name).map((form) => normalDigest(id.kind, form)),
      findings.filter((finding) => mayBeAbout(finding, id)).map((finding) => finding.id),
    ]),
  ];
}

/**
 * Checks that the offer exists, so that blocking a mistyped name does not seem to work. `declared` are the tools of the
 * latest version and of those that wait.
 */
export function requireKnownOffers(record: ServerRecord, ids: OfferId[], declared: Tool[]): void {
  for (const kind of OFFER_KINDS) {
    const offers = offersSeenOrPinned(record, kind);
    const ruled = record.state.offerRules.filter((rule) => rule.kind === kind);
    const known = new Set([...offers, ...ruled, ...(kind === 'tools' ? declared : [])].map(({ name }) => name));
    const unknown = ids.find((id) => id.kind === kind && !known.has(id.name));
    if (!unknown) continue;
    const hint = known.size > 0 ? suggest(unknown.name, [...known].slice(0, 50)) : 'none has been seen or declared yet';
    throw new RegistryError('not_found', `The server has no ${NOUNS[kind]} ${quote(unknown.name)}; ${hint}`);
  }
}

export function setRule(
  record: ServerRecord,
  { kind, name, status, groups, reason, appliedSet, uriTemplates }: RuleChange,
  actor: Actor,
): void {
  const { state } = record;
  const former = ruleOn(state.offerRules, { kind, name });
  if (!former && state.offerRules.length >= MOST_RULES) {
    throw new RegistryError('bad_request', 'A name can have decisions on at most 3,000 tools, prompts and templates');
  }
  // Accepting a change must not widen who may use the offer, so a limit stays until it is ended on purpose.
  const limit = groups ?? former?.groups ?? [];
  const isBlockedAgain = status === 'blocked' && former?.status === status;
  const rule: OfferRule = {
    kind,
    name,
    status,
    groups: limit.length > 0 ? limit : undefined,
    decision: newDecision(record, actor, status, joinReasons(isBlockedAgain ? former.decision.reason : null, reason)),
    uriTemplates: former?.uriTemplates ?? uriTemplates,
    appliedSet,
  };
  state.offerRules = [...state.offerRules.filter((other) => other !== former), rule];
  const before = former && { kind, name, status: former.status, groups: former.groups };
  note(record, { type: 'offer', actor, before, after: { kind, name, status, groups: rule.groups, reason } });
}

/** Whether approving the offer would accept a form or a finding at a served source that is not accepted yet. */
function hasNews(record: ServerRecord, id: OfferId): boolean {
  const digestsIn = (offers: Offers | null): string[] =>
    offers?.[id.kind]?.filter(({ name }) => name === id.name).map((form) => normalDigest(id.kind, form)) ?? [];
  return servedSources(record).some(
    ({ observation, pin, findings }) =>
      digestsIn(observation).some((digest) => !digestsIn(pin).includes(digest)) ||
      findings.some((finding) => mayBeAbout(finding, id)),
  );
}

function requireUnmovedOffer(
  record: ServerRecord,
  id: OfferId,
  { digest, status }: Schemas['OfferDecision'],
  declared: Tool[],
  reviewer: Actor,
): void {
  const rule = ruleOn(record.state.offerRules, id);
  const label = labelOf(id);
  if (status === 'approved' && (digest === undefined || digest.startsWith('sha256:')))
    requireNoUnseenFindings(findingsOfOffers(record)(id), label);
  if (digest?.startsWith('sha256:')) {
    // Such a digest names a definition, and does not show that its sender knows of another reviewer's block.
    if (rule?.status === 'blocked' && rule.decision.by.id !== reviewer.id) throw overtakenBy(rule.decision, label);
    const seen = formsSeen(record, id);
    const forms = seen.length > 0 ? seen : declared.filter(({ name }) => id.kind === 'tools' && name === id.name);
    const isNamed = (form: Offer): boolean => hasDigest(id.kind, form, digest);
    const named = forms.find(isNamed);
    if (named && seen.every((form) => normalDigest(id.kind, form) === normalDigest(id.kind, named))) return;
    throw new RegistryError('conflict', `That is not the digest of ${quote(id.name)} as the server shows it now`);
  }
  const reviewed = versionReviewed(record, digest);
  const shown = reviewed ? shownOf(record, reviewed) : shownOfOffers(record)(id);
  requireUnmoved(record, digest, { label, last: rule?.decision, shown: [shown] });
  if (!reviewed || reviewed.isLatest || status === 'blocked') return;
  // Another version's digest covers neither the latest one's declarations nor sources that only the latest one has.
  const own = new Set(urlsReviewedWith(reviewed));
  const coversForms = !hasNews(record, id) || servedSources(record).every(({ url }) => own.has(url));
  const unblocksFinding =
    rule?.status === 'blocked' && latestOf(record)?.provenance.findings.some((finding) => mayBeAbout(finding, id));
  if (coversForms && !unblocksFinding) return;
  throw new RegistryError(
    'conflict',
    `This would also approve ${label} as version ${record.state.latestVersion} shows it. Decide it in that version's review`,
  );
}

export function decideOffer(
  record: ServerRecord,
  id: OfferId,
  { digest, ...decision }: Schemas['OfferDecision'],
  declared: Tool[],
  reviewer: Actor,
): void {
  requireKnownOffers(record, [id], declared);
  requireUnmovedOffer(record, id, { ...decision, digest }, declared, reviewer);
  setRule(record, { ...id, ...decision }, reviewer);
  if (decision.status === 'approved') acceptOffer(record, id);
}

/** Pins the offer as the served sources show it now. */
export function acceptOffer(record: ServerRecord, id: OfferId): void {
  for (const source of servedSources(record).filter(({ observation }) => observation)) {
    pinOffers(source, id.kind, (name) => name === id.name);
    acceptFindings(
      source,
      source.findings.filter((finding) => isAbout(finding, id)),
    );
  }
}
