import { FastlogitError } from "../core/error.js";
import { seededRandom, shuffle } from "../core/random.js";
import { indicesWhere, range } from "../core/vectors.js";
import { FAMILIES } from "../families/registry.js";
import type { FitOptions } from "../problem/options.js";
import { takeRows } from "./arrays.js";
import type { Data } from "./input.js";

/**
 * Splits the rows at random into those to fit and a share to test. A classifier's `outcome` is shared out level by
 * level, and each level keeps a row to fit.
 */
export function holdOut(
  data: Data,
  outcome: ArrayLike<unknown> | undefined,
  share: number,
  { model, seed = 0 }: FitOptions,
): { training: Data; test: Data } {
  const rows = "x" in data ? data.x.rows : data.rows;
  const isFraction = (value: unknown): boolean => typeof value === "number" && Math.abs(value % 1) > 0;
  const isClassifier = model
    ? FAMILIES[model].outcome.kind === "classes"
    : !Array.prototype.some.call(outcome ?? [], isFraction);
  const strata = new Map<unknown, number[]>();
  for (const row of shuffle(range(rows), seededRandom(seed))) {
    const level = isClassifier ? outcome?.[row] : undefined;
    if (!strata.get(level)?.push(row)) strata.set(level, [row]);
  }
  const isHeld = new Uint8Array(rows);
  let seen = 0;
  let held = 0;
  for (const members of strata.values()) {
    seen += members.length;
    // Rounding the running total keeps many small levels from all rounding the same way.
    const wanted = Math.min(Math.round(share * seen) - held, Math.ceil(share * members.length), members.length - 1);
    for (const row of members.slice(0, wanted)) isHeld[row] = 1;
    held += wanted;
  }
  if (held === 0) {
    throw new FastlogitError(
      "invalid-data",
      `--test ${share} holds out none of the ${rows} rows. Give a larger share.`,
    );
  }
  return { training: keep(data, (row) => !isHeld[row]), test: keep(data, (row) => isHeld[row] === 1) };
}

function keep(data: Data, isKept: (row: number) => boolean): Data {
  if (!("x" in data)) return data.filter((_, row) => isKept(row));
  const rows = indicesWhere(data.x.rows, isKept);
  return { x: takeRows(data.x, rows), y: Float64Array.from(rows, (row) => data.y[row]) };
}
