// Everything that is stored about one name. A write loads it under the name's lock, changes it and derives what follows.
import type { Schemas } from '../../generated/api.js';
import { type Access, defaultAccessFor } from '../access/access.js';
import type { Actor } from '../access/caller.js';
import { digestOf } from '../digest.js';
import type { Submission } from '../document/check.js';
import { notFound } from '../errors.js';
import type { Policy } from '../policy.js';
import type { Content, Declared, Outline } from './content.js';

export type Hold = Schemas['Hold'];
export type CausedHold = Schemas['Holds'][number];
export type Observation = Schemas['Observation'];
export type Health = Omit<Schemas['Health'], 'checkedAt'>;

/** The last decision on something. A view of the name from before its `number` is out of date. */
export interface Decision {
  number: number;
  by: Actor;
  at: string;
  /** Such as "revoked". */
  outcome: string;
  reason?: string;
  /** Only an edit was rejected, and the version stayed approved. */
  ofEdit?: true;
}

/** It belongs to the name, so that no new version, source or form of the offer gets round it. */
export interface OfferRule {
  kind: Schemas['OfferKind'];
  name: string;
  status: 'approved' | 'blocked';
  groups?: string[];
  decision: Decision;
  /** Every URI template seen under this name, so that those URIs stay withheld if the server stops listing it. */
  uriTemplates?: string[];
  /** The set of files that made it, if `apply` did. */
  appliedSet?: string;
}

/** Who wrote a version's or a revision's text, and what the scan found in it. */
export interface Provenance {
  authors: Actor[];
  submittedAt: string;
  findings: Schemas['Finding'][];
  /** Why it waits for a person, though its author's texts usually do not. */
  cautions?: string[];
  /** Why each approval rule did not apply. */
  unmetRules?: string[];
  /** Set by the first edit after a rejection. Edits then wait until a reviewer approves one. */
  followsRejection?: true;
}

export interface Revision {
  trust: 'pending' | 'rejected';
  submission: Submission;
  outline: Outline;
  provenance: Provenance;
}

export interface VersionRecord {
  version: string;
  status: Schemas['Status'];
  statusMessage: string | null;
  statusChangedAt: string;
  publishedAt: string;
  updatedAt: number;
  trust: Schemas['TrustStatus'];
  trustReason: string | null;
  /** `overruled` is the last one before it by somebody else. */
  decision: (Decision & { overruled?: Decision }) | null;
  /** As decided or inherited. The name's own flag also takes drift into account. */
  approvedForProduction: boolean;
  provenance: Provenance;
  revision: Revision | null;
  outline: Outline;
  /** Of what the upstream last sent, for a mirrored version. */
  upstreamDigest: string | null;
  isLatest: boolean;
  /** The block that covers one of its packages. */
  block: Schemas['PackageBlock'] | null;
  /** The set of files that manages it, if `apply` does. */
  appliedSet: string | null;
  /** Approved, not blocked, and its name not held. */
  served: boolean;
  awaits: 'version' | 'revision' | 'drift' | 'renewal' | null;
  /** Every audience that it has been served to. These get a tombstone once it is withdrawn from them. */
  pastAudiences: string[];
  /** Present only when this write gives the version new text. */
  newContent?: Content;
}

/** An offer as a server showed it to a user of the hosted gateway. */
export interface UserForm {
  kind: Schemas['OfferKind'];
  offer: Schemas['Offer'];
  /** What the validator is shown under that name, if anything. */
  covers?: Schemas['Offer'];
  userId: string;
  /** It was also seen without a personal account. Until then it may be about one person, however many users see it. */
  shared?: boolean;
  /** Another user was shown the same, so it stays approved when this user's form changes. */
  hasOtherUsers?: boolean;
  findings: Schemas['Finding'][];
}

/** An approved form that only personal accounts were shown. It is kept out of the pin, from which lists and search are made. */
export type PersonalForm = Pick<UserForm, 'kind' | 'offer' | 'shared' | 'hasOtherUsers'> & { userId?: string };

/** A remote, or one release of a package. */
export interface SourceRecord {
  url: string;
  type: Schemas['Remote']['type'] | 'package';
  /** Whether the latest version, or one that waits for review, uses it. */
  active: boolean;
  health: Schemas['HealthStatus'];
  reason: string | null;
  failures: number;
  /** Null for a source that is not to be probed. */
  dueAt: number | null;
  checkedAt: number | null;
  validatedAt: number | null;
  /** The digest of the last probe's result, by which an unchanged one is recorded without taking the name's lock. */
  outcome: string | null;
  observation: Observation | null;
  /** Who saw the observation's offers, unless the validator did. */
  reported: { by: Actor; at: string; byReviewer: boolean; personal?: boolean } | null;
  /** The parts of the observation that the hosted gateway saw, and the validator did not. */
  userForms: UserForm[];
  fingerprint: string | null;
  findings: Schemas['Finding'][];
  /** Whether the observation has been through every scanner. */
  scanned: boolean;
  acceptedFindings: string[];
  /** What is approved. Null until anything is; empty where a reviewer approved a server that showed nothing. */
  pin: Schemas['Pin'] | null;
  personalForms: PersonalForm[];
  /** How each declared tool that the pin lacks first appeared, which fixes the fields that its declaration leaves out. */
  announced: Schemas['Tool'][];
  /** The causes that have already placed a hold, so that lifting it lasts. */
  alarms: string[];
  history: Schemas['RemoteReport']['history'];
}

export interface ServerState {
  name: string;
  access: Access;
  audiences: string[];
  holds: CausedHold[];
  /** The first of them. */
  hold: Hold | null;
  /** While it is held, the digests of every source that it has used. */
  heldSources: string[];
  offerRules: OfferRule[];
  decisionCount: number;
  lastDecisions: { hold?: Decision; access?: Decision };
  upstream: string | null;
  /** A reviewer's synopsis for a mirrored name. */
  attached: Declared | null;
  contact: string | null;
  successor: string | null;
  /** When a person last approved what is served, or else when it was first served. */
  reviewedAt: number | null;
  advisoryChecks: Schemas['AdvisoryCheck'][];
  /** Of the latest version's packages. */
  advisories: Schemas['AdvisorySummary'] | null;
  advisoriesDueAt: number | null;
  latestVersion: string | null;
  productionApproved: boolean;
  /** In documents. Each source has its own. */
  acceptedFindings: string[];
  health: Schemas['HealthStatus'];
  healthReason: string | null;
  healthHistory: Schemas['HealthHistory']['history'];
  drift: Schemas['DriftGrade'];
  /** Of the differences behind the grade. */
  driftDigest: string;
  checkedAt: number | null;
  validatedAt: number | null;
  synopsisVersion: number;
  synopsisDigest: string;
  capabilityVersion: number;
  capabilityDigest: string;
}

export interface NewEvent {
  type: Schemas['EventType'];
  actor: Actor;
  name?: string;
  version?: string;
  before?: unknown;
  after?: unknown;
}

export interface ServerRecord {
  state: ServerState;
  versions: VersionRecord[];
  sources: SourceRecord[];
  /** The database's clock when this was loaded. The rules read no other. */
  now: number;
  /** What this write has done so far. */
  events: NewEvent[];
}

export const emptyRecord = (name: string, policy: Policy, now: number): ServerRecord => ({
  state: {
    name,
    access: defaultAccessFor(policy.defaultAccess, name),
    audiences: [],
    holds: [],
    hold: null,
    heldSources: [],
    offerRules: [],
    decisionCount: 0,
    lastDecisions: {},
    upstream: null,
    attached: null,
    contact: null,
    successor: null,
    reviewedAt: null,
    advisoryChecks: [],
    advisories: null,
    advisoriesDueAt: null,
    latestVersion: null,
    productionApproved: false,
    acceptedFindings: [],
    health: 'unknown',
    healthReason: null,
    healthHistory: [],
    drift: 'none',
    driftDigest: digestOf([]),
    checkedAt: null,
    validatedAt: null,
    synopsisVersion: 0,
    synopsisDigest: '',
    capabilityVersion: 0,
    capabilityDigest: '',
  },
  versions: [],
  sources: [],
  now,
  events: [],
});

export function note(record: ServerRecord, event: Omit<NewEvent, 'name'>): void {
  record.events.push({ ...event, actor: { id: event.actor.id, name: event.actor.name }, name: record.state.name });
}

/** A write gets an empty record for a name that is not stored. */
export function requireStored({ versions }: ServerRecord): void {
  if (versions.length === 0) throw notFound();
}

export const findVersion = (record: ServerRecord, version: string): VersionRecord | undefined =>
  record.versions.find((candidate) => candidate.version === version);

export function requireVersion(record: ServerRecord, version: string): VersionRecord {
  const found = findVersion(record, version);
  if (!found) throw notFound();
  return found;
}

export const latestOf = (record: ServerRecord): VersionRecord | undefined =>
  record.versions.find((version) => version.isLatest);

export const timeOf = ({ now }: ServerRecord): string => new Date(now).toISOString();

export const unaccepted = (findings: Schemas['Finding'][], accepted: string[]): Schemas['Finding'][] =>
  findings.filter(({ id }) => !accepted.includes(id));

const MOST_ACCEPTED_FINDINGS = 2000;

export function acceptFindings(holder: { acceptedFindings: string[] }, findings: Schemas['Finding'][]): void {
  const accepted = new Set([...holder.acceptedFindings, ...findings.map(({ id }) => id)]);
  holder.acceptedFindings = [...accepted].slice(-MOST_ACCEPTED_FINDINGS);
}
