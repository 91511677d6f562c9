import { print } from './text.js';

export interface Progress {
  update(bytes: number, entries: number): void;
  /** Prints lines above the bar. */
  print(lines: string[]): void;
  stop(): void;
}

/** A bar on a terminal, or a count where the size is unknown. Elsewhere it shows nothing. */
export async function startProgress(totalBytes: number | undefined, wanted: boolean): Promise<Progress> {
  if (!wanted || !process.stderr.isTTY) return { update() {}, print, stop() {} };
  const { default: cliProgress } = await import('cli-progress');
  const format = `${totalBytes ? '{bar} {percentage}%  ' : ''}{entries} entries  {duration_formatted}`;
  // With `linewrap` the library leaves the terminal's modes alone, so an interrupt has nothing to restore.
  const bar = new cliProgress.SingleBar({
    format,
    barsize: 30,
    clearOnComplete: true,
    linewrap: true,
    forceRedraw: true,
  });
  bar.start(totalBytes || 1, 0, { entries: 0 });
  return {
    update: (bytes, entries) => bar.update(totalBytes ? bytes : 0, { entries }),
    print(lines) {
      if (lines.length === 0) return;
      process.stderr.cursorTo(0);
      process.stderr.clearLine(0);
      print(lines);
    },
    stop: () => bar.stop(),
  };
}
