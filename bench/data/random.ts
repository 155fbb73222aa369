/** Seeded random numbers from Doty-Humphrey's small fast counting generator, sfc32. */
export class Random {
  private readonly state: Int32Array;
  private readonly normals = new Float64Array(2);
  private unusedNormals = 0;

  constructor(seed: number) {
    this.state = Int32Array.of(0, seed, 0, 1);
    // Neighbouring seeds start alike, so the first outputs are thrown away.
    for (let i = 0; i < 20; i++) this.uniform();
  }

  /** Strictly between 0 and 1, so that its logarithm is finite. */
  uniform(): number {
    const state = this.state;
    const output = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + output;
    return ((output >>> 0) + 0.5) / 2 ** 32;
  }

  /** By Marsaglia's polar method, which gives two at a time. */
  normal(): number {
    while (this.unusedNormals === 0) {
      const u = 2 * this.uniform() - 1;
      const v = 2 * this.uniform() - 1;
      const square = u * u + v * v;
      if (square >= 1) continue;
      const factor = Math.sqrt((-2 * Math.log(square)) / square);
      this.normals[0] = u * factor;
      this.normals[1] = v * factor;
      this.unusedNormals = 2;
    }
    return this.normals[--this.unusedNormals];
  }

  /** True with the given probability. */
  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  /** One of the choices, each as likely as the others. */
  pick<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.uniform() * choices.length)];
  }

  logistic(): number {
    return Math.log(1 / this.uniform() - 1);
  }

  gumbel(): number {
    return -Math.log(-Math.log(this.uniform()));
  }

  permutation(length: number): Int32Array {
    const order = new Int32Array(length);
    for (let i = 0; i < length; i++) {
      const j = Math.floor(this.uniform() * (i + 1));
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }

  /** A function that draws whole numbers from 0 to `count - 1`, each in proportion to its frequency. */
  sampler(count: number, frequency: (index: number) => number): () => number {
    const cumulative = new Float64Array(count);
    let total = 0;
    for (let i = 0; i < count; i++) {
      total += frequency(i);
      cumulative[i] = total;
    }
    return () => {
      const point = this.uniform() * total;
      let low = 0;
      let high = count - 1;
      while (low < high) {
        const middle = (low + high) >>> 1;
        if (cumulative[middle] < point) low = middle + 1;
        else high = middle;
      }
      return low;
    };
  }
}
