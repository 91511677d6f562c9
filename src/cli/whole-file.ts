import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LookoutError } from '../client/index.js';
import { syncFolder } from '../files/durable.js';
import { Failure, reasonOf } from './failure.js';

type Content = AsyncIterable<string | Uint8Array>;

/** A failure or an interruption leaves the earlier file as it was. */
async function replace(file: string, content: Content): Promise<void> {
  const exists = existsSync(file);
  if (exists && !statSync(file).isFile()) throw new Error('it is not a regular file');
  const target = exists ? realpathSync(file) : file;
  const partial = `${target}.${randomUUID().slice(0, 8)}.partial`;
  const interrupt = (signal: NodeJS.Signals): void => {
    rmSync(partial, { force: true });
    process.kill(process.pid, signal);
  };
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const output = createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true });
  const closed = new Promise<void>((resolve) => output.once('close', resolve));
  try {
    await pipeline(content, output);
    renameSync(partial, target);
    syncFolder(dirname(target));
  } finally {
    await closed;
    rmSync(partial, { force: true });
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}

export const writeWhole = (file: string, content: Content): Promise<void> =>
  replace(file, content).catch((error: unknown) => {
    throw error instanceof LookoutError ? error : new Failure(`Cannot write ${file}: ${reasonOf(error)}`);
  });
