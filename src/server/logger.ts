import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import type { Settings } from './settings.js';

const BUFFERING = {
  sync: false,
  // With strings, it measures all that is waiting again for each line.
  contentMode: 'buffer',
  // A write for each line would take a tenth of a lookup's time.
  minLength: 65_536,
  maxWrite: 131_072,
  periodicFlush: 100,
  // Past this, lines are dropped: a log that nobody reads must not fill the memory.
  maxLength: 8 * 2 ** 20,
} as const;

let last = { at: 0, member: '' };

/** Writing a time out costs as much as the rest of a line, and under load many lines share a millisecond. */
function timestamp(): string {
  if (last.at !== Date.now()) last = { at: Date.now(), member: stdTimeFunctions.isoTime() };
  return last.member;
}

/** JSON lines, or readable ones on a terminal. */
export async function createLogger({ LOOKOUT_LOG_LEVEL: level }: Settings): Promise<Logger> {
  const options = {
    level,
    base: null,
    timestamp,
    formatters: { level: (label: string) => ({ level: label }) },
  };
  if (!process.stdout.isTTY) {
    const output: { write(line: string): unknown } = destination(BUFFERING);
    return pino(options, { write: (line) => output.write(Buffer.from(line) as never) });
  }
  const { build } = await import('pino-pretty');
  return pino(options, build({ singleLine: true }));
}
