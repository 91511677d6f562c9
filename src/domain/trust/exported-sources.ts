// A source's pin travels with its name. Without it, whatever the server shows after an import would count as approved.
import type { Schemas } from '../../generated/api.js';
import type { Actor } from '../access/caller.js';
import { note, type ServerRecord, type SourceRecord, type VersionRecord } from '../catalogue/record.js';
import { warning } from '../document/issues.js';
import type { Issue } from '../errors.js';
import { fingerprintOf } from '../observation/digests.js';
import { blankSource, isRemote, keep, sourcesOf } from './sources.js';

type Exported = Schemas['ExportedSource'];

const orNothing = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

export const exportedSource = (source: SourceRecord): Exported => ({
  type: source.type,
  url: source.url,
  pin: source.pin ?? undefined,
  observation: source.observation ?? undefined,
  announced: orNothing(source.announced),
  personalForms: orNothing(source.personalForms),
  userForms: orNothing(source.userForms),
  reported: source.reported ?? undefined,
  scanned: source.scanned || undefined,
  findings: orNothing(source.findings),
  acceptedFindings: orNothing(source.acceptedFindings),
  alarms: orNothing(source.alarms),
});

/** An export's source is taken only where this registry has neither seen nor approved anything. */
export function takeSources(record: ServerRecord, sources: Exported[], actor: Actor): Issue[] {
  const stored = new Map(record.sources.map((source) => [source.url, source]));
  return sources.flatMap(({ type, url, userForms = [], ...exported }, index) => {
    const source = keep(record, stored.get(url) ?? blankSource({ type, url }));
    stored.set(url, source);
    if (!exported.pin && !exported.observation) return [];
    if (!source.pin && !source.observation) {
      const fingerprint = exported.observation ? fingerprintOf(exported.observation) : null;
      const forms = userForms.map((form) => ({ userId: '', findings: [], ...form }));
      Object.assign(source, { ...exported, userForms: forms, fingerprint });
      note(record, { type: 'observed', actor, after: { url, fingerprint, changes: ['Imported'] } });
      return [];
    }
    if (!exported.pin || (source.pin && fingerprintOf(source.pin) === fingerprintOf(exported.pin))) return [];
    source.pin ??= {};
    return warning('not-applied', `sources[${index}].pin`, `was not applied: ${url} has been seen or pinned here`);
  });
}

/**
 * For a server that may have drifted where it came from, and brings no pins. With an empty pin, all that a remote shows
 * next is drift, and waits for a reviewer.
 */
export function distrustUnnamedRemotes(record: ServerRecord, version: VersionRecord, exported?: Exported[]): Issue[] {
  const unnamed = sourcesOf(record, version.outline).filter(
    (source) => isRemote(source) && !source.pin && (!exported || !record.sources.includes(source)),
  );
  for (const source of unnamed) keep(record, source).pin = {};
  return unnamed.map(({ url }) =>
    warning('no-pin', 'remotes', `no pin came along for ${url}, so what it shows next waits for a reviewer`),
  );
}
