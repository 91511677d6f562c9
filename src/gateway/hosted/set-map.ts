const NONE: ReadonlySet<never> = new Set();

/** Sets by key. A key goes with its last value. */
export class SetMap<Key, Value> {
  readonly #sets = new Map<Key, Set<Value>>();

  get isEmpty(): boolean {
    return this.#sets.size === 0;
  }

  /** Returns the function that takes the value out again. */
  add(key: Key, value: Value): () => void {
    const set = (this.#sets.get(key) ?? new Set()).add(value);
    this.#sets.set(key, set);
    return () => void (set.delete(value) && set.size === 0 && this.#sets.delete(key));
  }

  get(key: Key): ReadonlySet<Value> {
    return this.#sets.get(key) ?? NONE;
  }

  *[Symbol.iterator](): Generator<[Key, Value]> {
    for (const [key, set] of this.#sets) for (const value of set) yield [key, value];
  }
}
