// Takes a report of what a source offers.

import { type Caller, requireOverseer, requireWriter } from '../../domain/access/caller.js';
import { RegistryError } from '../../domain/errors.js';
import { applyReport, sourceReportedOn, tidyReport, versionReportedOn } from '../../domain/observation/reports.js';
import { reportOn } from '../../domain/trust/review.js';
import type { Schemas } from '../../generated/api.js';
import { requireRoom, requireRoomInName } from '../catalogue/quotas.js';
import type { Registry } from '../registry.js';
import { findingsInObservation } from '../scan.js';
import { digestAhead } from '../workload.js';
import { changeName, declaredTools } from '../write.js';

export async function reportObservation(
  registry: Registry,
  caller: Caller,
  name: string,
  report: Schemas['ObservationReport'],
): Promise<Schemas['ReportResult']> {
  requireWriter(caller, 'overseer');
  requireOverseer(caller, name);
  const observation = tidyReport(report);
  const scan = await findingsInObservation(registry, name, observation);
  // Nothing would scan it again, as the next probe does for a remote.
  if (!scan.complete)
    throw new RegistryError('unavailable', 'The scanner did not answer, so the report was not stored');
  await digestAhead([observation]);
  const { record, version, source, declared, changed } = await changeName(registry, name, async (record, tx) => {
    const version = versionReportedOn(record, report);
    const subject = {
      version,
      source: sourceReportedOn(record, version, report),
      declared: await declaredTools(tx, record),
    };
    const changed = applyReport(record, subject, { observation, scan, personal: report.personal }, caller);
    if (changed) {
      await requireRoom(tx, registry, caller, false);
      requireRoomInName(record);
    }
    return { ...subject, record, changed };
  });
  return {
    serverId: name,
    version: version.version,
    changed,
    waitsForReview: version.awaits !== null,
    source: reportOn(record, source, declared, caller),
  };
}
