// What one probe does to a remote: its health, its next probe and its observation.
import type { Schemas } from '../../generated/api.js';
import type { Health, Observation, RemoteRecord } from '../catalogue/record.js';
import { digestOf } from '../digest.js';
import { differencesFrom } from '../trust/drift.js';
import { type Tool, toolDigest } from '../trust/offers.js';

const FAILURES_UNTIL_UNREACHABLE = 3;
const RETRY_SECONDS = 30;
const LONGEST_BACK_OFF = 8;
const HISTORY_LENGTH = 20;
const MOST_FINDINGS = 100;
const UNREADABLE = 'unreadable-tools';
const BEST_FIRST: Schemas['HealthStatus'][] = [
  'ok',
  'auth_required',
  'unknown',
  'unreachable',
  'not_mcp',
  'not_probed',
];

/** What a server had sent when its list of tools broke off, or proved invalid. Other clients may accept it. */
export interface PartialList {
  instructions?: string;
  tools: unknown[];
}

export interface ScannedProbe {
  startedAt: number;
  health: Exclude<Schemas['HealthStatus'], 'unknown'>;
  reason?: string;
  observation?: Observation;
  partialList?: PartialList;
  /** It turned a stranger away, and its metadata could not be read. */
  loginUnread?: boolean;
  /** Not complete where a scanner did not answer. */
  scan: { findings: Schemas['Finding'][]; complete: boolean };
}

/** Ignores the order of keys, tools and versions. */
const fingerprintOf = ({ tools, supportedVersions, ...rest }: Observation): string =>
  digestOf({ ...rest, supportedVersions: supportedVersions?.toSorted(), tools: tools?.map(toolDigest).sort() });

/** Findings count too: they can change with a scanner, or in a field that the fingerprint leaves out. */
export const outcomeOf = ({ health, reason, observation, partialList, scan }: ScannedProbe): string =>
  digestOf([
    health,
    reason ?? null,
    observation ? fingerprintOf(observation) : null,
    partialList ?? null,
    scan.findings.map(({ id }) => id),
  ]);

/** A first failure is soon confirmed; a lasting one backs off. Jitter spreads the probes and only ever makes one earlier. */
export function nextProbeAt(failures: number, intervalSeconds: number): number {
  const confirming = failures > 0 && failures < FAILURES_UNTIL_UNREACHABLE;
  const backOff = Math.min(2 ** Math.max(0, failures - FAILURES_UNTIL_UNREACHABLE), LONGEST_BACK_OFF);
  const seconds = confirming ? Math.min(intervalSeconds, RETRY_SECONDS) : intervalSeconds * backOff;
  return Date.now() + Math.round(seconds * 1000 * (0.8 + 0.15 * Math.random()));
}

/** A 401 hides the tools, and an outage the metadata. Neither takes anything away, so what was last seen is kept. */
function outOfSight(last: Observation, { health, loginUnread, observation: shown = {} }: ScannedProbe): Observation {
  const isHidden = (field: string): boolean =>
    health === 'auth_required' || (field === 'authorisation' && !!loginUnread);
  return Object.fromEntries(Object.entries(last).filter(([field]) => isHidden(field) && !(field in shown)));
}

function observe(remote: RemoteRecord, probe: ScannedProbe): void {
  const { scan, startedAt } = probe;
  const hidden = outOfSight(remote.observation ?? {}, probe);
  const observation = { ...hidden, ...probe.observation };
  if (Object.keys(observation).length === 0) return;
  const fingerprint = fingerprintOf(observation);
  const unchanged = fingerprint === remote.fingerprint;
  if (scan.complete || !unchanged) {
    const [hiddenFields, shownFields] = [Object.keys(hidden), Object.keys(probe.observation ?? {})];
    const wasNotScannedAgain = ({ id, path }: Schemas['Finding']): boolean =>
      !shownFields.some((field) => path.startsWith(field)) && !scan.findings.some((found) => found.id === id);
    remote.findings = [
      ...(hiddenFields.length > 0 ? remote.findings.filter(wasNotScannedAgain) : []),
      ...scan.findings,
    ];
    remote.scanned = scan.complete && (remote.scanned || hiddenFields.length === 0);
  }
  if (unchanged) return;
  const changes = remote.observation
    ? differencesFrom({ pin: remote.observation, announced: [] }, observation, []).map(({ summary }) => summary)
    : ['First seen'];
  const entry = {
    at: new Date(startedAt).toISOString(),
    fingerprint,
    changes: [...new Set(changes)].slice(0, HISTORY_LENGTH),
  };
  Object.assign(remote, { observation, fingerprint, history: [...remote.history, entry].slice(-HISTORY_LENGTH) });
}

/** A list that cannot be graded must not hide a change. An outage that shows nothing new is no finding. */
function flagPartialList(
  remote: RemoteRecord,
  partialList: PartialList,
  { health, reason = '', scan }: ScannedProbe,
): void {
  const last = remote.observation;
  const known = new Set(last?.tools?.map(toolDigest));
  const showsChange = (): boolean =>
    partialList.instructions !== last?.instructions ||
    (partialList.tools as Tool[]).some((tool) => !known.has(toolDigest(tool)));
  const id = digestOf([UNREADABLE, partialList]).slice(0, 32);
  const unreadable = { id, rule: UNREADABLE, certainty: 'doubtful' as const, path: 'tools', excerpt: reason };
  const findings = [
    ...scan.findings,
    ...(health === 'not_mcp' || (last?.tools && showsChange()) ? [unreadable] : []),
    ...remote.findings.filter(({ rule }) => rule !== UNREADABLE),
  ];
  remote.findings = [...new Map(findings.map((finding) => [finding.id, finding])).values()].slice(0, MOST_FINDINGS);
}

export function applyProbe(remote: RemoteRecord, probe: ScannedProbe, intervalSeconds: number): void {
  const { startedAt, health, reason } = probe;
  if (remote.checkedAt !== null && remote.checkedAt > startedAt) return;
  const failed = health === 'unreachable' || health === 'not_mcp';
  remote.failures = failed ? remote.failures + 1 : 0;
  remote.checkedAt = startedAt;
  remote.reason = reason ?? null;
  remote.outcome = failed || !probe.scan.complete ? null : outcomeOf(probe);
  if (remote.dueAt !== null) remote.dueAt = nextProbeAt(remote.failures, intervalSeconds);
  if (health !== 'unreachable' || remote.failures >= FAILURES_UNTIL_UNREACHABLE) remote.health = health;
  if (probe.observation) {
    remote.validatedAt = startedAt;
    observe(remote, probe);
  }
  if (probe.partialList) flagPartialList(remote, probe.partialList, probe);
}

/** Readers get a reason only where nothing is probed: a failure's details change often, and are for the owner. */
export const publicHealth = ({ health, reason }: Pick<RemoteRecord, 'health' | 'reason'>): Health => ({
  status: health,
  reason: (health === 'not_probed' && reason) || undefined,
});

export function bestHealth(remotes: RemoteRecord[]): Health {
  const [best] = remotes.toSorted((a, b) => BEST_FIRST.indexOf(a.health) - BEST_FIRST.indexOf(b.health));
  return best ? publicHealth(best) : { status: 'not_probed', reason: 'It has no remote, and packages are never run' };
}
