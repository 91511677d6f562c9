import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Embedder } from './vectors.js';

/** By way of dist/, because a thread cannot run TypeScript when this file is run from source. */
const WORKER = new URL('../../dist/search/model-worker.js', import.meta.url);

export async function openLocalModel(folder: string): Promise<Embedder> {
  const worker = new Worker(WORKER, { workerData: folder, execArgv: [] });
  const [{ digest, isMultilingual }] = await once(worker, 'message');
  const waiting: { resolve(vector: Float32Array): void; reject(error: Error): void }[] = [];
  let failure: Error | undefined;
  const fail = (error: Error): void => {
    failure ??= error;
    for (const { reject } of waiting.splice(0)) reject(failure);
  };
  worker.on('message', (vector) => waiting.shift()?.resolve(vector));
  worker.on('error', fail).on('exit', () => fail(new Error("The model's thread has ended")));

  const embed = (text: string): Promise<Float32Array> =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting.push({ resolve, reject });
      worker.postMessage(text);
    });
  return {
    model: `onnx:${digest.slice(0, 16)}`,
    batch: 1,
    isMultilingual,
    embed: (texts) => Promise.all(texts.map(embed)),
    close: () => worker.terminate(),
  };
}
