// The first pass over a source: its totals, its levels, and a sample of bounded size.

import type { Label } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { isList } from "../core/rows.js";
import { column, dropColumn, phrase } from "../core/wording.js";
import { keyOf } from "../design/level-index.js";
import { refuseEmptySubset } from "../design/subset.js";
import type { CaseCounts } from "../results/summary.js";
import type { Batch } from "./batches.js";
import type { FitOptions } from "./options.js";
import { MOST_CLASSES } from "./outcome.js";
import type { Passes } from "./source.js";
import { refuseStream, type UnsupportedJob, unsupportedOption } from "./stream-limits.js";

/** The usable rows at one level, or in all. */
interface Count {
  rows: number;
  weight: number;
}

/** The usable rows at one spelling of a level. */
export interface LevelCount extends Count {
  label: Label | null;
}

interface HeldRow {
  values: unknown[];
  weight: number;
  /** The row is held while its chance is above this number from [0, 1), or always if this is `REQUIRED_ROW`. */
  draw: number;
  /** The count of its outcome's level. */
  stratum: Count | undefined;
}

/** The draw of a row that the sample must have, since a fit in memory learns from it what it would from all rows. */
const REQUIRED_ROW = -1;

/** What is known after one pass. */
export interface FirstPassStatistics extends Count {
  cases: CaseCounts;
  leastWeight: number;
  /** As stated, or as the weights of all batches imply. */
  weightKind: Batch["weightKind"];
  /** Each level's count by its key: for the outcome, and then for each variable of the formula. */
  levelCounts: Map<string | null, LevelCount>[];
  /** The held rows in their order, which are all rows of a small source, and the weight that each stands for. */
  held: unknown[][];
  heldWeights: Float64Array;
}

/** A sample holds about this many values. */
const SAMPLED_VALUES = 1e6;
/** The most values that are held for a job that needs all rows at once. */
const MOST_VALUES = 1e7;
/** Holding a row costs as much as this many values more. */
const ROW_VALUES = 20;

/** Each level is held, so an ID must not pass for a factor for ever. */
const MOST_LEVELS = 100_000;

/** Multiples of the golden ratio spread any share of the rows evenly, so sorted rows are covered. */
const GOLDEN_RATIO = 0.6180339887498949;

/**
 * Counts the rows, and keeps a sample that has its share of them and an equal part for each level of the outcome, so rare
 * events are kept. It always has two rows of every level.
 */
class FirstPass {
  private readonly cases: CaseCounts = { used: 0, dropped: 0 };
  private readonly levelCounts: FirstPassStatistics["levelCounts"] = [];
  private held: HeldRow[] = [];
  private heldAfterThinning = 0;
  private rows = 0;
  private weight = 0;
  private leastWeight = Infinity;
  private weightKind: Batch["weightKind"];
  private storedValues = 0;
  /** The rows that the sample has room for. */
  private capacity = 0;
  /** The used columns in which no batch has had a value. */
  private blankColumns: string[] | undefined;

  /** With an `unsupported` job all rows must be held, and a source that has too many is refused. */
  constructor(private unsupported: UnsupportedJob | undefined) {}

  add(batch: Batch): void {
    const { y, weights, cases, blankColumns } = batch;
    this.cases.used += cases.used;
    this.cases.dropped += cases.dropped;
    for (const key of ["outsideSubset", "filled"] as const)
      if (cases[key] !== undefined) this.cases[key] = (this.cases[key] ?? 0) + cases[key];
    this.blankColumns = blankColumns?.filter((name) => this.blankColumns?.includes(name) ?? true);
    // A fraction in any batch decides, and failing that a weight above 1.
    if (this.weightKind !== "sampling" && (!this.weightKind || batch.weightKind !== "frequency"))
      this.weightKind = batch.weightKind;
    if (y.length === 0) return;

    const variables = [y, ...(batch.factorLabels?.() ?? [])];
    const rowsAfter = this.rows + y.length;
    this.unsupported ??= batch.unsupported;
    this.storedValues += batch.stored;
    this.capacity = (this.unsupported ? MOST_VALUES : SAMPLED_VALUES) / (this.storedValues / rowsAfter + ROW_VALUES);
    if (this.unsupported && rowsAfter > this.capacity) refuseStream(this.unsupported);
    for (let i = 0; i < y.length; i++) this.addRow(batch, variables, i, weights ? weights[i] : 1);
  }

  finish(): FirstPassStatistics {
    const { rows, weight, cases, leastWeight, levelCounts, blankColumns: [blank] = [] } = this;
    if (cases.outsideSubset && cases.used + cases.dropped === 0) refuseEmptySubset([]);
    if (cases.used === 0 && blank !== undefined) {
      refuseData(
        phrase`No row is usable: all have a missing value in ${column(blank)}.`,
        "fill that column in",
        dropColumn(blank),
      );
    }
    if (rows === 0) refuseData("The source has no rows, or every row has a missing value or a weight of 0.");
    this.thin();
    const heldWeights = Float64Array.from(
      this.held,
      (row) => row.weight / (row.draw === REQUIRED_ROW ? 1 : this.chanceOf(row.stratum)),
    );
    const held = this.held.map(({ values }) => values);
    return {
      rows,
      weight,
      cases,
      leastWeight,
      weightKind: this.weightKind,
      levelCounts,
      held,
      heldWeights,
    };
  }

  private addRow(batch: Batch, variables: (ArrayLike<Label | null> | undefined)[], i: number, weight: number): void {
    let draw = (this.rows++ * GOLDEN_RATIO) % 1;
    let stratum: Count | undefined;
    this.weight += weight;
    this.leastWeight = Math.min(this.leastWeight, weight);
    for (let k = 0; k < variables.length; k++) {
      const labels = variables[k];
      const count = labels && this.countOf(k, labels[i]);
      if (!count) continue;
      if (count.rows++ < 2) draw = REQUIRED_ROW;
      count.weight += weight;
      if (k === 0) stratum = count;
    }
    if (draw < this.chanceOf(stratum)) this.held.push({ values: batch.valuesOf(i), weight, draw, stratum });
    if (this.held.length > 1.25 * this.heldAfterThinning + 1000) this.thin();
  }

  /** The count of a variable's level. An outcome with too many values to be classes has none. */
  private countOf(variable: number, level: Label | null): Count | undefined {
    this.levelCounts[variable] ??= new Map();
    const counts = this.levelCounts[variable];
    if (variable === 0 && counts.size > MOST_CLASSES) return undefined;
    if (counts.size > MOST_LEVELS)
      refuseStream({ job: [`A factor of over ${MOST_LEVELS} levels`], remedy: "leave it out" });
    const key = keyOf(level);
    let count = counts.get(key);
    if (!count) {
      count = { label: level, rows: 0, weight: 0 };
      counts.set(key, count);
    }
    return count;
  }

  private chanceOf(stratum: Count | undefined): number {
    const { rows } = this;
    return Math.min(1, this.capacity / Math.min(rows, stratum ? stratum.rows * this.levelCounts[0].size : rows));
  }

  private thin(): void {
    this.held = this.held.filter(({ draw, stratum }) => draw < this.chanceOf(stratum));
    this.heldAfterThinning = this.held.length;
  }
}

/** Makes the first pass over a source. */
export async function firstPass(
  passes: Passes,
  options: FitOptions,
  isSingleFit: boolean,
): Promise<FirstPassStatistics> {
  const unsupported = unsupportedOption(options, isSingleFit);
  // An array with a value for each row would not line up with the usable rows.
  if (unsupported && isList(options.cluster ?? options.cv?.group ?? options.cv?.time))
    refuseStream({ ...unsupported, remedy: "use a formula" });
  const pass = new FirstPass(unsupported);
  for await (const _ of passes((batch) => void pass.add(batch)));
  return pass.finish();
}
