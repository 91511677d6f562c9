import { fileURLToPath } from 'node:url';
import { fetchModel } from '../../src/outbound/model-download.js';
import { readSettings } from '../../src/server/settings.js';

const CACHE = fileURLToPath(new URL('../../.ci/state/models', import.meta.url));

/** The folder of a model, which is fetched at its first use. */
export const modelFolder = (choice = 'local') =>
  fetchModel(
    choice,
    readSettings({ HF_ENDPOINT: process.env.HF_ENDPOINT }).HF_ENDPOINT,
    CACHE,
    new AbortController().signal,
  );
