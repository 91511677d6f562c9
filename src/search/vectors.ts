// Sentence vectors, at one byte a dimension.

/** Turns a text into a vector. `model` tells its vectors from those of any other. */
export interface Embedder {
  model: string;
  embed(texts: string[]): Promise<Float32Array[]>;
  /** How many texts to hand over at once. A goal waits behind one such batch at most. */
  batch: number;
  close(): Promise<unknown>;
}

/** A document's passages as vectors. */
export interface PassageVectors {
  /** The mean of the passages, and then each of them, end to end. */
  vectors: Int8Array;
  lengths: number[];
  /** The signs of the mean, 32 to a number: enough to pick the few hundred that deserve a closer look. */
  signs: number[];
}

type Vector = Float32Array | Int8Array;

const lengthOf = (vector: Vector): number => Math.hypot(...vector) || 1;

export function unit(vector: Vector): Float32Array {
  const length = lengthOf(vector);
  return Float32Array.from(vector).map((value) => value / length);
}

export function quantise(vector: Float32Array): Int8Array {
  const largest = Math.max(...vector.map(Math.abs)) || 1;
  return new Int8Array(vector.map((value) => Math.round((127 * value) / largest)));
}

export function signsOf(vector: Vector): number[] {
  const signs: number[] = new Array(Math.ceil(vector.length / 32)).fill(0);
  vector.forEach((value, index) => {
    if (value > 0) (signs[index >> 5] as number) |= 1 << index;
  });
  return signs;
}

export function passageVectorsOf(passages: Int8Array[]): PassageVectors {
  const dimensions = passages[0]?.length ?? 0;
  const sum = passages.map(unit).reduce((total, next) => total.map((value, index) => value + (next[index] as number)));
  const all = [quantise(sum), ...passages];
  const vectors = new Int8Array(all.length * dimensions);
  for (const [index, vector] of all.entries()) vectors.set(vector, index * dimensions);
  return { vectors, lengths: all.map(lengthOf), signs: signsOf(sum) };
}

export function differingSigns(a: number[], b: number[]): number {
  let count = 0;
  for (let index = 0; index < a.length; index += 1) {
    let bits = (a[index] as number) ^ (b[index] as number);
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** The cosines of a unit vector with a document as a whole, and with its nearest passage. */
export function cosines(goal: Float32Array, { vectors, lengths }: PassageVectors): { whole: number; nearest: number } {
  const [whole = 0, ...passages] = lengths.map((length, row) => {
    let product = 0;
    for (let index = 0, at = row * goal.length; index < goal.length; index += 1, at += 1)
      product += (goal[index] as number) * (vectors[at] as number);
    return product / length;
  });
  return { whole, nearest: Math.max(...passages) };
}
