// The first pass over a source: its totals, its levels, and a sample of bounded size.

import { refuseData } from "../core/error.js";
import { isList } from "../core/rows.js";
import { indicesWhere } from "../core/vectors.js";
import { quote } from "../core/wording.js";
import { keyOf } from "../design/inputs.js";
import { refuseStream } from "../matrix/stream-refusal.js";
import type { Summary } from "../results/summary.js";
import type { FitOptions } from "./options.js";
import { MOST_CLASSES } from "./outcome.js";
import type { Passes } from "./source.js";

/** The usable rows at one level, or in all. */
interface Count {
  rows: number;
  weight: number;
}

interface HeldRow {
  values: unknown[];
  weight: number;
  /** The row is held while its chance is above this number from [0, 1). It is -1 for a witness, which always is. */
  draw: number;
  /** The count of its outcome's level. */
  stratum: Count | undefined;
}

/** What is known after one pass. */
export interface Census extends Count {
  cases: Summary["cases"];
  leastWeight: number;
  /** Each level's count by its key: for the outcome, and then for each variable of the formula. */
  tallies: Map<string | null, Count>[];
  /** The held rows in their order, which are all rows of a small source, and the weight that each stands for. */
  held: unknown[][];
  heldWeights: Float64Array;
}

/** About this many values are held; or that many, where the fit would otherwise be refused. */
const SAMPLED_VALUES = 1e6;
const MOST_VALUES = 1e7;
/** Holding a row costs as much as this many values more. */
const ROW_VALUES = 20;

/** Each level is held, so an ID must not pass for a factor for ever. */
const MOST_LEVELS = 100_000;

/** The first option that cannot be served by sums over batches, and what to do without it. */
function obstacleIn(options: FitOptions, isSingle: boolean): [string, string?] | undefined {
  const { l1, l2, cv, solver, inference, interval } = options;
  if (cv?.group || (isSingle && (l1 === "auto" || l2 === "auto"))) return CROSS_VALIDATION;
  const asked = {
    ...options,
    solver: solver && solver !== "auto",
    inference: inference === "full",
    interval: interval === "profile",
  };
  const name = (
    ["solver", "inference", "interval", "firth", "scale", "nominal", "cluster", "marginalEffects"] as const
  ).find((name) => asked[name]);
  return name && [`Option ${name}`];
}

/** What `refuseStream` says of cross-validation. */
export const CROSS_VALIDATION: [string, string] = ["Cross-validation", "Give the penalty as a number"];

/**
 * The sample has its share of all rows and an equal part for each level of the outcome, so rare events are kept. It
 * also has witnesses, from which a fit in memory learns what it would from all rows: two rows of every level, and one
 * whose weight is not whole.
 */
export async function takeCensus(passes: Passes, options: FitOptions, isSingle: boolean): Promise<Census> {
  let obstacle = obstacleIn(options, isSingle);
  // An array with a value for each row would not line up with the usable rows.
  if (obstacle && isList(options.cluster ?? options.cv?.group)) refuseStream(obstacle[0], "Use a formula");
  const cases: Record<string, number> = {};
  const tallies: Census["tallies"] = [];
  let held: HeldRow[] = [];
  let [rows, total, stored, capacity, thinned] = [0, 0, 0, 0, 0];
  let leastWeight = Infinity;
  let areWhole = true;
  let blank: string[] | undefined;
  const chanceOf = (stratum: Count | undefined): number =>
    Math.min(1, capacity / Math.min(rows, stratum ? stratum.rows * tallies[0].size : rows));
  const thin = (): void => {
    held = held.filter(({ draw, stratum }) => draw < chanceOf(stratum));
    thinned = held.length;
  };

  for await (const _ of passes((batch) => {
    const { y, weights } = batch;
    for (const [key, count] of Object.entries(batch.cases)) cases[key] = (cases[key] ?? 0) + count;
    blank = batch.blank?.filter((name) => !blank || blank.includes(name));
    if (!y.length) return;
    const variables = [y, ...(batch.factors?.() ?? [])];
    const counted = indicesWhere(variables.length, (k) => !!variables[k]);
    obstacle ??= batch.obstacle;
    stored += batch.stored;
    capacity = (obstacle ? MOST_VALUES : SAMPLED_VALUES) / (stored / (rows + y.length) + ROW_VALUES);
    if (obstacle && rows + y.length > capacity) refuseStream(...obstacle);
    for (let i = 0; i < y.length; i++) {
      const weight = weights ? weights[i] : 1;
      // Multiples of the golden ratio spread any share of the rows evenly, so sorted rows are covered.
      let draw = (rows++ * 0.6180339887498949) % 1;
      let stratum: Count | undefined;
      total += weight;
      leastWeight = Math.min(leastWeight, weight);
      if (areWhole && weight % 1) [areWhole, draw] = [false, -1];
      for (const k of counted) {
        tallies[k] ??= new Map();
        const tally = tallies[k];
        if (tally.size > (k ? MOST_LEVELS : MOST_CLASSES)) {
          if (!k) continue;
          refuseStream(`A factor of over ${MOST_LEVELS} levels`);
        }
        const key = keyOf((variables[k] as typeof y)[i]);
        const count = tally.get(key) ?? { rows: 0, weight: 0 };
        if (count.rows++ < 2) {
          draw = -1;
          tally.set(key, count);
        }
        count.weight += weight;
        if (!k) stratum = count;
      }
      if (draw < chanceOf(stratum)) held.push({ values: batch.valuesOf(i), weight, draw, stratum });
      if (held.length > 1.25 * thinned + 1000) thin();
    }
  }));
  if (!cases.used && blank?.length)
    refuseData(
      `No row is usable: all have a missing value in ${quote(blank[0])}. Fill that column in, or leave it out of the formula.`,
    );
  if (!rows) refuseData("The source has no rows, or every row has a missing value or a weight of 0.");
  thin();
  return {
    rows,
    weight: total,
    cases: cases as Census["cases"],
    leastWeight,
    tallies,
    held: held.map(({ values }) => values),
    heldWeights: Float64Array.from(held, ({ weight, draw, stratum }) => weight / (draw < 0 ? 1 : chanceOf(stratum))),
  };
}
