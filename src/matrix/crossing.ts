// Crosses factors: rows that agree in all of them get one code. A pass then looks up one combination of levels in place of
// a level of each factor, and the work on the levels themselves is done once for each combination.
import { pick, sum } from "../core/vectors.js";
import { withWorkspace } from "../wasm/workspace-pool.js";
import { type Levels, slotOf } from "./levels.js";

/** With fewer rows for each entry of the tables, the work on those would outweigh what the rows save. */
const ROWS_PER_ENTRY = 4;

/** Every sum of rows has an entry for each combination of a crossing, and marginal effects take hundreds of sums at once. */
const MOST_COMBINATIONS = 8192;

/** The most numbers that are summed for one Gram matrix, which then stay in cache; and for all those of a Hessian. */
const MOST_SUMS = { gram: 1 << 17, hessian: 2e6 };

/** Where one code cannot stand for all factors, several do. Their cross-tabulations are planned as this many full ones. */
const PLANNED_CROSS_TABULATIONS = 4;

/** Some factors, with each row's combination of their levels, and a row that has each combination. */
interface Crossing {
  factors: Levels[];
  codes: Int32Array;
  examples: Int32Array;
}

/** The rows whose combinations are numbered at a time, in the first-level cache. */
const BLOCK_ROWS = 4096;

/** Each possible combination of slots has an entry while they are numbered. So there may be this many for a row. */
const MOST_POSSIBLE_PER_ROW = 8;

const possibleCombinations = (factors: Levels[]): number =>
  factors.reduce((count, { values }) => count * values.length, 1);

/** The crossing of some factors, or nothing if it would have over `most` combinations. They are numbered as they come. */
function crossingOf(factors: Levels[], most: number): Crossing | undefined {
  const rows = factors[0].codes.length;
  const possible = possibleCombinations(factors);
  if (possible > MOST_POSSIBLE_PER_ROW * rows) return undefined;
  return withWorkspace((workspace) => {
    const { kernels } = workspace;
    const [keys, levels] = [workspace.allocate(Int32Array, BLOCK_ROWS), workspace.allocate(Int32Array, BLOCK_ROWS)];
    const examples = workspace.allocate(Int32Array, Math.min(possible, most + BLOCK_ROWS));
    // A key has a digit for each factor, which is its code and so may be -1.
    const leastKey = factors.reduce((key, { values }) => key * values.length - 1, 0);
    const known = workspace.allocate(Int32Array, possible).at(-leastKey);
    const codes = new Int32Array(rows);
    let count = 0;
    for (let first = 0; first < rows; first += BLOCK_ROWS) {
      const length = Math.min(BLOCK_ROWS, rows - first);
      keys.values.fill(0);
      for (const factor of factors) {
        levels.values.set(factor.codes.subarray(first, first + length));
        kernels.writePairCodes(keys.address, levels.address, factor.values.length, length, keys.address);
      }
      count = kernels.numberKeys(keys.address, first, length, known, count, examples.address);
      if (count > most) return undefined;
      codes.set(keys.values.subarray(0, length), first);
    }
    return { factors, codes, examples: examples.values.slice(0, count) };
  });
}

/** Factors in sets. Each joins the set before it, unless that could then have over `most` combinations of levels. */
function inSets(factors: Levels[], most: number): Levels[][] {
  const sets: Levels[][] = [];
  let combinations = Infinity;
  for (const factor of factors) {
    const levels = factor.values.length - 1;
    combinations *= levels;
    if (combinations <= most) sets[sets.length - 1].push(factor);
    else {
      sets.push([factor]);
      combinations = levels;
    }
  }
  return sets;
}

/** The entries of the tables for crossings of some sizes: `each` for a combination, and a cross-tabulation for each pair. */
function entriesFor(sizes: number[], each: number): number {
  return sum(sizes.map((size, k) => size * (each + sum(sizes.slice(0, k)))));
}

/** Whether tables for crossings of these sizes repay themselves on so many rows. */
export function repaysCrossing(sizes: number[], rows: number): boolean {
  return entriesFor(sizes, 1) * ROWS_PER_ENTRY <= rows;
}

/**
 * For each factor, the same columns and values by the code of a combination. Those that were crossed share their `codes`.
 * Nothing if that does not pay. A Hessian has so many `grams`, and each sums `recordLength` numbers for a combination.
 */
export function crossFactors(factors: Levels[], recordLength: number, grams: number): Levels[] | undefined {
  const rows = factors[0].codes.length;
  const mostSums = Math.min(MOST_SUMS.gram, MOST_SUMS.hessian / grams);
  const bySize = factors.toSorted((a, b) => a.values.length - b.values.length);
  const most = Math.floor(Math.min(rows / ROWS_PER_ENTRY, mostSums / recordLength, MOST_COMBINATIONS));
  if (bySize[bySize.length - 1].values.length > most) return undefined;
  const mostInSet = Math.sqrt(Math.min(rows / ROWS_PER_ENTRY, mostSums) / PLANNED_CROSS_TABULATIONS);
  const whole = crossingOf(bySize, most);
  const crossings = whole ? [whole] : inSets(bySize, mostInSet).map((set) => crossingOf(set, most));
  if (!crossings.every((crossing) => crossing !== undefined)) return undefined;
  const sizes = crossings.map(({ examples }) => examples.length);
  if (!repaysCrossing(sizes, rows) || entriesFor(sizes, recordLength) > mostSums) return undefined;
  return factors.map((factor) => {
    const { codes, examples } = crossings.find((crossing) => crossing.factors.includes(factor)) as Crossing;
    const slots = new Int32Array(examples.length + 1);
    for (let code = 0; code < examples.length; code++) slots[slotOf(code)] = slotOf(factor.codes[examples[code]]);
    return { codes, columns: pick(factor.columns, slots), values: pick(factor.values, slots) };
  });
}
