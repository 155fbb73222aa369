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
import { type Problem, problemOf } from "../problem/problem.js";
import { unitsOf } from "./units.js";

/** Each case of each resample is drawn alone, so more would take minutes. */
const MOST_CASES = 1e7;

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

/** The rows of a resample as a problem, and the encoding that was learnt from them alone. Nothing if they lack a class. */
export function resampled(
  problem: Problem,
  multiples: Float64Array,
  monitor: Monitor,
): { problem: Problem; encoding: Encoding | undefined } | undefined {
  const { outcome, objective, weighting, table, groups, times } = problem;
  const { dataset, settings } = objective;
  const counts = weighting.kind === "frequency" ? weighting.ofRows : undefined;
  const rows = counts ? indicesWhere(multiples.length, (row) => multiples[row] > 0) : repeatedRows(multiples);
  const weights = counts
    ? tabulate(rows.length, (k) => counts[rows[k]] * multiples[rows[k]])
    : weighting.ofRows && pick(weighting.ofRows, rows);
  const codes = pick(dataset.outcomes, rows);
  if (outcome.levels.some((_, code) => !codes.includes(code))) return undefined;
  const encoding = table?.frame.learn(rows, weights);
  const labels = outcome.levels.map((_, code) => outcome.levels[levelCode(outcome, code)]);
  const y: Label[] = [];
  for (const code of codes) y.push(labels.length > 0 ? labels[code] : code);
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
    encoding,
    table: table && encoding && { frame: frameOf(table.frame, rows, weights), encoding },
  };
  const options = {
    ...problem.options,
    model: outcome.model,
    ...(labels.length > 0 && { order: outcome.levels }),
    ...(outcome.event !== undefined && { positive: labels[1] }),
  };
  return { problem: problemOf(checked, options, monitor), encoding };
}
