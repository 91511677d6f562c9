// What a person or a CI job saw at a source. It is evidence for a review, and approves nothing.

import type { Schemas } from '../../generated/api.js';
import { OFFER_KINDS } from '../../offers/forms.js';
import { actorOf, type Caller, hasRole } from '../access/caller.js';
import { nameAndRelease, type Package, packageUrl } from '../catalogue/packages.js';
import {
  findVersion,
  type Observation,
  type ServerRecord,
  type SourceRecord,
  timeOf,
  type VersionRecord,
} from '../catalogue/record.js';
import { highest } from '../catalogue/versions.js';
import { notFound, RegistryError } from '../errors.js';
import { driftOf, openFindings } from '../trust/drift.js';
import { byName, inNameOrder, type Tool } from '../trust/offers.js';
import { predecessorOf } from '../trust/production.js';
import { outlineUnderReview } from '../trust/publishing.js';
import { inheritPackagePins, isRemote, keep, sourcesOf } from '../trust/sources.js';
import { fingerprintOf } from './digests.js';
import { observe, type ScannedProbe } from './observe.js';

type Report = Schemas['ObservationReport'];

const MOST_OFFERS = 1000;

export function versionReportedOn(record: ServerRecord, { version }: Report): VersionRecord {
  const found = version
    ? findVersion(record, version)
    : highest(record.versions.filter(({ status }) => status !== 'deleted'));
  if (!found) throw notFound();
  return found;
}

function isStarted(one: Package, started: Package): boolean {
  const [listed, { name, release = listed.release }] = [nameAndRelease(one), nameAndRelease(started)];
  return one.registryType === started.registryType && listed.name === name && listed.release === release;
}

/** If the report names no source, it is taken to be about the version's only package. */
export function sourceReportedOn(record: ServerRecord, version: VersionRecord, report: Report): SourceRecord {
  const outline = outlineUnderReview(version);
  const packages = outline.packages.filter(
    (one) =>
      (!report.source || [one.identifier, packageUrl(one)].includes(report.source)) &&
      (!report.package || isStarted(one, report.package)),
  );
  const sources = sourcesOf(record, outline);
  const [source, another] = sources.filter((one) =>
    isRemote(one) ? one.url === report.source : packages.map(packageUrl).includes(one.url),
  );
  if (source && !another) return source;
  const fault = source
    ? 'has several packages'
    : report.package
      ? `does not use ${packageUrl(report.package)}`
      : 'has no such source';
  const known =
    sources
      .map(({ url }) => url)
      .slice(0, 10)
      .join(', ') || 'none';
  throw new RegistryError('invalid', `source: version ${version.version} ${fault}. Its sources are: ${known}`);
}

/** In the form that a probe gives. How to sign in is left to the validator, since clients send tokens there. */
export function tidyReport({ observation }: Report): Observation {
  const { supportedVersions, capabilities, instructions } = observation;
  if (!observation.tools) throw new RegistryError('invalid', 'observation.tools: is required, and may be empty');
  const lists = OFFER_KINDS.map((kind) => {
    const offers = observation[kind]?.toSorted(inNameOrder);
    if (offers && (offers.length > MOST_OFFERS || byName(offers).size < offers.length)) {
      throw new RegistryError(
        'invalid',
        `observation.${kind}: must have at most ${MOST_OFFERS} items, and each name once`,
      );
    }
    return [kind, offers];
  });
  const fields = [...Object.entries({ supportedVersions, capabilities, instructions }), ...lists];
  return Object.fromEntries(fields.filter(([, value]) => value));
}

/** Whether the validator or a reviewer saw something here that nobody has approved. */
function holdsEvidence(record: ServerRecord, source: SourceRecord, declared: Tool[]): boolean {
  if (!source.observation?.tools || source.reported?.byReviewer === false) return false;
  const standard = { declared, rules: record.state.offerRules };
  return !source.pin || driftOf(source, openFindings(record, source), standard).length > 0;
}

/** Returns whether it showed anything new. `declared` are the latest version's tools. */
export function applyReport(
  record: ServerRecord,
  { version, source, declared }: { version: VersionRecord; source: SourceRecord; declared: Tool[] },
  { observation: reported, scan, personal }: Pick<Report, 'observation' | 'personal'> & Pick<ScannedProbe, 'scan'>,
  reporter: Caller,
): boolean {
  const { authorisation } = source.observation ?? {};
  // Instructions are served to everyone or to nobody, so those that one account was shown are not taken.
  const { instructions } = personal ? (source.observation ?? {}) : reported;
  const observation = { ...reported, instructions, ...(authorisation && { authorisation }) };
  const isSame = fingerprintOf(observation) === source.fingerprint && (personal || !source.reported?.personal);
  if (isSame && source.scanned) return false;
  const byReviewer = hasRole(reporter, 'reviewer');
  if (!byReviewer && holdsEvidence(record, source, declared)) {
    const observer = source.reported?.by.name ?? 'The validator';
    throw new RegistryError('conflict', `${observer} saw something else at this source, and that waits for a reviewer`);
  }
  keep(record, source);
  const earlier = predecessorOf(record, version)?.outline;
  if (earlier) inheritPackagePins(record, outlineUnderReview(version), earlier);
  observe(record, source, { startedAt: record.now, health: source.health, observation, scan }, reporter);
  source.reported = { by: actorOf(reporter), at: timeOf(record), byReviewer, personal };
  // The next probe must be stored, even if it shows what the last one did.
  source.outcome = null;
  return true;
}
