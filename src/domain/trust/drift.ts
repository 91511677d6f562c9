// Rules 7 and 8: drift is how an observation differs from what is approved or declared.

import type { Schemas } from '../../generated/api.js';
import { bothForms, extendedFormOf, isForModel, reviewedFormOf } from '../../offers/extensions.js';
import { NOUNS, OFFER_KINDS, type Offer, type OfferKind } from '../../offers/forms.js';
import { changesBetween, pathTo } from '../catalogue/changes.js';
import {
  latestOf,
  type Observation,
  type OfferRule,
  type ServerRecord,
  type SourceRecord,
  unaccepted,
} from '../catalogue/record.js';
import { digestOf, sameJson } from '../digest.js';
import { isObject } from '../document/json.js';
import { normalDigest } from '../observation/digests.js';
import { firstSightAfter } from './extensions.js';
import { type Approved, approvedForms, blockedNames, byName, isAbout, mayWrite, type Standard } from './offers.js';

export type Difference = Schemas['Difference'];
type Grade = Difference['grade'];

/** Past this many changed offers of a kind, each is shown whole, and not field by field. */
const MOST_IN_DETAIL = 50;

/** Each hint's safe value. MCP's default is always the other one. */
const SAFE_HINTS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

const membersOf = (value: unknown): Map<string, unknown> =>
  new Map(isObject(value) || Array.isArray(value) ? Object.entries(value) : []);

/** The paths of the arguments that have become required, nested ones included. */
function newlyRequired(approved: unknown, seen: unknown, path = ''): string[] {
  const earlier = membersOf(approved);
  return [...membersOf(seen)].flatMap(([key, value]) => {
    if (typeof value !== 'object') return [];
    const before = earlier.get(key);
    if (key === 'required' && Array.isArray(value)) {
      const known = new Set(membersOf(before).values());
      return value.filter((name) => typeof name === 'string' && !known.has(name)).map((name) => pathTo(path, name));
    }
    if (key !== 'properties') return newlyRequired(before, value, pathTo(path, key));
    // A field that is required inside a new argument only affects callers who pass that argument.
    const properties = membersOf(value);
    return [...membersOf(before)].flatMap(([name, schema]) =>
      newlyRequired(schema, properties.get(name), pathTo(path, name)),
    );
  });
}

const requiredArguments = ({ arguments: list }: Offer): { required: unknown[] } => ({
  required: (Array.isArray(list) ? list : []).flatMap((argument) => (argument?.required ? argument.name : [])),
});

function majorChanges(kind: OfferKind, approved: Offer, seen: Offer, path: string): Difference[] {
  const name = pathTo('', seen.name);
  const [before, after] = [membersOf(approved.annotations), membersOf(seen.annotations)];
  const weakened = Object.entries(SAFE_HINTS)
    .filter(([hint, safe]) => before.get(hint) === safe && after.get(hint) !== safe)
    .map(([hint]) => hint);
  const [input, required] =
    kind === 'prompts'
      ? ['arguments', newlyRequired(requiredArguments(approved), requiredArguments(seen))]
      : ['inputSchema', newlyRequired(approved.inputSchema, seen.inputSchema)];
  const major = (field: string, summary: string): Difference[] => [
    { path: `${path}.${field}`, grade: 'major', summary, before: approved[field], after: seen[field] },
  ];
  return [
    ...(weakened.length > 0 ? major('annotations', `${name} has a weaker ${weakened.join(', ')}`) : []),
    ...(required.length > 0 ? major(input, `${name} now requires ${required.slice(0, 20).join(', ')}`) : []),
    ...(isForModel(seen) && !isForModel(approved) ? major('_meta', `${name} is now offered to the model`) : []),
  ];
}

function changesIn(kind: OfferKind, approved: Offer, seen: Offer, inDetail: boolean): Difference[] {
  const [path, name] = [pathTo(kind, seen.name), pathTo('', seen.name)];
  const [before, after] = [extendedFormOf(approved), extendedFormOf(seen)];
  const majors = [
    ...majorChanges(kind, approved, seen, path),
    ...(before && after ? majorChanges(kind, before, after, `${path}.withExtensions`) : []),
  ];
  const changes = inDetail
    ? changesBetween(reviewedFormOf(kind, approved), reviewedFormOf(kind, seen), path)
    : [{ path, before: approved, after: seen }];
  const minors = changes
    .filter((change) => !majors.some((difference) => change.path.startsWith(difference.path)))
    .map((change): Difference => ({ ...change, grade: 'minor', summary: `${name} changed` }));
  return [...majors, ...minors];
}

function novelty(kind: OfferKind, offer: Offer, isFirstSight: boolean): Difference {
  const writes = kind === 'tools' && bothForms(offer).some(mayWrite);
  const nature = kind === 'tools' ? ` that ${writes ? 'may write' : 'only reads'}` : '';
  const summary = `A new ${NOUNS[kind]}${nature}: ${pathTo('', offer.name)}`;
  return { path: pathTo(kind, offer.name), grade: writes && !isFirstSight ? 'major' : 'minor', summary, after: offer };
}

function offerDifferences(source: Approved, seen: Observation, kind: OfferKind, standard: Standard): Difference[] {
  const blocked = blockedNames(standard.rules, kind);
  const counted = (offers: Offer[] = []): Offer[] => offers.filter(({ name }) => !blocked.has(name));
  const forms = approvedForms(source, kind, standard.declared);
  const approved = new Set(forms.map((form) => normalDigest(kind, form)));
  const [known, present] = [byName([...forms, ...(source.pin?.[kind] ?? [])]), byName(seen[kind])];
  const about = ({ name }: Offer, differences: Difference[]): Difference[] =>
    differences.map((difference) => ({ ...difference, offer: { kind, name: name.slice(0, 1000).toWellFormed() } }));
  const isFirstSight = firstSightAfter(forms);
  const changed = counted(seen[kind]).filter((offer) => !approved.has(normalDigest(kind, offer)));
  return [
    ...changed.flatMap((offer, index) => {
      const before = known.get(offer.name);
      return about(
        offer,
        before ? changesIn(kind, before, offer, index < MOST_IN_DETAIL) : [novelty(kind, offer, isFirstSight(offer))],
      );
    }),
    ...counted(source.pin?.[kind])
      .filter(({ name }) => !present.has(name))
      .flatMap((offer) =>
        about(offer, [
          {
            path: pathTo(kind, offer.name),
            grade: 'minor',
            summary: `${pathTo('', offer.name)} is gone`,
            before: offer,
          },
        ]),
      ),
  ];
}

export function differencesFrom(source: Approved, seen: Observation, standard: Standard): Difference[] {
  const pin = source.pin ?? {};
  const compare = (field: keyof Observation, grade: Grade, summary: string): Difference[] =>
    sameJson(pin[field], seen[field]) ? [] : [{ path: field, grade, summary, before: pin[field], after: seen[field] }];
  // Either would send an agent's token, or its request for one, somewhere that nobody approved.
  const redirectsTokens =
    seen.authorisation?.issuers.some((issuer) => !pin.authorisation?.issuers.includes(issuer)) ||
    (seen.authorisation?.resource !== undefined && seen.authorisation.resource !== pin.authorisation?.resource);
  return [
    ...compare('instructions', 'major', 'The instructions changed'),
    ...(redirectsTokens
      ? compare('authorisation', 'major', 'It names another issuer or resource')
      : compare('authorisation', 'minor', 'Its authorisation changed')),
    ...OFFER_KINDS.flatMap((kind) => offerDifferences(source, seen, kind, standard)),
    ...compare('supportedVersions', 'minor', 'Its protocol versions changed'),
    ...compare('capabilities', 'minor', 'Its protocol features changed'),
  ];
}

/** The findings that no reviewer has accepted, whether in this source or in the tools that the latest version declares. */
export function openFindings(record: ServerRecord, source: SourceRecord): Schemas['Finding'][] {
  const declared = latestOf(record)?.provenance.findings.map(({ id }) => id) ?? [];
  return unaccepted(source.findings, [...source.acceptedFindings, ...declared]);
}

export const outsideBlocked = (findings: Schemas['Finding'][], rules: OfferRule[]): Schemas['Finding'][] =>
  findings.filter((finding) => !rules.some((rule) => rule.status === 'blocked' && isAbout(finding, rule)));

export function driftOf(source: SourceRecord, findings: Schemas['Finding'][], standard: Standard): Difference[] {
  const flagged = outsideBlocked(findings, standard.rules).map(
    ({ path, rule, excerpt }): Difference => ({
      path,
      grade: 'major',
      summary: `The scan found ${rule}`,
      after: excerpt,
    }),
  );
  return source.pin && source.observation
    ? [...flagged, ...differencesFrom(source, source.observation, standard)]
    : flagged;
}

/** Equal for two lists of a source's differences that mean the same. */
export function digestOfDrift({ observation }: SourceRecord, differences: Difference[]): string {
  const drifted = new Set(differences.flatMap(({ offer }) => (offer ? `${offer.kind} ${offer.name}` : [])));
  const forms = OFFER_KINDS.flatMap((kind) =>
    (observation?.[kind] ?? [])
      .filter(({ name }) => drifted.has(`${kind} ${name}`))
      .map((offer) => normalDigest(kind, offer)),
  );
  return digestOf([[...drifted].sort(), forms.sort(), differences.filter(({ offer }) => !offer)]);
}

export function gradeOf(differences: Difference[]): Schemas['DriftGrade'] {
  if (differences.length === 0) return 'none';
  return differences.some(({ grade }) => grade === 'major') ? 'major' : 'minor';
}
