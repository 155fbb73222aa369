import { refuseData } from "../core/error.js";
import { seededRandom } from "../core/random.js";
import { sum, tabulate } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import { option, phrase, quoteList } from "../core/wording.js";
import { classCount } from "../families/family.js";
import { levelCode } from "../families/levels.js";
import type { Problem } from "../problem/problem.js";
import { refuseUnstatedWeights } from "../problem/weights.js";
import { deal } from "./dealing.js";
import { FOLDS, HOLDOUT, hasRows, holdoutShare, type RowSubset, type Split } from "./splits.js";
import { latestShare, splitsByTime } from "./time-splits.js";
import { type Units, unitsOf } from "./units.js";

/** Which bin has how many of which unit's cases. The bins are the folds, or a holdout's parts and then its training rows. */
interface Portions {
  units: number[];
  bins: number[];
  cases: number[];
}

/** How many of the numbers from `start` up to `end` fall to each bin, if they are handed round in turn. */
function inTurn(start: number, end: number, bins: number): number[] {
  return Array.from({ length: bins }, (_, bin) => Math.ceil((end - bin) / bins) - Math.ceil((start - bin) / bins));
}

/** Each stratum is spread as evenly as it can be. The turns run on from one to the next, so the totals are even too. */
function portionsOf(units: Units, bins: number, holdout: number | undefined, seed: number): Portions {
  const portions: Portions = { units: [], bins: [], cases: [] };
  const random = seededRandom(seed);
  let start = 0;
  for (const stratum of units.strata) {
    const end = stratum.reduce((total, unit) => total + units.cases[unit], start);
    const room = inTurn(Math.round(start * (holdout ?? 1)), Math.round(end * (holdout ?? 1)), bins);
    if (holdout) room.push(end - start - sum(room));
    deal(stratum, units, room, random, (unit, bin, cases) => {
      portions.units.push(unit);
      portions.bins.push(bin);
      portions.cases.push(cases);
    });
    start = end;
  }
  return portions;
}

/** For each level of the outcome, the number of folds that have any of its cases. A holdout has two: test and training. */
function foldsByLevel(problem: Problem, units: Units, portions: Portions, foldOf: (bin: number) => number): number[] {
  const { dataset, family } = problem.objective;
  const folds = Array.from({ length: classCount(family) }, () => new Set<number>());
  if (folds.length === 0) return [];
  if (problem.groups) {
    const foldOfGroup = new Int32Array(units.cases.length);
    for (const [k, group] of portions.units.entries()) foldOfGroup[group] = foldOf(portions.bins[k]);
    for (const [row, group] of units.ofRow.entries()) folds[dataset.outcomes[row]].add(foldOfGroup[group]);
  } else {
    for (let k = 0; k < portions.units.length; k++)
      folds[dataset.outcomes[portions.units[k]]].add(foldOf(portions.bins[k]));
  }
  return folds.map(({ size }) => size);
}

/** The rows with cases in the bins from `start` up to `end`; or with `isOutside`, in the others. */
function subsetOf(
  { ofRow, cases }: Units,
  portions: Portions,
  start: number,
  end: number,
  isOutside = false,
): RowSubset {
  const { units, bins, cases: portionCases } = portions;
  const held = new Float64Array(cases.length);
  for (let k = 0; k < units.length; k++)
    if ((bins[k] >= start && bins[k] < end) !== isOutside) held[units[k]] += portionCases[k];
  const all = new Int32Array(ofRow.length);
  let count = 0;
  let isDivided = false;
  for (let row = 0; row < ofRow.length; row++) {
    const unit = ofRow[row];
    if (held[unit] === 0) continue;
    all[count++] = row;
    isDivided ||= held[unit] < cases[unit];
  }
  const rows = all.slice(0, count);
  const shareAt = (k: number): number => held[ofRow[rows[k]]] / cases[ofRow[rows[k]]];
  return { rows, shares: isDivided ? tabulate(count, shareAt) : undefined };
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
  const testBins = holdout ? HOLDOUT.parts : folds;
  const portions = portionsOf(units, testBins, holdout, options.seed ?? 0);
  const foldOf = (bin: number): number => (holdout ? Number(bin === testBins) : bin);
  const spread = foldsByLevel(problem, units, portions, foldOf);
  if (spread.includes(1)) {
    // A level that lies in one fold is never held out.
    const isKept = new Set(units.ofRow.filter((_, row) => spread[outcomes[row]] === 1));
    for (const [k, unit] of portions.units.entries()) if (isKept.has(unit)) portions.bins[k] = testBins;
  }
  const rare = outcome.levels.filter((_, index) => spread[levelCode(outcome, index)] < folds);
  if (rare.length > 0) {
    const message = `Too few rows have ${quoteList(rare)} to be in every fold. The model keeps every class, but cross-validation says little of these.`;
    warnings.push(warning("rare-class", message));
  }

  const partsOfHoldout = (): RowSubset[] =>
    Array.from({ length: testBins }, (_, part) => subsetOf(units, portions, part, part + 1)).filter(hasRows);
  return Array.from({ length: holdout ? 1 : folds }, (_, fold) => ({
    training: subsetOf(units, portions, fold, holdout ? testBins : fold + 1, true),
    test: subsetOf(units, portions, fold, holdout ? testBins : fold + 1),
    parts: holdout ? partsOfHoldout() : [],
  })).filter(({ training, test }) => hasRows(training) && hasRows(test));
}
