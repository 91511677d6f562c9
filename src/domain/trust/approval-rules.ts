// The operator's rules, by which a routine release needs no reviewer. A rule approves a text, and nothing that was observed.

import type { Schemas } from '../../generated/api.js';
import { matchesAny, matchesPattern } from '../../offers/patterns.js';
import type { Actor } from '../access/caller.js';
import { packageIdentity } from '../catalogue/packages.js';
import { type ServerRecord, unaccepted, type VersionRecord } from '../catalogue/record.js';
import { compareVersions } from '../catalogue/versions.js';
import { sameJson } from '../digest.js';
import type { Submission } from '../document/check.js';
import { quote } from '../document/json.js';
import { normalDigest } from '../observation/digests.js';
import type { Policy } from '../policy.js';
import { checksOf } from './advisories.js';
import { openFindings } from './drift.js';
import { approvedDefinitions, byName, mayWrite, type Tool } from './offers.js';
import { blockOn } from './package-blocks.js';
import { approveAutomatically, outlineUnderReview, waitingRevision } from './publishing.js';
import { sourcesOf } from './sources.js';

/** What a rule may let pass, beyond a routine release. */
export const LENIENCIES = ['new-server', 'new-sources', 'writing-tools', 'data-handling'] as const;

export interface ApprovalRule {
  name: string;
  /** Patterns of names. */
  servers: string[];
  /** Patterns of an author's id or name. */
  authors?: string[];
  allow: (typeof LENIENCIES)[number][];
}

/** The waiting text, and the approved one that it follows. */
export interface Texts {
  proposed: Submission;
  approved: Submission | undefined;
}

export const UNCHECKED = 'its advisories have not been checked yet';

type Objection = { reason: string; unless?: ApprovalRule['allow'][number] };

/** The approved version that a text is compared with. A name that has one is never new, however low the text's number. */
export function nearestApproved(record: ServerRecord, version: VersionRecord): VersionRecord | undefined {
  const approved = record.versions.filter(({ trust }) => trust === 'approved').sort(compareVersions);
  return approved.findLast((other) => compareVersions(other, version) <= 0) ?? approved[0];
}

/** All that says what is run or called, and how, but for a package's release. */
const launchesOf = ({ server: { remotes = [], packages = [] } }: Submission): unknown => [
  remotes,
  packages.map((one) => ({
    ...one,
    identifier: packageIdentity(one),
    version: /^v?\d/.test(one.version ?? '') || one.version,
    fileSha256: undefined,
  })),
];

const handlingOf = ({ declared = {} }: Submission): unknown => [
  declared.authorisation,
  declared.dataHandling,
  declared.environments,
  declared.capabilities
    ?.filter(({ operationType, risk }) => operationType !== 'read' || risk !== 'low')
    .map(({ id, operationType, risk }) => [id, operationType, risk]),
];

function objectionsToChanges(
  record: ServerRecord,
  base: VersionRecord | undefined,
  { proposed, approved }: Texts,
): Objection[] {
  const known = byName(
    approvedDefinitions(sourcesOf(record, base?.outline), 'tools', approved?.declared?.tools ?? []) as Tool[],
  );
  const writers = (proposed.declared?.tools ?? []).filter((tool) => {
    const before = known.get(tool.name);
    const after = { ...before, ...tool };
    return mayWrite(after) && (!before || normalDigest('tools', before) !== normalDigest('tools', after));
  });
  const differs = (part: (text: Submission) => unknown): boolean =>
    !!approved && !sameJson(part(approved), part(proposed));
  const names = writers
    .slice(0, 5)
    .map(({ name }) => quote(name))
    .join(', ');
  const objections: (Objection | false)[] = [
    !approved && { reason: 'no earlier version is approved', unless: 'new-server' },
    differs(launchesOf) && { reason: 'its remotes or packages differ', unless: 'new-sources' },
    writers.length > 0 && { reason: `it has new or changed tools that may write (${names})`, unless: 'writing-tools' },
    differs(handlingOf) && {
      reason: 'its authorisation, data handling, environments or risk differ',
      unless: 'data-handling',
    },
  ];
  return objections.filter((objection) => objection !== false);
}

/** No rule lets these pass. */
function firmObjections(
  record: ServerRecord,
  version: VersionRecord,
  base: VersionRecord | undefined,
  blocks: Schemas['PackageBlock'][],
  { advisoryIntervalSeconds }: Policy,
): Objection[] {
  const { state, versions } = record;
  const { findings, cautions } = (waitingRevision(version) ?? version).provenance;
  const outline = outlineUnderReview(version);
  const wasTurnedDown = (other: VersionRecord): boolean =>
    (!base || compareVersions(version, base) < 0 || compareVersions(other, base) >= 0) &&
    (['rejected', 'revoked'].includes((other.revision ?? other).trust) ||
      other.decision?.outcome === 'reopened' ||
      !!other.provenance.followsRejection);
  const reasons = {
    'the scan found something':
      unaccepted(findings, state.acceptedFindings).length > 0 ||
      sourcesOf(record, outline).some((source) => openFindings(record, source).length > 0),
    'it has a caution': cautions !== undefined,
    'the name is on hold': state.hold !== null,
    'the name has drift': state.drift !== 'none',
    'it uses a blocked package': blockOn(outline, blocks) !== null,
    'a package has a known advisory': checksOf(record, outline).some(({ advisories }) => advisories.length > 0),
    [UNCHECKED]:
      !!advisoryIntervalSeconds &&
      checksOf(record, outline).some(({ status, lasting }) => status === 'not_checked' && !lasting),
    'a reviewer turned down a text since the last approval': versions.some(wasTurnedDown),
  };
  return Object.entries(reasons).flatMap(([reason, holds]) => (holds ? { reason } : []));
}

/** Approves the version's waiting text under the first rule that it meets, or else notes why it meets none. */
export function applyRules(
  record: ServerRecord,
  version: VersionRecord,
  texts: Texts,
  policy: Policy,
  blocks: Schemas['PackageBlock'][],
): void {
  const [revision, base] = [waitingRevision(version), nearestApproved(record, version)];
  const { provenance } = revision ?? version;
  const objections = [
    ...firmObjections(record, version, base, blocks, policy),
    ...objectionsToChanges(record, base, texts),
  ];
  const unmet: string[] = [];
  for (const { name, servers, authors = ['*'], allow } of policy.approvalRules) {
    if (!matchesAny(servers, record.state.name)) continue;
    const isListed = (author: Actor): boolean =>
      authors.some((pattern) => matchesPattern(pattern, author.id) || matchesPattern(pattern, author.name));
    const reasons = objections.filter(({ unless }) => !unless || !allow.includes(unless)).map(({ reason }) => reason);
    if (!provenance.authors.every(isListed)) reasons.push('its author is not listed');
    if (reasons.length > 0) {
      unmet.push(`${name}: ${reasons.join('; ')}`);
      continue;
    }
    Object.assign(version, { provenance: { ...provenance, unmetRules: undefined }, revision: null });
    approveAutomatically(record, version, { id: `rule:${name}`, name: `rule:${name}` }, revision?.submission);
    return;
  }
  provenance.unmetRules = unmet.length > 0 ? unmet : ['No rule covers this name'];
}
