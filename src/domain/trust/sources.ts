// Keeps a name's remotes in step with its versions, and holds the latest version's remotes to their pins.
import type { Schemas } from '../../generated/api.js';
import { VALIDATOR } from '../access/caller.js';
import type { Outline } from '../catalogue/content.js';
import { type RemoteRecord, type ServerRecord, unaccepted } from '../catalogue/record.js';
import type { Policy } from '../policy.js';
import { changeHold, outlineUnderReview } from './decisions.js';
import { type Difference, driftOf, gradeOf } from './drift.js';
import { byName, type Tool, toolDigest } from './offers.js';

const newRemote = ({ type, url }: Outline['remotes'][number]): RemoteRecord => ({
  url,
  type,
  active: false,
  health: 'unknown',
  reason: null,
  failures: 0,
  dueAt: null,
  checkedAt: null,
  validatedAt: null,
  outcome: null,
  observation: null,
  fingerprint: null,
  findings: [],
  scanned: false,
  pin: null,
  announced: [],
  alarms: [],
  history: [],
});

function schedule(remote: RemoteRecord, policy: Policy): void {
  const refusal = policy.probeRefusal(remote.url);
  if (refusal) Object.assign(remote, { health: 'not_probed', reason: refusal, dueAt: null, outcome: null });
  else if (remote.dueAt === null) {
    remote.dueAt = Date.now();
    if (remote.health === 'not_probed') Object.assign(remote, { health: 'unknown', reason: null });
  }
}

/** A remote that falls out of use is kept, with its pin, in case a later version brings its URL back. */
export function trackRemotes(record: ServerRecord, policy: Policy): void {
  const waiting = record.versions.filter(({ awaits }) => awaits === 'version' || awaits === 'revision');
  const used = [
    ...record.versions.filter(({ isLatest }) => isLatest).map(({ outline }) => outline),
    ...waiting.map(outlineUnderReview),
  ];
  // Reversed, so that the latest version's first mention of a URL decides its type.
  const wanted = new Map(
    used
      .flatMap(({ remotes }) => remotes)
      .reverse()
      .map((remote) => [remote.url, remote]),
  );
  const stored = new Set(record.remotes.map(({ url }) => url));
  record.remotes.push(...[...wanted.values()].filter(({ url }) => !stored.has(url)).map(newRemote));
  for (const remote of record.remotes) {
    remote.active = wanted.has(remote.url);
    remote.type = wanted.get(remote.url)?.type ?? remote.type;
    if (remote.active) schedule(remote, policy);
    else remote.dueAt = null;
  }
}

const fulfils = (seen: Tool, declared: Tool | undefined): boolean =>
  declared !== undefined &&
  seen.description === declared.description &&
  toolDigest({ ...seen, ...declared }) === toolDigest(seen);

function pinWhatIsClean(remote: RemoteRecord, declared: Tool[], findings: Schemas['Finding'][]): void {
  const clean = remote.scanned && findings.length === 0;
  if (clean) remote.pin ??= remote.observation;
  const [pinned, declarations] = [byName(remote.pin?.tools), byName(declared)];
  const candidates = [...(clean ? (remote.observation?.tools ?? []) : []), ...remote.announced];
  const announced = candidates.filter((tool) => !pinned.has(tool.name) && fulfils(tool, declarations.get(tool.name)));
  remote.announced = [...byName(announced).values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Each cause for a hold, under a key that lasts as long as the cause does. */
function alarmsOf(
  remote: RemoteRecord,
  findings: Schemas['Finding'][],
  drift: Difference[],
  policy: Policy,
): Map<string, string> {
  if (policy.drift === 'report') return new Map();
  const sure = findings.filter(({ certainty }) => certainty === 'sure');
  const alarms = new Map(sure.map(({ id, rule, path }) => [id, `The scan found ${rule} at ${path}`]));
  const major = drift.find(({ grade }) => grade === 'major');
  if (major && policy.drift === 'suspend') alarms.set(`drift:${remote.fingerprint}`, `Major drift: ${major.summary}`);
  return alarms;
}

export function enforcePins(
  record: ServerRecord,
  remotes: RemoteRecord[],
  declared: Tool[],
  policy: Policy,
): Schemas['DriftGrade'] {
  const differences = remotes.flatMap((remote) => {
    const findings = unaccepted(record, remote.findings);
    pinWhatIsClean(remote, declared, findings);
    const drift = driftOf(remote, declared, findings);
    const alarms = alarmsOf(remote, findings, drift, policy);
    const [, reason] = [...alarms].find(([key]) => !remote.alarms.includes(key)) ?? [];
    if (reason && !record.state.hold) changeHold(record, { status: 'suspended', reason }, VALIDATOR);
    remote.alarms = [...alarms.keys()];
    return drift;
  });
  return gradeOf(differences);
}
