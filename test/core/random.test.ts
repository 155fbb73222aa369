import { expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";

test("a seed gives the numbers that it gave in earlier releases, so seeded folds and shuffles stay the same", () => {
  expect(Array.from({ length: 3 }, seededRandom(7))).toEqual([
    0.4402888983458304, 0.5476971396134722, 0.15303751746506933,
  ]);
});
