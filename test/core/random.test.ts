import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";

test.each([0, 1, -7, 2 ** 31, Number.MAX_SAFE_INTEGER])("seed %d gives pure-rand's numbers", (seed) => {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const expected = Array.from({ length: 1000 }, () => uniformFloat32(generator) + uniformFloat32(generator) / 2 ** 24);
  expect(Array.from(expected, seededRandom(seed))).toEqual(expected);
});
