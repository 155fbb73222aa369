/** Draws numbers from [0, 1). */
export type Random = () => number;

/** The polynomial that moves the generator 2⁶⁴ draws on. */
const JUMP = [0xd8f554a5, 0xdf900294, 0x4b3201fc, 0x170865df];

/** Blackman and Vigna's xoroshiro128+, on the halves of its two words. A seed gives the same numbers everywhere. */
export function seededRandom(seed: number): Random {
  const state = Int32Array.of(-1, ~seed, seed, 0);
  /** The low 24 bits of a draw, as a share of 1. */
  const next = (): number => {
    const high = state[0];
    const low = state[1];
    const mixedHigh = high ^ state[2];
    const mixedLow = low ^ state[3];
    const bits = (low + state[3]) & 0xffffff;
    state[0] = (high << 24) ^ (low >>> 8) ^ mixedHigh ^ (mixedHigh << 16) ^ (mixedLow >>> 16);
    state[1] = (low << 24) ^ (high >>> 8) ^ mixedLow ^ (mixedLow << 16);
    state[2] = (mixedLow << 5) ^ (mixedHigh >>> 27);
    state[3] = (mixedHigh << 5) ^ (mixedLow >>> 27);
    return bits / 0x1000000;
  };
  // The first numbers of neighbouring seeds are alike.
  const jumped = new Int32Array(4);
  for (let bit = 0; bit < 128; bit++) {
    if ((JUMP[bit >> 5] >>> bit) & 1) for (let k = 0; k < 4; k++) jumped[k] ^= state[k];
    next();
  }
  state.set(jumped);
  // One draw has too few bits to shuffle millions of rows evenly.
  return () => next() + next() / 0x1000000;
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
