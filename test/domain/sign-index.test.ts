import { expect, test } from 'vitest';
import { SignIndex } from '../../src/search/sign-index.js';
import { signsOf } from '../../src/search/vectors.js';

test.each([20, 384, 1024])('vectors of %i dimensions are found in the order of their differing signs', (dimensions) => {
  const withFlipped = (count) =>
    signsOf(Float32Array.from({ length: dimensions }, (_, place) => ((place * 37) % dimensions < count ? -1 : 1)));
  const counts = Array.from({ length: dimensions + 1 }, (_, count) => count);
  const index = new SignIndex();
  for (const count of counts) index.add(count, withFlipped(count));
  expect(index.nearest(withFlipped(0), counts.length, () => true)).toEqual(counts);
});
