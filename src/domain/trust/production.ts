// Rule 9: production approval is for a version's sources, authorisation, data handling and risk.
import type { Actor } from '../access/caller.js';
import type { Outline } from '../catalogue/content.js';
import { type Package, packageIdentity } from '../catalogue/packages.js';
import type { ServerRecord, VersionRecord } from '../catalogue/record.js';
import { compareVersions, highest } from '../catalogue/versions.js';
import { digestOf } from '../digest.js';
import { newDecision } from './preconditions.js';

/** The options of `npx` or `docker` can run something else in the package's place. */
const launchOf = (one: Package): string =>
  digestOf([packageIdentity(one), one.runtimeArguments ?? [], one.transport?.url]);

const basisOf = ({ productionBasis, packages }: Outline): string =>
  JSON.stringify([productionBasis, [...new Set(packages.map(launchOf))].sort()]);

export const haveSameBasis = (a: Outline, b: Outline): boolean => basisOf(a) === basisOf(b);

const hasOwnApproval = ({ trust }: VersionRecord): boolean => trust === 'approved' || trust === 'revoked';

/** The next lower version that is, or was, approved. */
export const predecessorOf = (record: ServerRecord, version: VersionRecord): VersionRecord | undefined =>
  highest(record.versions.filter((other) => hasOwnApproval(other) && compareVersions(other, version) < 0));

/** Whether the version would have production approval if this text were approved without an explicit choice on that. */
export function keepsProduction(record: ServerRecord, version: VersionRecord, outline: Outline): boolean {
  if (version.approvedForProduction) return haveSameBasis(version.outline, outline);
  if (hasOwnApproval(version) || !record.versions.some((other) => other.approvedForProduction)) return false;
  const predecessor = predecessorOf(record, version);
  return (
    predecessor?.trust === 'approved' &&
    predecessor.approvedForProduction &&
    haveSameBasis(predecessor.outline, outline)
  );
}

/**
 * Withdrawing it also withdraws it from lower versions with the same basis. Otherwise revoking this version would make
 * one of them the latest, with its approval intact.
 */
export function setProductionApproval(record: ServerRecord, version: VersionRecord, granted: boolean, by: Actor): void {
  version.approvedForProduction = granted;
  for (const other of granted ? [] : record.versions) {
    if (
      other.approvedForProduction &&
      compareVersions(other, version) < 0 &&
      haveSameBasis(other.outline, version.outline)
    ) {
      other.approvedForProduction = false;
      other.decision = newDecision(record, by, 'withdrew production approval from');
    }
  }
}
