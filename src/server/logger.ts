import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import type { Settings } from './settings.js';

const BUFFERING = {
  sync: false,
  // A write for each line would take a tenth of a lookup's time.
  minLength: 8192,
  periodicFlush: 100,
  // Past this, lines are dropped: a log that nobody reads must not fill the memory.
  maxLength: 8 * 2 ** 20,
};

/** JSON lines, or readable ones on a terminal. */
export async function createLogger({ LOOKOUT_LOG_LEVEL: level }: Settings): Promise<Logger> {
  const options = {
    level,
    base: null,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
  };
  if (!process.stdout.isTTY) return pino(options, destination(BUFFERING));
  const { build } = await import('pino-pretty');
  return pino(options, build({ singleLine: true }));
}
