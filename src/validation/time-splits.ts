// Splits by time, with an expanding window: each fold is judged on one period, and trained on all before it.

import { refuseData } from "../core/error.js";
import { indicesWhere, range } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import { option, phrase, quoteList } from "../core/wording.js";
import { classCount } from "../families/family.js";
import { levelCode } from "../families/levels.js";
import type { Problem } from "../problem/problem.js";
import { FOLDS, HOLDOUT, hasRows, type RowSubset, type Split } from "./splits.js";

/** The distinct times in order. A cut at k parts the first k of them from the others, so equal times stay together. */
class Timeline {
  /** The index of each row's time. */
  private readonly ranks: Int32Array;
  /** The number of cases before each cut, the one after the last time included. */
  private readonly casesBefore = [0];

  constructor({ weighting }: Problem, times: Float64Array) {
    const counts = weighting.kind === "frequency" ? weighting.ofRows : undefined;
    const order = range(times.length).sort((a, b) => times[a] - times[b]);
    this.ranks = new Int32Array(times.length);
    let cases = 0;
    for (const [k, row] of order.entries()) {
      this.ranks[row] = this.length;
      cases += counts ? counts[row] : 1;
      if (times[order[k + 1]] !== times[row]) this.casesBefore.push(cases);
    }
  }

  get length(): number {
    return this.casesBefore.length - 1;
  }

  /** The cut from `first` to `last` that has nearest to a share of all cases before it. */
  cutNear(share: number, first: number, last: number): number {
    const distance = (cut: number): number => Math.abs(this.casesBefore[cut] - share * this.casesBefore[this.length]);
    let cut = first;
    while (cut < last && distance(cut + 1) <= distance(cut)) cut++;
    return cut;
  }

  /** The cuts that bound `count` periods from a cut to the end. Each has a time, and about as many cases as the later ones. */
  periodsFrom(start: number, count: number): number[] {
    const cuts = [start];
    for (let left = count, cut = start; left > 0; left--) {
      const before = this.casesBefore[cut] / this.casesBefore[this.length];
      cut = this.cutNear(before + (1 - before) / left, cut + 1, this.length - left + 1);
      cuts.push(cut);
    }
    return cuts;
  }

  /** The rows between two cuts that pass a test. */
  between(start: number, end: number, test: (row: number) => boolean = () => true): RowSubset {
    const { ranks } = this;
    return { rows: indicesWhere(ranks.length, (row) => ranks[row] >= start && ranks[row] < end && test(row)) };
  }
}

/** The latest rows, with about a share of the cases. Nothing if all rows have one time. */
export function latestShare(problem: Problem, times: Float64Array, share: number): RowSubset | undefined {
  const timeline = new Timeline(problem, times);
  const { length } = timeline;
  return length > 1 ? timeline.between(timeline.cutNear(1 - share, 1, length - 1), length) : undefined;
}

/** The splits of a cross-validation. A class is held out only once the training rows have met it. */
export function splitsByTime(
  problem: Problem,
  times: Float64Array,
  holdout: number | undefined,
  warnings: Warning[],
): Split[] {
  const { options, objective, outcome } = problem;
  const { family, dataset } = objective;
  const timeline = new Timeline(problem, times);
  const { length } = timeline;
  const folds = holdout ? 1 : (options.cv?.folds ?? Math.max(1, Math.min(FOLDS, length - 1)));
  if (length <= folds) {
    refuseData(
      phrase`Option ${option("cv.time")} has ${length === 1 ? "one time for all rows" : `only ${length} different times`}, and needs ${folds + 1}.`,
      length > 2 ? phrase`lower ${option("cv.folds")}` : "use a finer time",
    );
  }
  const cuts = holdout
    ? [timeline.cutNear(1 - holdout, 1, length - 1), length]
    : timeline.periodsFrom(0, folds + 1).slice(1);
  const classes = classCount(family);
  const late = new Set<number>();
  const splits = cuts.slice(0, -1).flatMap((start, fold): Split[] => {
    const training = timeline.between(0, start);
    const met = new Set<number>();
    if (classes) for (const row of training.rows) met.add(dataset.outcomes[row]);
    for (let code = 0; code < classes; code++) if (!met.has(code)) late.add(code);
    // A softmax can do without a class. A binary model and a threshold cannot.
    if (met.size < (family.isShiftInvariant ? 2 : classes)) return [];
    const heldOut = (from: number, to: number): RowSubset =>
      timeline.between(from, to, (row) => !classes || met.has(dataset.outcomes[row]));
    const bounds = holdout ? timeline.periodsFrom(start, Math.min(HOLDOUT.parts, length - start)) : [];
    const parts = bounds
      .slice(1)
      .map((end, k) => heldOut(bounds[k], end))
      .filter(hasRows);
    const test = heldOut(start, cuts[fold + 1]);
    return hasRows(test) ? [{ training, test, parts }] : [];
  });
  const names = quoteList(outcome.levels.filter((_, index) => late.has(levelCode(outcome, index))));
  if (splits.length === 0)
    refuseData(
      `Only the latest rows have ${names}, so no fold by time can be trained.`,
      phrase`leave out ${option("cv.time")}`,
    );
  if (late.size > 0) {
    const message = `The earliest rows lack ${names}. The model keeps every class, but a fold judges only what its training rows have.`;
    warnings.push(warning("rare-class", message));
  }
  return splits;
}
