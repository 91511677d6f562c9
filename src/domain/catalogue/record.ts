// Everything that is stored about one name. A write loads it under the name's lock, changes it and settles it.
import type { Schemas } from '../../generated/api.js';
import { type Access, defaultAccessFor } from '../access/access.js';
import type { Actor } from '../access/caller.js';
import type { Submission } from '../document/check.js';
import { notFound } from '../errors.js';
import type { Policy } from '../policy.js';
import type { Content, Declared, Outline } from './content.js';

export type Hold = Schemas['Hold'];
export type Observation = Schemas['Observation'];
export type Health = Omit<Schemas['Health'], 'checkedAt'>;

/** Who wrote a version's or a revision's text, and what the scan found in it. */
export interface Provenance {
  authors: Actor[];
  submittedAt: string;
  findings: Schemas['Finding'][];
  /** Set by the first edit after a rejection. Edits then wait until a reviewer approves one. */
  followsRejection?: true;
}

export interface Revision {
  trust: 'pending' | 'rejected';
  submission: Submission;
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
  provenance: Provenance;
  revision: Revision | null;
  outline: Outline;
  /** Of what the upstream last sent, for a mirrored version. */
  upstreamDigest: string | null;
  isLatest: boolean;
  /** Approved, and its name not held. */
  served: boolean;
  awaits: 'version' | 'revision' | 'drift' | null;
  /** Every audience that it has been served to. These get a tombstone once it is withdrawn from them. */
  pastAudiences: string[];
  /** Present only when this write gives the version new text. */
  newContent?: Content;
}

export interface RemoteRecord {
  url: string;
  type: Schemas['Remote']['type'];
  /** Whether the latest version, or one that waits for review, uses it. */
  active: boolean;
  health: Schemas['HealthStatus'];
  reason: string | null;
  failures: number;
  /** Null for a remote that is not to be probed. */
  dueAt: number | null;
  checkedAt: number | null;
  validatedAt: number | null;
  /** The digest of the last probe's result, by which an unchanged one is recorded without taking the name's lock. */
  outcome: string | null;
  observation: Observation | null;
  fingerprint: string | null;
  findings: Schemas['Finding'][];
  /** Whether the observation has been through every scanner. */
  scanned: boolean;
  /** Null until the first clean observation; empty where a reviewer approved a server that showed nothing. */
  pin: Observation | null;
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
  hold: Hold | null;
  upstream: string | null;
  /** A reviewer's synopsis for a mirrored name. */
  attached: Declared | null;
  latestVersion: string | null;
  productionBases: string[];
  productionApproved: boolean;
  acceptedFindings: string[];
  health: Schemas['HealthStatus'];
  healthReason: string | null;
  healthHistory: Schemas['HealthHistory']['history'];
  drift: Schemas['DriftGrade'];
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
  remotes: RemoteRecord[];
  /** What this write has done so far. */
  events: NewEvent[];
}

export const emptyRecord = (name: string, policy: Policy): ServerRecord => ({
  state: {
    name,
    access: defaultAccessFor(policy.defaultAccess, name),
    audiences: [],
    hold: null,
    upstream: null,
    attached: null,
    latestVersion: null,
    productionBases: [],
    productionApproved: false,
    acceptedFindings: [],
    health: 'unknown',
    healthReason: null,
    healthHistory: [],
    drift: 'none',
    checkedAt: null,
    validatedAt: null,
    synopsisVersion: 0,
    synopsisDigest: '',
    capabilityVersion: 0,
    capabilityDigest: '',
  },
  versions: [],
  remotes: [],
  events: [],
});

export function note(record: ServerRecord, event: Omit<NewEvent, 'name'>): void {
  record.events.push({ ...event, actor: { id: event.actor.id, name: event.actor.name }, name: record.state.name });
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

/** The stored remotes behind a list of URLs, in its order. */
export const remotesAt = (record: ServerRecord, wanted: { url: string }[] = []): RemoteRecord[] =>
  [...new Set(wanted.map(({ url }) => url))].flatMap((url) => record.remotes.filter((remote) => remote.url === url));

export const unaccepted = (record: ServerRecord, findings: Schemas['Finding'][]): Schemas['Finding'][] =>
  findings.filter(({ id }) => !record.state.acceptedFindings.includes(id));
