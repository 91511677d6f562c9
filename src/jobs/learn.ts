// Brings other replicas' feedback here, and has a new model read the goals that an earlier one did.
import type { Registry } from '../registry/registry.js';
import { updateGoals } from '../registry/search/learning.js';
import { pause, repeat } from './loop.js';

const LOOK_EVERY_MS = 250;
/** During a change of model, old and new replicas undo each other's work. This keeps that cheap. */
const BETWEEN_SERVERS_MS = 20;

export const keepLessons = (registry: Registry): Promise<void> =>
  repeat(registry, 'learn', async () => {
    const { lessons, goalVectors, corpus, stopping } = registry;
    await lessons.sync(goalVectors.embedder?.model);
    const [key] = lessons.outdated.values();
    // A goal is judged against its server's vectors, so those come first.
    const isReady = !goalVectors.error && corpus.unembedded === 0;
    if (key && isReady) await updateGoals(registry, key);
    await pause(key && isReady ? BETWEEN_SERVERS_MS : LOOK_EVERY_MS, stopping);
  });
