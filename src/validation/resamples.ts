// Bootstrap samples of a problem's rows, each as a problem of its own.

import { bisectRight } from "d3-array";
import type { Label } from "../core/data.js";
import { refuse } from "../core/error.js";
import type { Monitor } from "../core/monitor.js";
import { seededRandom } from "../core/random.js";
import { indicesWhere, pick, sum, tabulate } from "../core/vectors.js";
import type { Encoding } from "../design/encoding.js";
import type { ModelFrame } from "../design/model-frame.js";
import { levelCode } from "../families/levels.js";
import { inMemory } from "../matrix/streamed.js";
import { asksForGradientDescent } from "../problem/option-rules.js";
import { type Problem, problemOf } from "../problem/problem.js";
import { unitsOf } from "./units.js";

/** Each case of each resample is drawn alone, so more would take minutes. */
const MOST_CASES = 1e7;

/** A resample's fit need be no closer to its optimum than this, since the draws vary far more. */
const TOLERANCE = 1e-7;

/**
 * Makes a function that draws as many units as there are, with replacement, and gives what that multiplies each row's
 * weight by. A unit is a cluster, a group of `cv.group`, or a case. The draws do not depend on the order of the rows.
 */
export async function resampler(problem: Problem): Promise<() => Float64Array> {
  const { ofRow, cases, strata } = await unitsOf({ ...problem, groups: problem.clusters?.codes ?? problem.groups });
  const order = strata.flatMap((units) => [...units]);
  const total = sum(cases);
  if (total > MOST_CASES)
    refuse(
      "limit",
      `The bootstrap is limited to ${MOST_CASES} cases, and these rows stand for ${total}.`,
      "hold out rows to test on",
    );
  let end = 0;
  const ends = order.map((unit) => {
    end += cases[unit];
    return end;
  });
  const random = seededRandom(problem.options.seed ?? 0);
  return () => {
    const draws = new Float64Array(cases.length);
    for (let k = 0; k < total; k++) {
      const drawn = Math.floor(random() * total);
      draws[order[total === order.length ? drawn : bisectRight(ends, drawn)]]++;
    }
    return tabulate(ofRow.length, (row) => draws[ofRow[row]] / cases[ofRow[row]]);
  };
}

/** Each row as often as it was drawn. */
function repeatedRows(multiples: Float64Array): Int32Array {
  const rows = new Int32Array(sum(multiples));
  let end = 0;
  for (let row = 0; row < multiples.length; row++) for (let copy = 0; copy < multiples[row]; copy++) rows[end++] = row;
  return rows;
}

/** A frame of some rows, for the folds of a search for a penalty. */
function frameOf(frame: ModelFrame, rows: Int32Array, weights: Float64Array | undefined): ModelFrame {
  const learn = (part?: Int32Array, partWeights = part && weights ? pick(weights, part) : weights): Encoding => {
    const encoding = frame.learn(part ? pick(rows, part) : rows, partWeights);
    return { ...encoding, encodeHeldOut: (held) => encoding.encodeHeldOut(pick(rows, held)) };
  };
  return { ...frame, learn };
}

/** The keys of a variable that learns nothing from its rows but, for a factor, which levels they have. */
const PLAIN_KEYS = new Set(["name", "value", "levels", "counts", "isDate", "unseenLevels", "similarLevels"]);

/**
 * Whether the fit to a resample is that to the original matrix under new weights, which is much quicker: nothing is
 * learnt again that could come out otherwise, and there are no folds to deal its copies to.
 */
function isReweighting({ options, table }: Problem, rows: Int32Array): boolean {
  if (options.l1 === "auto" || options.l2 === "auto" || options.rareLevels || options.missing === "mean") return false;
  if (asksForGradientDescent(options)) return false;
  const { design, inputs = [] } = table?.encoding ?? {};
  return (design?.variables ?? []).every((variable, k) => {
    if (Object.keys(variable).some((key) => !PLAIN_KEYS.has(key))) return false;
    const { levels } = variable;
    const isSeen = new Uint8Array(levels?.length ?? 0);
    if (levels) for (const row of rows) isSeen[(inputs[k] as ArrayLike<number>)[row]] = 1;
    return !isSeen.includes(0);
  });
}

/** The rows of a resample as a problem, and the encoding that was learnt from them alone. Nothing if they lack a class. */
export function resampled(
  problem: Problem,
  multiples: Float64Array,
  monitor: Monitor,
): { problem: Problem; encoding: Encoding | undefined } | undefined {
  const { outcome, objective, weighting, table, groups, times } = problem;
  const { dataset, settings } = objective;
  const drawn = indicesWhere(multiples.length, (row) => multiples[row] > 0);
  const keepsMatrix = isReweighting(problem, drawn);
  const isCounted = keepsMatrix || (weighting.kind === "frequency" && !!weighting.ofRows);
  const rows = isCounted ? drawn : repeatedRows(multiples);
  const weights = isCounted ? pick(multiples, rows) : weighting.ofRows && new Float64Array(rows.length).fill(1);
  if (weights && weighting.ofRows) for (let k = 0; k < rows.length; k++) weights[k] *= weighting.ofRows[rows[k]];
  const codes = pick(dataset.outcomes, rows);
  if (outcome.levels.some((_, code) => !codes.includes(code))) return undefined;
  const encoding = keepsMatrix ? undefined : table?.frame.learn(rows, weights);
  const labels = outcome.levels.map((_, code) => outcome.levels[levelCode(outcome, code)]);
  const y = new Array<Label>(codes.length);
  for (let k = 0; k < y.length; k++) y[k] = labels.length > 0 ? labels[codes[k]] : codes[k];
  const checked = {
    y,
    outcomeName: outcome.name,
    isFactorOutcome: false,
    intercept: settings.intercept,
    weights,
    weightKind: weights && weighting.kind,
    offsets: dataset.offsets && pick(dataset.offsets, rows),
    groups: groups && pick(groups, rows),
    times: times && pick(times, rows),
    cases: { used: rows.length, dropped: 0 },
    matrix: encoding?.matrix ?? inMemory(dataset.matrix).selectRows(rows),
    encoding: encoding ?? problem.encoding,
    table: table && encoding && { frame: frameOf(table.frame, rows, weights), encoding },
  };
  const options = {
    ...problem.options,
    model: outcome.model,
    tolerance: problem.options.tolerance ?? TOLERANCE,
    ...(labels.length > 0 && { order: outcome.levels }),
    ...(outcome.event !== undefined && { positive: labels[1] }),
  };
  return { problem: problemOf(checked, options, monitor), encoding };
}
