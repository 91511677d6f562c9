// Finds the nearest of many vectors by their signs alone. They lie end to end, which makes a pass over them fast.

function bitsIn(number: number): number {
  let bits = number - ((number >>> 1) & 0x55555555);
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Adding them bit by bit, to sums and carries, leaves two numbers to count in place of three. */
const bitsInThree = (a: number, b: number, c: number): number =>
  bitsIn(a ^ b ^ c) + 2 * bitsIn((a & b) | ((a ^ b) & c));

export class SignIndex<Item> {
  #signs = new Int32Array(0);
  #width = 0;
  readonly #items: (Item | undefined)[] = [];
  readonly #slots = new Map<Item, number>();
  readonly #free: number[] = [];

  add(item: Item, signs: number[]): void {
    const slot = this.#slots.get(item) ?? this.#free.pop() ?? this.#items.length;
    this.#width = signs.length;
    if ((slot + 1) * this.#width > this.#signs.length) {
      const grown = new Int32Array(Math.ceil(1.5 * (slot + 8)) * this.#width);
      grown.set(this.#signs);
      this.#signs = grown;
    }
    this.#signs.set(signs, slot * this.#width);
    this.#items[slot] = item;
    this.#slots.set(item, slot);
  }

  delete(item: Item): void {
    const slot = this.#slots.get(item);
    if (slot === undefined) return;
    this.#slots.delete(item);
    this.#items[slot] = undefined;
    this.#free.push(slot);
  }

  /** At least `count` of the admitted if there are so many, and more where the last are equally near. */
  nearest(signs: number[], count: number, admits: (item: Item) => boolean): Item[] {
    const [all, width, { length }, wanted] = [this.#signs, this.#width, this.#items, Int32Array.from(signs)];
    if (signs.length !== width) return [];
    // For each distance, a chain of the slots that lie at it.
    const [firsts, nexts] = [new Int32Array(32 * width + 1).fill(-1), new Int32Array(length)];
    for (let slot = 0, at = 0; slot < length; slot++) {
      let distance = 0;
      for (let word = 0; word < width; word += 3, at += 3) {
        distance += bitsInThree(
          (all[at] as number) ^ (wanted[word] as number),
          (all[at + 1] as number) ^ (wanted[word + 1] as number),
          (all[at + 2] as number) ^ (wanted[word + 2] as number),
        );
      }
      nexts[slot] = firsts[distance] as number;
      firsts[distance] = slot;
    }
    const found: Item[] = [];
    for (const first of firsts) {
      for (let slot = first; slot >= 0 && found.length < 2 * count; slot = nexts[slot] as number) {
        const item = this.#items[slot];
        if (item !== undefined && admits(item)) found.push(item);
      }
      if (found.length >= count) break;
    }
    return found;
  }
}
