// Runs probes in a thread of its own. Each message is `[id, target]`, and is answered with `[id, result]`.
import { parentPort, workerData } from 'node:worker_threads';
import { type ProbeTarget, probe } from './probe.js';

parentPort?.on('message', async ([id, target]: [number, ProbeTarget]) =>
  parentPort?.postMessage([id, await probe(target, workerData)]),
);
