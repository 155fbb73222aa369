import { seededRandom } from "../../core/random.js";
import { indicesWhere } from "../../core/vectors.js";

/** More markers than this hide each other, and make a large file. */
const MOST_POINTS = 2000;

/** A rare class keeps about this many of its rows, whatever its share. */
const LEAST_OF_A_CLASS = 200;

/** The rows to draw, which are all of them or a seeded sample, and a note if any are left out. */
export function sampleRows(rows: number, classes?: ArrayLike<number>): { drawn: Int32Array; notes: string[] } {
  const sizes: number[] = [];
  for (let row = 0; classes && row < rows; row++) sizes[classes[row]] = (sizes[classes[row]] ?? 0) + 1;
  const least = Math.min(LEAST_OF_A_CLASS, MOST_POINTS / sizes.length);
  const chanceOf = (size: number): number => Math.max(MOST_POINTS / rows, least / size);
  const random = seededRandom(0);
  const drawn = indicesWhere(rows, (row) => random() < chanceOf(classes ? sizes[classes[row]] : rows));
  const favoursRare = sizes.some((size) => chanceOf(size) > MOST_POINTS / rows);
  const note = `A random ${drawn.length} of the ${rows} rows are drawn${favoursRare ? ", with more than their share of rare classes" : ""}.`;
  return { drawn, notes: drawn.length < rows ? [note] : [] };
}
