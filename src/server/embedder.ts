// Opens the model that LOOKOUT_EMBEDDINGS names.
import { join, resolve } from 'node:path';
import { sha256 } from '../domain/digest.js';
import { embedByService } from '../outbound/embedding-service.js';
import { fetchModel } from '../outbound/model-download.js';
import { openLocalModel } from '../search/local-model.js';
import type { Embedder } from '../search/vectors.js';
import type { Settings } from './settings.js';

export async function openEmbedder(settings: Settings, stopping: AbortSignal): Promise<Embedder> {
  const { LOOKOUT_EMBEDDINGS: source, LOOKOUT_EMBEDDINGS_MODEL: model, LOOKOUT_EMBEDDINGS_KEY: key } = settings;
  if (source === 'local' || source === 'multilingual') {
    const models = join(settings.LOOKOUT_DATA_DIR, 'models');
    return openLocalModel(await fetchModel(source, settings.HF_ENDPOINT, models, stopping));
  }
  if (!/^https?:\/\//.test(source)) return openLocalModel(resolve(source));
  const ask: Embedder['embed'] = (texts) => embedByService({ url: source, model, key }, texts, stopping);
  // The length of a vector belongs to the name, so that another model behind the same URL is not mixed with this one.
  const [sample] = await ask(['registry']);
  const embed: Embedder['embed'] = async (texts) => {
    const vectors = await ask(texts);
    if (vectors.some(({ length }) => length !== sample?.length)) throw new Error('Its vectors have changed in length');
    return vectors;
  };
  const name = model ?? sha256(source).slice(0, 16);
  return { model: `service:${name}:${sample?.length}`, batch: 32, embed, close: async () => {} };
}
