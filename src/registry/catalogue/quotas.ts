// What one publisher may store, and what one name may hold.
import type { Db } from '../../db/database.js';
import { storedBy } from '../../db/sizes.js';
import { type Caller, hasRole } from '../../domain/access/caller.js';
import { isOverfull, NAME_MEBIBYTES } from '../../domain/catalogue/capacity.js';
import type { ServerRecord } from '../../domain/catalogue/record.js';
import { RegistryError } from '../../domain/errors.js';
import type { Registry } from '../registry.js';

const MIB = 2 ** 20;

const refusal = (message: string): RegistryError => new RegistryError('forbidden', message);

/** `waits` is whether the write adds to the review queue. An admin has no quota. */
export async function requireRoom(tx: Db, { policy }: Registry, caller: Caller, waits: boolean): Promise<void> {
  if (hasRole(caller, 'admin')) return;
  const [stored, { waitingVersions, waitingMebibytes, storedMebibytes }] = [
    await storedBy(tx, caller.id),
    policy.quotas,
  ];
  if (waits && (stored.waiting >= waitingVersions || stored.waitingBytes >= waitingMebibytes * MIB)) {
    throw refusal(
      `You have ${stored.waiting} versions of ${Math.ceil(stored.waitingBytes / MIB)} MiB waiting for review, and the limit is ` +
        `${waitingVersions} or ${waitingMebibytes} MiB. Delete some, or have them reviewed`,
    );
  }
  if (stored.bytes >= storedMebibytes * MIB) {
    throw refusal(
      `Your versions and their audit trail have reached the limit of ${storedMebibytes} MiB. An operator can raise quotas.storedMebibytes`,
    );
  }
}

export function requireRoomInName(record: ServerRecord): void {
  if (!isOverfull(record)) return;
  throw refusal(
    `The edits, findings, addresses and observations of ${record.state.name} would pass the limit of ${NAME_MEBIBYTES} MiB for one name`,
  );
}
