import { readGrants, rolesOf } from '../../db/grants.js';
import { inspectServer } from '../../db/inspection.js';
import type { Registry } from '../registry.js';
import { type Check, failure, judge, warning } from './checks.js';

const OLDEST_POSTGRES = 15;
const LARGEST_SKEW_MS = 2000;

export async function checkDatabase({ database }: Registry): Promise<Check[]> {
  const { version, encoding, fsync, autovacuum, aheadMs } = await inspectServer(database.db);
  const unsynced = !fsync && warning('fsync is off, so a power loss can ruin it', 'Turn fsync on.');
  if (database.kind === 'embedded') return judge('Database', 'Embedded, for one replica', unsynced);
  const grants = await readGrants(database.db);
  const open = rolesOf(grants.filter(({ unintended }) => unintended)).join(', ');
  const writers = rolesOf(grants.filter(({ unintended, writes }) => writes && !unintended)).join(', ');
  const readers = rolesOf(grants).join(', ');
  return judge(
    'Database',
    `PostgreSQL ${version}${readers && `, also readable by ${readers}`}`,
    open && failure(`Its tables are open to ${open}`, 'Start a replica as their owner, which revokes that.'),
    writers &&
      warning(
        `Its tables can be changed by ${writers}`,
        'Revoke that: whoever can write to `keys` can become an admin.',
      ),
    database.weakness &&
      warning(database.weakness, "Set sslmode=verify-full, and sslrootcert to the file of your provider's authority."),
    version < OLDEST_POSTGRES && failure(`PostgreSQL ${version} is too old`, `Upgrade to ${OLDEST_POSTGRES} or later.`),
    encoding !== 'UTF8' && failure(`Its encoding is ${encoding}`, 'Restore a backup into a UTF8 database.'),
    unsynced,
    !autovacuum && warning('autovacuum is off, so reads will slow down', 'Turn autovacuum on.'),
    Math.abs(aheadMs) > LARGEST_SKEW_MS &&
      warning(
        `Its clock and this replica's differ by ${Math.round(Math.abs(aheadMs) / 1000)} s`,
        'Synchronise the clocks: the expiry of keys and tokens relies on them.',
      ),
  );
}
