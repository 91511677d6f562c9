// What an owner or a reviewer is shown of a version and of its sources.

import type { Schemas } from '../../generated/api.js';
import { OFFER_KINDS } from '../../offers/forms.js';
import type { Caller } from '../access/caller.js';
import { timestamp } from '../access/disclosure.js';
import { recordShownTo, sourceShownTo } from '../access/personal-text.js';
import { changesBetween } from '../catalogue/changes.js';
import type { Declared } from '../catalogue/content.js';
import {
  type Decision,
  latestOf,
  type ServerRecord,
  type ServerState,
  type SourceRecord,
  unaccepted,
  type VersionRecord,
} from '../catalogue/record.js';
import { highest } from '../catalogue/versions.js';
import { digestOf } from '../digest.js';
import type { Submission } from '../document/check.js';
import { isSameOffer } from '../observation/digests.js';
import { seenByEveryone } from '../observation/user-forms.js';
import type { Policy } from '../policy.js';
import { checksOf } from './advisories.js';
import { shownOf, sourcesDecidedBy } from './decisions.js';
import { type Difference, driftOf, gradeOf, openFindings } from './drift.js';
import { findingsOfOffers, shownOfOffers } from './offer-decisions.js';
import { approvedForms, byName, isAbout, mayWrite, NOTHING_APPROVED, type Tool } from './offers.js';
import { blockOn } from './package-blocks.js';
import { viewDigest } from './preconditions.js';
import { keepsProduction } from './production.js';
import { outlineUnderReview, waitingRevision } from './publishing.js';
import { isRemote, sourcesOf } from './sources.js';

export const healthOfName = ({
  health,
  healthReason,
  checkedAt,
}: Pick<ServerState, 'health' | 'healthReason' | 'checkedAt'>): Schemas['Health'] => ({
  status: health,
  reason: healthReason ?? undefined,
  checkedAt: timestamp(checkedAt),
});

/** A difference that the viewer's copy of the source does not give is told only by its grade. */
function differencesShown(whole: Difference[], shown: Difference[]): Difference[] {
  const digests = new Set(shown.map((difference) => digestOf(difference)));
  const isTold = (difference: Difference): boolean => digests.has(digestOf(difference));
  const told = whole.filter(isTold);
  const grade = gradeOf(whole.filter((difference) => !isTold(difference)));
  const summary = "Something that a person's own account was shown, which only reviewers can read";
  return grade === 'none' ? told : [...told, { path: '', grade, summary }];
}

export function reportOn(
  record: ServerRecord,
  whole: SourceRecord,
  declared: Tool[],
  viewer: Caller,
): Schemas['RemoteReport'] {
  const source = sourceShownTo(viewer, whole);
  const standard = { declared: source.reported && !source.active ? [] : declared, rules: record.state.offerRules };
  const findings = openFindings(record, source);
  const shown = driftOf(source, findings, standard);
  const differences =
    source === whole ? shown : differencesShown(driftOf(whole, openFindings(record, whole), standard), shown);
  return {
    type: source.type,
    url: source.url,
    health: { status: source.health, reason: source.reason ?? undefined, checkedAt: timestamp(source.checkedAt) },
    observation: source.observation ?? undefined,
    reported: source.reported ? { by: source.reported.by.name, at: source.reported.at } : undefined,
    pinned: source.pin !== null,
    toolsSeen: isRemote(source) ? source.health === 'ok' && source.failures === 0 : source.observation !== null,
    drift: gradeOf(differences),
    differences,
    findings,
    history: source.history,
  };
}

/** `declared` are the latest version's tools, and `proposed` those of the text under review. */
export function offersAt(
  record: ServerRecord,
  sources: SourceRecord[],
  declared: Tool[],
  proposed: Tool[],
  reports: Schemas['RemoteReport'][],
): Schemas['OfferReview'][] {
  const shown = shownOfOffers(record);
  const findingsIn = findingsOfOffers(record);
  const [differences, findings] = [reports.flatMap((one) => one.differences), reports.flatMap((one) => one.findings)];
  return OFFER_KINDS.flatMap((kind) => {
    const rules = byName(record.state.offerRules.filter((rule) => rule.kind === kind));
    const seen = byName(sources.flatMap(({ observation }) => observation?.[kind] ?? []));
    const approved = byName([NOTHING_APPROVED, ...sources].flatMap((one) => approvedForms(one, kind, declared)));
    const grades = new Map(
      differences
        .filter(({ offer }) => offer?.kind === kind)
        .toSorted((a, b) => b.grade.localeCompare(a.grade))
        .map(({ offer, grade }) => [offer?.name, grade]),
    );
    const pinned = byName(sources.flatMap(({ pin }) => pin?.[kind] ?? []));
    const common = byName(sources.flatMap((source) => seenByEveryone(source)[kind] ?? []));
    const personal = new Set(
      [
        ...seen.values(),
        ...sources.flatMap(({ personalForms }) =>
          personalForms.flatMap((form) => (form.kind === kind && !form.shared ? form.offer : [])),
        ),
      ]
        .filter((offer) => !pinned.has(offer.name) && !isSameOffer(kind, offer, common.get(offer.name)))
        .map(({ name }) => name),
    );
    const others = kind === 'tools' ? proposed.map(({ name }) => name) : [];
    return [...new Set([...seen.keys(), ...approved.keys(), ...rules.keys(), ...others])].sort().map((name) => {
      const { status, groups, decision } = rules.get(name) ?? {};
      const isFlagged = status !== 'blocked' && findings.some((finding) => isAbout(finding, { kind, name }));
      const own = findingsIn({ kind, name });
      return {
        kind,
        name,
        status: status === 'blocked' ? status : approved.has(name) ? 'approved' : 'undecided',
        seen: seen.has(name),
        drift: isFlagged ? 'major' : (grades.get(name) ?? 'none'),
        findings: own.length > 0 ? own : undefined,
        personal: personal.has(name) || undefined,
        groups,
        reason: decision?.reason,
        decidedBy: decision?.by.name,
        decidedAt: decision?.at,
        digest: viewDigest(record.state, shown({ kind, name })),
      };
    });
  });
}

/** The approved text that a review compares with. It may be one that a block has taken out of service. */
export function baseOf(record: ServerRecord, version: VersionRecord): VersionRecord | undefined {
  if (waitingRevision(version)) return version;
  if (version.isLatest) return undefined;
  const blocked = record.versions.filter((one) => one !== version && one.block && one.trust === 'approved');
  return latestOf(record) ?? blocked.toSorted((a, b) => a.publishedAt.localeCompare(b.publishedAt)).at(-1);
}

function warningsAbout(
  { capabilities = [], tools = [] }: Declared,
  sources: SourceRecord[],
  decided: SourceRecord[],
): string[] {
  const warnings = decided
    .filter(({ observation, health }) => !observation && health !== 'not_probed')
    .map(({ url }) => `${url} has shown nothing yet, so after a reviewer's approval the first that it shows is drift`);
  for (const { url } of sources.filter(({ url }) => !decided.some((other) => other.url === url))) {
    warnings.push(`A higher version is served from ${url}, so approving this one accepts nothing that it shows`);
  }
  const onlyReads = capabilities.length > 0 && capabilities.every(({ operationType }) => operationType === 'read');
  const shown = [
    ...tools.filter(({ annotations }) => annotations),
    ...sources.flatMap(({ observation }) => observation?.tools ?? []),
  ];
  const writers = [...new Set(shown.filter(mayWrite).map(({ name }) => name))];
  if (onlyReads && writers.length > 0)
    warnings.push(`It declares only reads, but these tools may write: ${writers.join(', ')}`);
  return warnings;
}

function warningsAboutBlocks(ofStored: VersionRecord['block'], ofEdit: VersionRecord['block']): string[] {
  if (ofEdit && !ofStored)
    return [
      `The edit moves to the blocked package ${ofEdit.identifier}, and cannot be approved while that block stands`,
    ];
  return ofStored && !ofEdit
    ? [`The stored text uses the blocked package ${ofStored.identifier}. Approving the edit serves this version again`]
    : [];
}

const comparable = ({ server, declared = {} }: Submission): object => ({ server, synopsis: declared });

export const changesOfText = (before: Submission, after: Submission): Schemas['Change'][] =>
  changesBetween(comparable(before), comparable(after));

export function shownDecision(decision?: Decision | null): Schemas['Decision'] | undefined {
  if (!decision) return undefined;
  const { by, at, outcome, reason, ofEdit } = decision;
  return { by, at, outcome, reason, ofEdit };
}

function standingRevocation({ versions }: ServerRecord): Schemas['Review']['followsRevocation'] {
  const top = highest(versions.filter(({ trust }) => trust === 'approved' || trust === 'revoked'));
  return top?.trust === 'revoked' ? { version: top.version, reason: top.trustReason ?? undefined } : undefined;
}

export function reviewOf(
  record: ServerRecord,
  version: VersionRecord,
  { stored, base, declared }: { stored: Submission; base: Submission | undefined; declared: Tool[] },
  policy: Policy,
  blocks: Schemas['PackageBlock'][],
  viewer: Caller,
): Omit<Schemas['Review'], 'sharedRemotes'> {
  const { state } = record;
  const revision = waitingRevision(version);
  const submission = revision?.submission ?? stored;
  const { authors, submittedAt, findings, cautions = [], unmetRules } = (revision ?? version).provenance;
  const outline = outlineUnderReview(version);
  const block = revision ? blockOn(outline, blocks) : version.block;
  const textWaits = version.awaits === 'version' || version.awaits === 'revision';
  const own = sourcesOf(record, outline);
  // A revision that moves elsewhere must not hide the drift of what is served meanwhile.
  const stillServed = version.isLatest && state.drift !== 'none' ? sourcesOf(record, version.outline) : [];
  const sources = [...new Map([...own, ...stillServed].map((source) => [source.url, source])).values()];
  const reports = sources.map((source) => reportOn(record, source, declared, viewer));
  const shown = (some: SourceRecord[]): SourceRecord[] => some.map((source) => sourceShownTo(viewer, source));
  return {
    kind: version.awaits ?? 'settled',
    name: state.name,
    version: version.version,
    trust: version.trust,
    reason: version.trustReason ?? undefined,
    submittedAt,
    authors: authors.map(({ name }) => name),
    writtenBy: authors,
    status: version.status,
    statusMessage: version.statusMessage ?? undefined,
    successor: state.successor ?? undefined,
    editRejected: version.revision?.trust === 'rejected' || undefined,
    followsRevocation: version.awaits === 'version' ? standingRevocation(record) : undefined,
    accessDecision: shownDecision(state.lastDecisions.access),
    upstream: state.upstream ?? undefined,
    digest: viewDigest(state, shownOf(record, version), version.version),
    server: submission.server,
    synopsis: submission.declared,
    baseVersion: base?.server.version,
    changes: base ? changesOfText(base, submission) : [],
    findings: unaccepted(findings, state.acceptedFindings),
    remotes: reports.filter(({ type }) => type !== 'package'),
    packages: reports.filter(({ type }) => type === 'package'),
    offers: offersAt(
      recordShownTo(viewer, record),
      shown(sources),
      declared,
      submission.declared?.tools ?? [],
      reports,
    ),
    cautions: textWaits ? cautions : [],
    unmetRules: textWaits ? unmetRules : undefined,
    advisories: policy.advisoryIntervalSeconds ? checksOf(record, outline) : undefined,
    block: block ?? undefined,
    contact: state.contact ?? undefined,
    warnings: [
      ...(revision ? warningsAboutBlocks(version.block, block) : []),
      ...warningsAbout(submission.declared ?? {}, shown(own), sourcesDecidedBy(record, version)),
    ],
    holds: state.holds,
    access: state.access,
    hold: state.hold ?? undefined,
    productionApproved: keepsProduction(record, version, outline),
  };
}
