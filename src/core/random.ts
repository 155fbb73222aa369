import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** Draws numbers from [0, 1). */
export type Random = () => number;

/** Blackman and Vigna's xoroshiro128+. A seed gives the same numbers everywhere. */
export function seededRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // The first numbers of neighbouring seeds are alike.
  generator.jump();
  // One draw has 24 bits, which are too few to shuffle millions of rows evenly.
  return () => uniformFloat32(generator) + uniformFloat32(generator) / 0x1000000;
}

/** Puts the values in random order, in place (Fisher and Yates). */
export function shuffle(values: Int32Array, random: Random): Int32Array {
  for (let i = values.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    const held = values[i];
    values[i] = values[j];
    values[j] = held;
  }
  return values;
}
