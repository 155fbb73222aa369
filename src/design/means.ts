// `missing: "mean"`: a gap in a number is filled with the training mean, and an indicator marks the rows that had one.

import { memoized } from "../core/once.js";
import { type Cases, computedColumns, isComputed } from "./cases.js";
import type { ColumnRecord } from "./column-types.js";
import { columnsOf, isGapTest, valueColumnsIn } from "./expression.js";
import { nameNode } from "./formula/parser.js";
import type { TermTrainer, TrainingRows, VariableSpec } from "./trainers/trainer.js";

/** The mean of each column, by its name. */
export type Means = Map<string, number>;

const gapsOf = (name: string, cases: Cases): ArrayLike<number> => cases.scanOf(name)?.gaps ?? [];

/** The columns whose gaps are filled with a mean, for each variable. */
export function filledColumns(specs: VariableSpec[], trainers: TermTrainer[]): string[][] {
  return specs.map((spec, k) => computedColumns({ ...spec, term: trainers[k].term }));
}

/** An indicator for each column that has a gap to fill, unless the formula has it already. */
export function gapIndicators(specs: VariableSpec[], trainers: TermTrainer[], cases: Cases): VariableSpec[] {
  const filled = specs.flatMap((spec, k) =>
    isComputed({ ...spec, term: trainers[k].term }) || trainers[k].term.variation === "vector"
      ? valueColumnsIn(spec.value)
      : [],
  );
  const marked = new Set(columnsOf(specs.filter(({ value }) => isGapTest(value))));
  return [...new Set(filled)]
    .filter((name) => gapsOf(name, cases).length > 0 && !marked.has(name))
    .map((name) => ({ name: `is.na(${nameNode(name).printed})`, value: { column: name, isMissing: true } }));
}

/** The weighted means of some columns in the training rows that have a value; 0 where none has. */
export function meansOf(names: string[], cases: Cases, { rows, weights }: TrainingRows): Means {
  const { table } = cases;
  const meanOf = (name: string): number => {
    const values = table.numbers(name);
    const gaps = gapsOf(name, cases);
    const isGap = new Uint8Array(table.rows);
    for (let k = 0; k < gaps.length; k++) isGap[gaps[k]] = 1;
    // Measured from one of the values, so that a timestamp keeps its digits and a constant stays one.
    let origin = NaN;
    let total = 0;
    let mass = 0;
    for (let k = 0, count = rows?.length ?? table.rows; k < count; k++) {
      const row = rows ? rows[k] : k;
      if (isGap[row]) continue;
      if (Number.isNaN(origin)) origin = values[row];
      const weight = weights ? weights[k] : 1;
      total += weight * (values[row] - origin);
      mass += weight;
    }
    return mass > 0 ? origin + total / mass : 0;
  };
  return new Map([...new Set(names)].map((name) => [name, meanOf(name)]));
}

/** The same rows, with the means in their gaps. */
export function withMeans(cases: Cases, means: Means): Cases {
  const numbers = memoized((name: string) => {
    const values = cases.table.numbers(name);
    const [gaps, mean] = [gapsOf(name, cases), means.get(name)];
    if (gaps.length === 0 || mean === undefined) return values;
    const filled = values.slice();
    for (let k = 0; k < gaps.length; k++) filled[gaps[k]] = mean;
    return filled;
  });
  return { ...cases, table: { ...cases.table, numbers } };
}

/** Some records, with what fills each column's gaps. */
export function withFills(records: ColumnRecord[], fills: Iterable<[string, number | null]>): ColumnRecord[] {
  const byName = new Map(records.map((record) => [record.name, record]));
  for (const [name, fill] of fills) byName.set(name, { ...byName.get(name), name, fill });
  return [...byName.values()];
}
