import { createWriteStream } from 'node:fs';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { backupLines } from '../../db/backup.js';
import { actorOf, type Caller, requireRole } from '../../domain/access/caller.js';
import type { Registry } from '../registry.js';
import { noteEvent } from '../write.js';

/** It goes through a file, so that a slow download does not hold the snapshot open. */
export async function takeBackup(
  registry: Registry,
  caller: Caller,
  signal: AbortSignal,
): Promise<{ content: Readable; bytes: number }> {
  requireRole(caller, 'admin');
  const { database, readLog, logger } = registry;
  await noteEvent(registry, { type: 'backup', actor: actorOf(caller) });
  await readLog.flush();
  const folder = await mkdtemp(join(tmpdir(), 'lookout-backup-'));
  try {
    const path = join(folder, 'backup');
    await database.transaction(
      (tx) => pipeline(backupLines(tx), createGzip(), createWriteStream(path), { signal }),
      'snapshot',
    );
    const file = await open(path);
    const { size } = await file.stat();
    logger.info({ caller: caller.id, bytes: size }, 'A backup was taken');
    return { content: file.createReadStream(), bytes: size };
  } finally {
    // The open file can still be read, and its space is freed however the download ends.
    await rm(folder, { recursive: true, force: true });
  }
}
