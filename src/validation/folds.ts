import { refuseData } from "../core/error.js";
import { seededRandom } from "../core/random.js";
import { sum } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import { option, phrase, quoteList } from "../core/wording.js";
import { classCount } from "../families/family.js";
import { levelCode } from "../families/levels.js";
import type { Problem } from "../problem/problem.js";
import { refuseUnstatedWeights } from "../problem/weights.js";
import { deal } from "./dealing.js";
import { Portions } from "./portions.js";
import { FOLDS, HOLDOUT, hasRows, holdoutShare, type RowSubset, type Split } from "./splits.js";
import { latestShare, splitsByTime } from "./time-splits.js";
import { type Units, unitsOf } from "./units.js";

/** How many of the numbers from `start` up to `end` fall to each bin, if they are handed round in turn. */
function inTurn(start: number, end: number, bins: number): number[] {
  return Array.from({ length: bins }, (_, bin) => Math.ceil((end - bin) / bins) - Math.ceil((start - bin) / bins));
}

/** Each stratum is spread as evenly as it can be. The turns run on from one to the next, so the totals are even too. */
function portionsOf(units: Units, bins: number, holdout: number | undefined, seed: number): Portions {
  const portions = new Portions(units);
  const random = seededRandom(seed);
  let start = 0;
  for (const stratum of units.strata) {
    const end = stratum.reduce((total, unit) => total + units.cases[unit], start);
    const room = inTurn(Math.round(start * (holdout ?? 1)), Math.round(end * (holdout ?? 1)), bins);
    if (holdout) room.push(end - start - sum(room));
    deal(stratum, units, room, random, (unit, bin, cases) => portions.add(unit, bin, cases));
    start = end;
  }
  return portions;
}

function checkWeightKind({ table, weighting }: Problem): void {
  if (table && weighting.kind === "unstated") refuseUnstatedWeights();
}

/** The splits of a cross-validation. */
export async function splitsOf(problem: Problem, warnings: Warning[]): Promise<Split[]> {
  const { options, groups, times } = problem;
  checkWeightKind(problem);
  const holdout = holdoutShare(problem);
  if (times) return splitsByTime(problem, times, holdout, warnings);
  const units = await unitsOf(problem);
  const count = sum(units.cases);
  const folds = holdout ? 2 : (options.cv?.folds ?? Math.max(2, Math.min(FOLDS, count)));
  if (count < folds) {
    refuseData(
      `Cross-validation has only ${count} ${groups ? "groups" : "rows"} for ${folds} parts.`,
      phrase`lower ${option("cv.folds")}`,
      "give the penalty as a number",
    );
  }
  const splits = split(problem, units, { folds, holdout }, warnings);
  if (splits.length === 0) refuseData("No row can be held out without losing a class.", "give the penalty as a number");
  return splits;
}

/** A share of the cases to test a fit on, unless none can be spared. It is the latest, or has whole groups or clusters. */
export async function holdoutOf(given: Problem, share: number): Promise<RowSubset | undefined> {
  checkWeightKind(given);
  if (given.times) return latestShare(given, given.times, share);
  const problem = { ...given, groups: given.groups ?? given.clusters?.codes };
  return split(problem, await unitsOf(problem), { folds: 2, holdout: share }, [])[0]?.test;
}

/** Seeded splits in which each level is spread evenly, a group stays together, and every fit meets every level. */
function split(
  problem: Problem,
  units: Units,
  { folds, holdout }: { folds: number; holdout: number | undefined },
  warnings: Warning[],
): Split[] {
  const { options, objective, outcome } = problem;
  const { outcomes } = objective.dataset;
  const levels = classCount(objective.family);
  const testBins = holdout ? HOLDOUT.parts : folds;
  const portions = portionsOf(units, testBins, holdout, options.seed ?? 0);
  // The last bin has the rows that are never held out. For a holdout that is its second fold.
  const spread = (levels ? portions.occurrences(outcomes, levels, testBins + 1) : []).map((inBins) =>
    holdout ? Number(inBins.subarray(0, testBins).includes(1)) + inBins[testBins] : sum(inBins),
  );
  if (spread.includes(1)) {
    // A level that lies in one fold is never held out.
    portions.move(new Set(units.ofRow.filter((_, row) => spread[outcomes[row]] === 1)), testBins);
  }
  const rare = outcome.levels.filter((_, index) => spread[levelCode(outcome, index)] < folds);
  if (rare.length > 0) {
    const message = `Too few rows have ${quoteList(rare)} to be in every fold. The model keeps every class, but cross-validation says little of these.`;
    warnings.push(warning("rare-class", message));
  }

  const inside = (start: number, end: number): RowSubset =>
    portions.subset(new Uint8Array(testBins + 1).fill(1, start, end));
  const outside = (start: number, end: number): RowSubset =>
    portions.subset(new Uint8Array(testBins + 1).fill(1).fill(0, start, end));
  const partsOfHoldout = (): RowSubset[] =>
    Array.from({ length: testBins }, (_, part) => inside(part, part + 1)).filter(hasRows);
  return Array.from({ length: holdout ? 1 : folds }, (_, fold) => ({
    training: outside(fold, holdout ? testBins : fold + 1),
    test: inside(fold, holdout ? testBins : fold + 1),
    parts: holdout ? partsOfHoldout() : [],
  })).filter(({ training, test }) => hasRows(training) && hasRows(test));
}
