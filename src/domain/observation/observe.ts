// What a probe's result does to a source: its observation, its findings and its history. It decides nothing.
import type { Schemas } from '../../generated/api.js';
import { OFFER_KINDS } from '../../offers/forms.js';
import { type Actor, GATEWAY, VALIDATOR } from '../access/caller.js';
import { isOverfull, NAME_MEBIBYTES } from '../catalogue/capacity.js';
import { note, type Observation, type ServerRecord, type SourceRecord, type UserForm } from '../catalogue/record.js';
import { digestOf, sha256 } from '../digest.js';
import { differencesFrom } from '../trust/drift.js';
import { NOTHING_APPROVED, type Tool } from '../trust/offers.js';
import { fingerprintOf, normalDigest } from './digests.js';
import { countOutcome } from './health.js';
import { seenWithoutAccount, stillCovering, withoutUserForms, withUserForms } from './user-forms.js';

const HISTORY_LENGTH = 20;
const MOST_FINDINGS = 100;
const UNREADABLE = 'unreadable-tools';

/** What a server had sent when its list of tools broke off, or proved invalid. Other clients may accept it. */
export interface PartialList {
  instructions?: string;
  tools: unknown[];
}

export interface ScannedProbe {
  startedAt: number;
  health: Schemas['HealthStatus'];
  /** From its `Retry-After`. */
  waitMs?: number;
  reason?: string;
  observation?: Observation;
  partialList?: PartialList;
  /** The server refused a request without credentials, and its OAuth metadata could not be read. */
  loginUnread?: boolean;
  /** The announced lists, other than of tools, that it failed to give. */
  unlisted?: Schemas['OfferKind'][];
  /** Not complete where a scanner did not answer. */
  scan: { findings: Schemas['Finding'][]; complete: boolean };
}

/** Equal for two probes only if the second has nothing to store. Findings count too: they can change with a scanner. */
export const outcomeOf = ({ health, reason, observation, partialList, scan }: ScannedProbe): string =>
  sha256(
    JSON.stringify([
      health,
      reason,
      observation,
      partialList,
      scan.findings.map(({ id, certainty }) => [id, certainty]),
    ]),
  );

/**
 * Keeps the previous value of whatever a probe could not see: tools behind a 401, or metadata or a list that failed.
 */
function outOfSight(last: Observation, probe: ScannedProbe): Observation {
  const { health, loginUnread, unlisted = [], observation: shown = {} } = probe;
  const isHidden = (field: string): boolean =>
    health === 'auth_required' ||
    (field === 'authorisation' && !!loginUnread) ||
    unlisted.some((kind) => kind === field);
  const known = { ...Object.fromEntries(unlisted.map((kind) => [kind, []])), ...last };
  return Object.fromEntries(Object.entries(known).filter(([field]) => isHidden(field) && !(field in shown)));
}

function changesSince(last: Observation | null, observation: Observation): string[] {
  if (!last) return ['First seen'];
  const differences = differencesFrom({ ...NOTHING_APPROVED, pin: last }, observation, { declared: [], rules: [] });
  const firstLists = OFFER_KINDS.filter((kind) => kind !== 'tools' && !last[kind] && observation[kind]);
  const summaries = [
    ...differences.map(({ summary }) => summary),
    ...firstLists.map((kind) => `First list of ${kind}`),
  ];
  return [...new Set(summaries)].slice(0, HISTORY_LENGTH);
}

/** Each form's findings come and go with it. */
function setUserForms(source: SourceRecord, forms: UserForm[]): void {
  const former = new Set(source.userForms.flatMap(({ findings }) => findings.map(({ id }) => id)));
  const findings = [...source.findings.filter(({ id }) => !former.has(id)), ...forms.flatMap((form) => form.findings)];
  if (former.size > 0 || forms.length > 0)
    source.findings = [...new Map(findings.map((one) => [one.id, one])).values()];
  source.userForms = forms;
}

function store(
  record: ServerRecord,
  source: SourceRecord,
  observation: Observation,
  observer: Actor,
  at: number,
): void {
  const [last, fingerprint] = [source.observation, fingerprintOf(observation)];
  // Stored even where it means the same, since a finding can be in a field that the fingerprint leaves out.
  source.observation = observation;
  if (last !== null && fingerprint === fingerprintOf(last)) return;
  const changes = changesSince(last, observation);
  const after = { url: source.url, fingerprint, changes };
  note(record, { type: 'observed', actor: observer, before: { fingerprint: source.fingerprint }, after });
  source.fingerprint = fingerprint;
  const by = observer === VALIDATOR ? undefined : observer.name;
  source.history = [...source.history, { at: new Date(at).toISOString(), fingerprint, by, changes }].slice(
    -HISTORY_LENGTH,
  );
}

export function observe(record: ServerRecord, source: SourceRecord, probe: ScannedProbe, observer = VALIDATOR): void {
  const { scan } = probe;
  const last = source.observation;
  const hasTools = probe.observation?.tools !== undefined;
  // A list that is kept from a personal report would pass for this observer's.
  const hidden = outOfSight(hasTools ? seenWithoutAccount(source) : withoutUserForms(source), probe);
  const probed = { ...hidden, ...probe.observation };
  if (Object.keys(probed).length === 0) return;
  const userForms = stillCovering(source.userForms, probed);
  const observation = withUserForms(probed, userForms);
  const unchanged = last !== null && fingerprintOf(observation) === fingerprintOf(last);
  setUserForms(source, []);
  if (scan.complete || !unchanged) {
    const [hiddenFields, shownFields] = [Object.keys(hidden), Object.keys(probe.observation ?? {})];
    const wasNotScannedAgain = ({ id, path }: Schemas['Finding']): boolean =>
      !shownFields.some((field) => path.startsWith(field)) && !scan.findings.some((found) => found.id === id);
    source.findings = [
      ...(hiddenFields.length > 0 ? source.findings.filter(wasNotScannedAgain) : []),
      ...scan.findings,
    ];
    source.scanned = scan.complete && (source.scanned || last === null || hiddenFields.length === 0);
  }
  setUserForms(source, userForms);
  if (observer === VALIDATOR && hasTools) source.reported = null;
  store(record, source, observation, observer, probe.startedAt);
}

/** What a server has shown to a user of the hosted gateway. */
export function observeUserForms(record: ServerRecord, source: SourceRecord, forms: UserForm[]): void {
  const observation = withUserForms(withoutUserForms(source), forms);
  source.scanned ||= source.observation === null;
  setUserForms(source, forms);
  store(record, source, observation, GATEWAY, record.now);
}

/**
 * Adds findings for a tool list that broke off or was invalid, since drift cannot be graded from it and a change could
 * go unnoticed. A mere outage that shows nothing new is not flagged as unreadable.
 */
function flagPartialList(
  source: SourceRecord,
  partialList: PartialList,
  { health, reason = '', scan }: ScannedProbe,
): void {
  const last = source.observation;
  const known = new Set(last?.tools?.map((tool) => normalDigest('tools', tool)));
  const showsChange = (): boolean =>
    partialList.instructions !== last?.instructions ||
    (partialList.tools as Tool[]).some((tool) => !known.has(normalDigest('tools', tool)));
  const id = digestOf([UNREADABLE, partialList]).slice(0, 32);
  const unreadable = { id, rule: UNREADABLE, certainty: 'doubtful' as const, path: 'tools', excerpt: reason };
  const findings = [
    ...scan.findings,
    ...(health === 'not_mcp' || (last?.tools && showsChange()) ? [unreadable] : []),
    ...source.findings.filter(({ rule }) => rule !== UNREADABLE),
  ];
  source.findings = [...new Map(findings.map((finding) => [finding.id, finding])).values()].slice(0, MOST_FINDINGS);
}

/**
 * An observation that would put the name over its size limit is treated as an unreadable list, so it gets a finding.
 */
function withinCapacity(record: ServerRecord, source: SourceRecord, probe: ScannedProbe): ScannedProbe {
  const others = { ...record, sources: record.sources.filter((other) => other !== source) };
  // The observation is counted twice, because pinning it stores a second copy.
  if (!probe.observation || !isOverfull(others, probe.observation, probe.observation)) return probe;
  const reason = `What the name's remotes show is over the limit of ${NAME_MEBIBYTES} MiB`;
  return { startedAt: probe.startedAt, scan: probe.scan, health: 'not_mcp', reason, partialList: { tools: [] } };
}

export function applyProbe(
  record: ServerRecord,
  source: SourceRecord,
  given: ScannedProbe,
  intervalSeconds: number,
): void {
  // Drop this result if a later probe is already stored. A stored time in the future is clock skew, and is ignored.
  if (source.checkedAt !== null && source.checkedAt > given.startedAt && source.checkedAt <= record.now) return;
  const probe = withinCapacity(record, source, given);
  countOutcome(source, probe, intervalSeconds, record.now);
  source.outcome = !probe.observation || !probe.scan.complete ? null : outcomeOf(probe);
  if (probe.observation) {
    source.validatedAt = probe.startedAt;
    observe(record, source, probe);
  }
  if (probe.partialList) flagPartialList(source, probe.partialList, probe);
}
