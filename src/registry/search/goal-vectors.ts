import { messageOf } from '../../domain/errors.js';
import { type Embedder, unit } from '../../search/vectors.js';

const MOST_WAITING = 32;
const LONGEST_WAIT_MS = 3000;

/** The model, as a search meets it: whenever it is missing, busy or failing, the search goes on by keywords. */
export class GoalVectors {
  /** Set by the embedding job once the model is open, and taken away when it fails. */
  embedder: Embedder | undefined;
  problem: string | undefined;
  private waiting = 0;

  async of(goal: string): Promise<Float32Array | undefined> {
    const { embedder } = this;
    if (!embedder || this.waiting >= MOST_WAITING) return undefined;
    this.waiting += 1;
    const embedding = embedder
      .embed([goal])
      .then(([vector]) => vector && unit(vector))
      .catch((error) => this.fail(embedder, error))
      .finally(() => {
        this.waiting -= 1;
      });
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, LONGEST_WAIT_MS, undefined);
      embedding.then(resolve).finally(() => clearTimeout(timer));
    });
  }

  fail(embedder: Embedder | undefined, error: unknown): undefined {
    if (embedder !== this.embedder) return;
    [this.embedder, this.problem] = [undefined, messageOf(error)];
  }
}
