import { seededRandom } from "../../core/random.js";

/** More markers than this hide each other, and make a large file. */
const MOST_POINTS = 2000;

/** A rare class keeps about this many of its cases, whatever its share. */
const LEAST_OF_A_CLASS = 200;

/**
 * The rows to draw, each once for every case of it that is drawn, and a note if any are left out. Each class is cut into
 * runs of cases, and one of each run is drawn at random, so a row of frequency 2 is sampled as two rows are.
 */
export function sampleRows(
  rows: number,
  frequencies: Float64Array | undefined,
  classes?: ArrayLike<number>,
): { drawn: number[]; notes: string[] } {
  const sizes: number[] = [];
  let total = 0;
  for (let row = 0; row < rows; row++) {
    const group = classes?.[row] ?? 0;
    sizes[group] = (sizes[group] ?? 0) + (frequencies?.[row] ?? 1);
    total += frequencies?.[row] ?? 1;
  }
  const least = Math.min(LEAST_OF_A_CLASS, MOST_POINTS / sizes.length);
  const random = seededRandom(0);
  const strata = sizes.map((size) => {
    const run = Math.max(1, Math.min(total / MOST_POINTS, size / least));
    return { run, passed: 0, taken: 0, next: run * random() };
  });
  const drawn: number[] = [];
  for (let row = 0; row < rows; row++) {
    const stratum = strata[classes?.[row] ?? 0];
    stratum.passed += frequencies?.[row] ?? 1;
    while (stratum.next < stratum.passed) {
      drawn.push(row);
      stratum.taken++;
      stratum.next = stratum.run * (stratum.taken + random());
    }
  }
  const favoursRare = strata.some(({ run }) => run < total / MOST_POINTS);
  const note = `A random ${drawn.length} of the ${Math.round(total)} cases are drawn${favoursRare ? ", with more than their share of rare classes" : ""}.`;
  return { drawn, notes: total > MOST_POINTS ? [note] : [] };
}
