// The default model as an embedding service that remembers its answers, since the benchmarks ask each goal many times.
import { json } from 'node:stream/consumers';
import { listenOnLoopback, sendJson } from '../src/demo/loopback.js';
import { openLocalModel } from '../src/search/local-model.js';
import { modelFolder } from '../test/support/model.js';

export async function startCachedModel(): Promise<{ env: Record<string, string>; close(): Promise<unknown> }> {
  const [model, known] = [await openLocalModel(await modelFolder()), new Map<string, number[]>()];
  const listener = await listenOnLoopback(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    for (const text of input) if (!known.has(text)) known.set(text, [...(await model.embed([text]))[0]]);
    sendJson(response, 200, { data: input.map((text, index) => ({ index, embedding: known.get(text) })) });
  });
  return {
    env: { LOOKOUT_EMBEDDINGS: `${listener.origin}/v1/embeddings` },
    close: () => Promise.all([listener.close(), model.close()]),
  };
}
