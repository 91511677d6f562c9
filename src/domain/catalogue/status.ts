import type { Schemas } from '../../generated/api.js';
import type { Actor } from '../access/caller.js';
import { note, type ServerRecord, timeOf, type VersionRecord } from './record.js';

/** Returns whether anything changed. */
export function changeStatus(
  record: ServerRecord,
  version: VersionRecord,
  { status, statusMessage }: Schemas['StatusChange'],
  actor: Actor,
): boolean {
  const before = { status: version.status, statusMessage: version.statusMessage };
  const after = { status, statusMessage: statusMessage || null };
  if (before.status === after.status && before.statusMessage === after.statusMessage) return false;
  if (before.status !== after.status) version.statusChangedAt = timeOf(record);
  Object.assign(version, after);
  note(record, { type: 'status', actor, version: version.version, before, after });
  return true;
}
