// Loaded into a replica. It notes each gap between turns of the event loop, in the main thread's own processor time,
// so that a busy machine does not count against the replica. Linux only.
import { appendFileSync, readFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const processorMs = () => Number(readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ')[0]) / 1e6;

if (isMainThread) {
  appendFileSync(process.env.STALLS, '');
  let last = processorMs();
  setInterval(() => {
    const now = processorMs();
    if (now - last > 10) appendFileSync(process.env.STALLS, `${now - last}\n`);
    last = now;
  }, 2).unref();
}
