import { existsSync, readdirSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';

/** On Linux each thread has a priority of its own, which the threads that it starts inherit. */
const THREADS = '/proc/self/task';

/** For a replica that nobody waits for. It has the processor only when those on the same machine do not want it. */
export function lowerPriority(): void {
  const lower = Math.max(getPriority(), constants.priority.PRIORITY_LOW);
  for (const id of existsSync(THREADS) ? readdirSync(THREADS).map(Number) : [process.pid]) {
    try {
      setPriority(id, lower);
    } catch {
      // The thread has ended, or a sandbox forbids it. The replica works either way.
    }
  }
}
