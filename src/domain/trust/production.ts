// Rule 9: production approval is for a version's sources, authorisation, data handling and risk.
import type { Outline } from '../catalogue/content.js';
import { packageIdentity } from '../catalogue/packages.js';
import type { ServerRecord, VersionRecord } from '../catalogue/record.js';
import { compareVersions, highest } from '../catalogue/versions.js';

const basisOf = ({ productionBasis, packages }: Outline): string =>
  JSON.stringify([productionBasis, [...new Set(packages.map(packageIdentity))].sort()]);

export const haveSameBasis = (a: Outline, b: Outline): boolean => basisOf(a) === basisOf(b);

const hasOwnApproval = ({ trust }: VersionRecord): boolean => trust === 'approved' || trust === 'revoked';

/** The next lower version that is, or was, approved. */
export const predecessorOf = (record: ServerRecord, version: VersionRecord): VersionRecord | undefined =>
  highest(record.versions.filter((other) => hasOwnApproval(other) && compareVersions(other, version) < 0));

/** Whether the version would be approved for production if this text were approved with no word on that. */
export function keepsProduction(record: ServerRecord, version: VersionRecord, outline: Outline): boolean {
  if (version.approvedForProduction) return haveSameBasis(version.outline, outline);
  if (hasOwnApproval(version) || !record.versions.some((other) => other.approvedForProduction)) return false;
  const predecessor = predecessorOf(record, version);
  return predecessor?.approvedForProduction === true && haveSameBasis(predecessor.outline, outline);
}

/** A withdrawal reaches the lower versions too, or revoking this one would bring the approval back. */
export function setProductionApproval(record: ServerRecord, version: VersionRecord, granted: boolean): void {
  version.approvedForProduction = granted;
  for (const other of granted ? [] : record.versions) {
    if (
      other.approvedForProduction &&
      compareVersions(other, version) < 0 &&
      haveSameBasis(other.outline, version.outline)
    ) {
      other.approvedForProduction = false;
    }
  }
}
