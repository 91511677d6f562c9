// Runs a sentence model in a thread of its own. It first posts what model it is, then one vector for each text.
import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { product, unit } from './vectors.js';

const MODEL_FILES = [
  'onnx/model_quantized.onnx',
  'onnx/model_quint8_avx2.onnx',
  'onnx/model.onnx',
  'model_quantized.onnx',
  'model.onnx',
];
/** Small sentence models are trained on no more, and the time grows with the length. */
const MOST_TOKENS = 128;

const folder: string = workerData;
const readJson = (file: string): object => JSON.parse(new TextDecoder().decode(readFileSync(join(folder, file))));

async function openModel(): Promise<{ session: InferenceSession; digest: string }> {
  const path = MODEL_FILES.map((file) => join(folder, file)).find((file) => existsSync(file));
  if (!path) throw new Error(`${folder} holds none of ${MODEL_FILES.join(', ')}`);
  const bytes = readFileSync(path);
  env.wasm.numThreads = 1;
  return { digest: hash('sha256', bytes), session: await InferenceSession.create(bytes) };
}

const { session, digest } = await openModel();
const tokenizer = new Tokenizer(readJson('tokenizer.json'), readJson('tokenizer_config.json'));

/** The sum of the tokens' vectors. One text a run: padding costs time, and would move a quantised model's results. */
async function embed(text: string): Promise<Float32Array> {
  const all: number[] = tokenizer.encode(text).ids;
  const ids = all.length > MOST_TOKENS ? [...all.slice(0, MOST_TOKENS - 1), ...all.slice(-1)] : all;
  const inputs: Record<string, number[]> = { input_ids: ids, attention_mask: ids.map(() => 1) };
  const feeds = session.inputNames.map((name) => [
    name,
    new Tensor('int64', inputs[name] ?? ids.map(() => 0), [1, ids.length]),
  ]);
  const output = (await session.run(Object.fromEntries(feeds)))[session.outputNames[0] as string] as Tensor;
  const sum = new Float32Array(output.dims.at(-1) as number);
  (output.data as Float32Array).forEach((value, index) => {
    (sum[index % sum.length] as number) += value;
  });
  return sum;
}

// The first run is slow, and shows whether the model works at all.
await embed('registry');

let turn = Promise.resolve();
parentPort?.on('message', (text: string) => {
  turn = turn.then(async () => parentPort?.postMessage(await embed(text)));
});
// A model that reads other languages gives a sentence and its translation nearly the same vector.
const isMultilingual = product(unit(await embed('Where is my invoice?')), unit(await embed('我的发票在哪里？'))) > 0.6;
parentPort?.postMessage({ digest, isMultilingual });
