import { type DenseMatrix, rowOf, type SparseMatrix, scaleToUnitLength } from "./matrix.js";
import type { Random } from "./random.js";

/** Standard normal columns, where i and j have the correlation `correlation ** |i - j|`. */
export function correlatedColumns(random: Random, rows: number, columns: number, correlation: number): DenseMatrix {
  const data = new Float64Array(rows * columns);
  const innovation = Math.sqrt(1 - correlation ** 2);
  for (let start = 0; start < data.length; start += columns) {
    data[start] = random.normal();
    for (let k = start + 1; k < start + columns; k++)
      data[k] = correlation * data[k - 1] + innovation * random.normal();
  }
  return { data, rows, columns };
}

/** Shifts each column by 0 to 5, then scales it by 1e-2 to 1e4, in place. */
export function giveRawUnits(random: Random, { data, columns }: DenseMatrix): void {
  const shifts = Float64Array.from({ length: columns }, () => 5 * random.uniform());
  const scales = Float64Array.from({ length: columns }, () => 10 ** (6 * random.uniform() - 2));
  for (let start = 0; start < data.length; start += columns) {
    for (let j = 0; j < columns; j++) data[start + j] = (data[start + j] + shifts[j]) * scales[j];
  }
}

/** Lognormal columns, then one-hot factors with rare levels. Each factor's commonest level has no column. */
export function skewedColumns(random: Random, rows: number): DenseMatrix {
  const [numbers, factors, levels] = [11, 4, 21];
  const columns = numbers + factors * (levels - 1);
  const data = new Float64Array(rows * columns);
  const drawLevel = random.sampler(levels, (level) => (level + 1) ** -2.5);
  for (let start = 0; start < data.length; start += columns) {
    for (let j = 0; j < numbers; j++) data[start + j] = Math.exp(random.normal());
    for (let factor = 0; factor < factors; factor++) {
      const level = drawLevel();
      if (level > 0) data[start + numbers + factor * (levels - 1) + level - 1] = 1;
    }
  }
  return { data, rows, columns };
}

/** Unit rows in f32. Before a rotation and a common shift, direction k has the standard deviation 1/√k. */
export function embeddingRows(random: Random, rows: number, columns: number): DenseMatrix {
  const x = { data: new Float32Array(rows * columns), rows, columns };
  const spectrum = Float64Array.from({ length: columns }, (_, k) => 1 / Math.sqrt(k + 1));
  // A shift as long as the typical row gives two rows a cosine near 0.5, as sentence embeddings often have.
  const shiftSize = Math.hypot(...spectrum) / Math.sqrt(columns);
  const shift = spectrum.map(() => shiftSize * random.normal());
  const rotate = randomRotation(random, columns);
  const values = new Float64Array(columns);
  for (let row = 0; row < rows; row++) {
    for (let j = 0; j < columns; j++) values[j] = spectrum[j] * random.normal();
    rotate(values);
    for (let j = 0; j < columns; j++) values[j] += shift[j];
    scaleToUnitLength(values);
    rowOf(x, row).set(values);
  }
  return x;
}

/**
 * Rounds of 45° turns of random pairs of coordinates. Each round doubles the coordinates that a direction touches,
 * so a few more than log2(length) of them mix all, at a small part of the cost of a dense rotation.
 */
function randomRotation(random: Random, length: number): (values: Float64Array) => void {
  const pairings = Array.from({ length: Math.ceil(Math.log2(length)) + 3 }, () => random.permutation(length));
  return (values) => {
    for (const pairing of pairings) {
      for (let k = 1; k < length; k += 2) {
        const first = values[pairing[k - 1]];
        const second = values[pairing[k]];
        values[pairing[k - 1]] = Math.SQRT1_2 * (first + second);
        values[pairing[k]] = Math.SQRT1_2 * (second - first);
      }
    }
  };
}

/** Draws word k of a vocabulary with the frequency 1 / (k + 10). */
export function wordSampler(random: Random, vocabulary: number): () => number {
  return random.sampler(vocabulary, (word) => 1 / (word + 10));
}

/** Unit tf-idf rows of documents that each have `words` words. */
export function documentRows(random: Random, rows: number, columns: number, words: number): SparseMatrix {
  const x = wordCounts(wordSampler(random, columns), rows, columns, words);
  const documents = new Float64Array(columns);
  for (const word of x.indices) documents[word]++;
  const rarity = documents.map((count) => 1 + Math.log((1 + rows) / (1 + count)));
  for (let k = 0; k < x.data.length; k++) x.data[k] *= rarity[x.indices[k]];
  for (let row = 0; row < rows; row++) scaleToUnitLength(x.data.subarray(x.indptr[row], x.indptr[row + 1]));
  return x;
}

function wordCounts(drawWord: () => number, rows: number, columns: number, words: number): SparseMatrix {
  const data = new Float64Array(rows * words);
  const indices = new Int32Array(rows * words);
  const indptr = new Int32Array(rows + 1);
  const document = new Int32Array(words);
  let end = 0;
  for (let row = 0; row < rows; row++) {
    for (let k = 0; k < words; k++) document[k] = drawWord();
    document.sort();
    for (let k = 0; k < words; k++) {
      if (k === 0 || document[k] !== document[k - 1]) indices[end++] = document[k];
      data[end - 1]++;
    }
    indptr[row + 1] = end;
  }
  return { data: data.subarray(0, end), indices: indices.subarray(0, end), indptr, rows, columns };
}
