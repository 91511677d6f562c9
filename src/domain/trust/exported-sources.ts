// A source's pin travels with its name. Without it, whatever the server shows after an import would count as approved.
import type { Schemas } from '../../generated/api.js';
import { OFFER_KINDS, type Offer } from '../../offers/forms.js';
import type { Actor } from '../access/caller.js';
import { pathTo } from '../catalogue/changes.js';
import { note, type ServerRecord, type SourceRecord, type VersionRecord } from '../catalogue/record.js';
import { sameJson } from '../digest.js';
import { warning } from '../document/issues.js';
import type { Issue } from '../errors.js';
import { fingerprintOf, normalDigest } from '../observation/digests.js';
import { approvedForms, byName, type Tool } from './offers.js';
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

/** Stands in for a pin that has not come along. All that the remote shows is then drift. */
const MISSING_PIN = { awaitsReview: true };

const FIELDS = ['instructions', 'authorisation', 'supportedVersions', 'capabilities'] as const;

/** Takes out of what is approved here all that the origin was shown and withheld. Returns the paths of that. */
function withholdAlike(source: SourceRecord, exported: Exported, declared: Tool[]): string[] {
  const { observation = {}, personalForms = [], announced = [], findings } = exported;
  // With no finding, a source that has no pin only says that the export is older than its review.
  const pin = exported.pin ?? (findings ? {} : undefined);
  if (!pin || !source.pin) return [];
  const narrowed = { ...source.pin };
  const withdrawn: string[] = [];
  for (const field of FIELDS) {
    const seen = observation[field];
    if (seen === undefined || sameJson(seen, pin[field]) || !sameJson(seen, narrowed[field])) continue;
    delete narrowed[field];
    withdrawn.push(field);
  }
  for (const kind of OFFER_KINDS) {
    const forms = approvedForms({ pin, personalForms, announced }, kind, declared);
    const approved = new Set(forms.map((form) => normalDigest(kind, form)));
    const isUnapproved = (offer: Offer): boolean => !approved.has(normalDigest(kind, offer));
    const drifted = byName(observation[kind]?.filter(isUnapproved));
    const stays = (offer: Offer): boolean => {
      const goes = drifted.has(offer.name) && isUnapproved(offer);
      if (goes) withdrawn.push(pathTo(kind, offer.name));
      if (goes && kind === 'tools' && declared.some(({ name }) => name === offer.name)) narrowed.awaitsReview = true;
      return !goes;
    };
    narrowed[kind] &&= narrowed[kind].filter(stays);
    source.personalForms = source.personalForms.filter((form) => form.kind !== kind || stays(form.offer));
    if (kind === 'tools') source.announced = source.announced.filter(stays);
  }
  source.pin = narrowed;
  return withdrawn;
}

/**
 * An export's source is taken where this registry has neither seen nor approved anything, and can otherwise only narrow
 * what is approved. `declared` are the latest version's tools.
 */
export function takeSources(record: ServerRecord, sources: Exported[], declared: Tool[], actor: Actor): Issue[] {
  const stored = new Map(record.sources.map((source) => [source.url, source]));
  return sources.flatMap((given, index) => {
    const { type, url, userForms = [], ...exported } = given;
    const source = keep(record, stored.get(url) ?? blankSource({ type, url }));
    stored.set(url, source);
    const noteChanges = (changes: string[]): void =>
      note(record, { type: 'observed', actor, after: { url, fingerprint: source.fingerprint, changes } });
    if (!exported.pin && !exported.observation) return [];
    const awaitsThisPin = sameJson(source.pin, MISSING_PIN) && exported.pin && !sameJson(exported.pin, MISSING_PIN);
    if (awaitsThisPin || (!source.pin && !source.observation)) {
      const { pin, announced = [], personalForms = [], acceptedFindings = [] } = exported;
      const fingerprint = exported.observation ? fingerprintOf(exported.observation) : null;
      const forms = userForms.map((form) => ({ userId: '', findings: [], ...form }));
      const approved = { pin, announced, personalForms, acceptedFindings };
      Object.assign(source, source.observation ? approved : { ...exported, userForms: forms, fingerprint });
      noteChanges(['Imported']);
      return [];
    }
    const withdrawn = withholdAlike(source, given, declared);
    if (withdrawn.length > 0) {
      noteChanges(withdrawn.slice(0, 20).map((path) => `Withheld by an import: ${path}`));
      const message = `now waits for a reviewer, as it does where it was exported: ${withdrawn.slice(0, 20).join(', ')}`;
      return warning('withheld', `sources[${index}]`, message);
    }
    if (!exported.pin || (source.pin && fingerprintOf(source.pin) === fingerprintOf(exported.pin))) return [];
    source.pin ??= { ...MISSING_PIN, tools: [] };
    return warning('not-applied', `sources[${index}].pin`, `was not applied: ${url} has been seen or pinned here`);
  });
}

/** For a server that may have drifted where it came from, and brings no pins. */
export function distrustUnnamedRemotes(record: ServerRecord, version: VersionRecord, exported?: Exported[]): Issue[] {
  const unnamed = sourcesOf(record, version.outline).filter(
    (source) => isRemote(source) && !source.pin && (!exported || !record.sources.includes(source)),
  );
  for (const source of unnamed) keep(record, source).pin = { ...MISSING_PIN };
  return unnamed.map(({ url }) =>
    warning('no-pin', 'remotes', `no pin has come for ${url}. Until one does, what it shows waits for a reviewer`),
  );
}
