import { open } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { requireUnused, restoreLines } from '../db/backup.js';
import { countCatalogue } from '../db/oversight.js';
import { rootMessageOf, rootOf } from '../domain/errors.js';
import type { Settings } from './settings.js';
import { openDatabase } from './wiring.js';

export interface Restored {
  database: string;
  takenAt: string;
  servers: number;
  versions: number;
}

/** Standard output is for the command's result. */
const logger = { warn: (...parts: unknown[]): void => console.error(`lookout: ${parts.at(-1)}`) };

async function* linesOf(content: NodeJS.ReadableStream): AsyncGenerator<string> {
  // A failure of either stream comes out of the loop over the lines.
  yield* createInterface({ input: pipeline(content, createGunzip(), () => {}), crlfDelay: Infinity });
}

function reasonOf(error: unknown): string {
  const { code = '' } = rootOf(error) as NodeJS.ErrnoException;
  return code.startsWith('Z_')
    ? `It is damaged, or not a file from \`lookout backup\` (${rootMessageOf(error)})`
    : rootMessageOf(error);
}

async function load(settings: Settings, path: string): Promise<Restored> {
  const file = await open(path);
  try {
    const database = await openDatabase(settings, { patient: true, logger, beforeMigrating: requireUnused });
    try {
      const takenAt = await restoreLines(database, linesOf(file.createReadStream()));
      const { servers, versions } = await countCatalogue(database.db);
      return { database: database.kind, takenAt, servers, versions };
    } finally {
      await database.close();
    }
  } finally {
    await file.close();
  }
}

/** Fills the empty database that the settings name, while no replica runs on it. */
export const restoreBackup = (settings: Settings, path: string): Promise<Restored> =>
  load(settings, path).catch((error) => {
    throw new Error(`Cannot restore ${path}. ${reasonOf(error).replace(/\.$/, '')}. Nothing was restored.`);
  });
