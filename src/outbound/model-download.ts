// Fetches a sentence model, once. The digests make sure that it is the one that ranking was measured with.
import { hash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../domain/errors.js';
import { configuredFetch, withDeadline } from './configured-fetch.js';

const MODELS = {
  local: {
    model: 'Xenova/all-MiniLM-L6-v2',
    files: {
      'tokenizer.json': 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
      'tokenizer_config.json': '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
      'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
    },
  },
  multilingual: {
    model: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    files: {
      'tokenizer.json': '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8',
      'tokenizer_config.json': '5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b',
      'onnx/model_quint8_avx2.onnx': '98a01d88b7de996cdea58c32ca71208c09968d143798814b2ea09d3439dc334f',
    },
  },
};
const TIMEOUT_MS = 600_000;

async function download(url: string, digest: string, signal: AbortSignal): Promise<Buffer> {
  const response = await configuredFetch(url, { signal: withDeadline(signal, TIMEOUT_MS) });
  const bytes = Buffer.from(await response.arrayBuffer());
  if (!response.ok) throw new Error(`It answered ${response.status}`);
  if (hash('sha256', bytes) !== digest) throw new Error('It is not the expected file');
  return bytes;
}

/** Returns the model's folder, under `parent`. */
export async function fetchModel(
  choice: keyof typeof MODELS,
  hub: string,
  parent: string,
  signal: AbortSignal,
): Promise<string> {
  const { model, files } = MODELS[choice];
  const folder = join(parent, model);
  for (const [file, digest] of Object.entries(files)) {
    const [path, url] = [join(folder, file), `${hub.replace(/\/+$/, '')}/${model}/resolve/main/${file}`];
    if (existsSync(path) && hash('sha256', await readFile(path)) === digest) continue;
    await mkdir(dirname(path), { recursive: true });
    const bytes = await download(url, digest, signal).catch((error) => {
      throw new Error(`Cannot fetch ${file} of ${model} from ${new URL(url).host}: ${messageOf(error)}`);
    });
    const draft = `${path}.${randomUUID()}`;
    await writeFile(draft, bytes, { flush: true });
    await rename(draft, path);
  }
  return folder;
}
