// Logistic recalibration (Cox 1958): the fit of a binary outcome to the logit of its predicted probability.

import { log } from "../core/elementary.js";
import { type Ranking, sliceTies, type Ties } from "../core/ties.js";
import { sum } from "../core/vectors.js";
import type { Link, ProbabilityLink } from "../families/links/link.js";
import { logit } from "../families/links/logit.js";
import { withWorkspace } from "../wasm/workspace-pool.js";

const MOST_PASSES = 200;

/** The runs of equal keys that pass through WebAssembly memory at a time. */
const BLOCK_RUNS = 1024;

/** Newton's method ends with a step that moves no logit this far, which leaves an error of about its square. */
const LAST_STEP = 1e-4;

/** A Newton step that moves no logit this far lowers the loss, since no row's curvature changes by more than e times. */
const SAFE_STEP = 1;

/** Beyond this logit, a row has too little curvature to start from. */
const SATURATED = 30;

/** A ranking by linear predictors as one by the logits of their probabilities. */
export function asLogits(ranking: Ranking, link: Link): Ranking {
  if (link === logit) return ranking;
  const { inverse, complement } = link as ProbabilityLink;
  const converted = (ties: Ties): Ties => ({
    ...ties,
    keys: ties.keys.map((eta) => log(inverse(eta)) - log(complement(eta))),
  });
  if (Array.isArray(ranking)) return ranking.map(converted);
  return {
    *[Symbol.iterator]() {
      for (const ties of ranking) yield converted(ties);
    },
  };
}

/** The weights of the two kinds of row, and the range of each one's logits. */
interface Extent {
  others: { weight: number; least: number; greatest: number };
  events: { weight: number; least: number; greatest: number };
}

function extentOf(logits: Ranking): Extent {
  const [others, events] = [0, 1].map(() => ({ weight: 0, least: Infinity, greatest: -Infinity }));
  for (const ties of logits) {
    for (const [extent, weights] of [
      [others, ties.others],
      [events, ties.events],
    ] as const) {
      const first = weights.findIndex((weight) => weight > 0);
      if (first < 0) continue;
      extent.weight += sum(weights);
      extent.greatest = Math.max(extent.greatest, ties.keys[first]);
      extent.least = ties.keys[weights.findLastIndex((weight) => weight > 0)];
    }
  }
  return { others, events };
}

/** The score and the information of a + b (logit - centre), in the order a, b and aa, ab, bb. */
function derivativesAt(logits: Ranking, a: number, b: number, centre: number): number[] {
  return withWorkspace((workspace) => {
    const line = workspace.copy([a, b, centre]).address;
    const sums = workspace.doubles(5);
    const scratch = workspace.doubles(2 * BLOCK_RUNS).address;
    const [keys, others, events] = [0, 1, 2].map(() => workspace.doubles(BLOCK_RUNS));
    for (const ties of logits) {
      for (let start = 0; start < ties.keys.length; start += BLOCK_RUNS) {
        const block = sliceTies(ties, start, start + BLOCK_RUNS);
        keys.values.set(block.keys);
        others.values.set(block.others);
        events.values.set(block.events);
        workspace.kernels.addRecalibration(
          keys.address,
          others.address,
          events.address,
          block.keys.length,
          line,
          scratch,
          sums.address,
        );
      }
    }
    return [...sums.values];
  });
}

/** The maximum of the likelihood over the intercept, and over the slope too if that is free. Nothing if it is not found. */
function recalibrate(
  logits: Ranking,
  { others, events }: Extent,
  hasSlope: boolean,
): { intercept: number; slope: number } | undefined {
  const [least, greatest] = [Math.min(others.least, events.least), Math.max(others.greatest, events.greatest)];
  if (!Number.isFinite(least + greatest) || !(others.weight > 0 && events.weight > 0)) return undefined;
  const baseline = log(events.weight / others.weight);
  const centre = Math.min(Math.max(baseline, least), greatest);
  const isSaturated = hasSlope && Math.max(-least, greatest) > SATURATED;
  let [a, b] = isSaturated ? [baseline, 0] : [centre, 1];
  let at = derivativesAt(logits, a, b, centre);
  for (let passes = 0; passes < MOST_PASSES; ) {
    const [byA, byB, aa, ab, bb] = at;
    const determinant = aa * bb - ab * ab;
    const farthest = 2 * (SATURATED + Math.max(-least, greatest));
    let stepB = hasSlope ? (aa * byB - ab * byA) / determinant : 0;
    let stepA = hasSlope
      ? (bb * byA - ab * byB) / determinant
      : Math.min(Math.max(byA && byA / aa, -farthest), farthest);
    const reach = (): number =>
      Math.max(Math.abs(stepA + stepB * (least - centre)), Math.abs(stepA + stepB * (greatest - centre)));
    if (!Number.isFinite(reach())) return undefined;
    if (reach() < LAST_STEP) return { intercept: a + stepA - (b + stepB) * centre, slope: b + stepB };
    // The likelihood is concave, so it has risen if it still rises at the step's end.
    for (; passes++ < MOST_PASSES; stepA /= 2, stepB /= 2) {
      at = derivativesAt(logits, a + stepA, b + stepB, centre);
      if (reach() < SAFE_STEP || at[0] * stepA + at[1] * stepB >= 0) break;
    }
    a += stepA;
    b += stepB;
  }
  return undefined;
}

/** The slope of that fit. Nothing where the predictions are all equal, or split the outcomes, or are 0 or 1. */
export function calibrationSlope(logits: Ranking, extent = extentOf(logits)): number | undefined {
  const { others, events } = extent;
  const overlaps = events.least < others.greatest && others.least < events.greatest;
  return overlaps ? recalibrate(logits, extent, true)?.slope : undefined;
}

/** That slope, and the intercept of the fit with the logit as an offset: calibration in the large. */
export function calibrationOf(logits: Ranking): { intercept: number; slope?: number } | undefined {
  const extent = extentOf(logits);
  const intercept = recalibrate(logits, extent, false)?.intercept;
  const slope = calibrationSlope(logits, extent);
  return intercept === undefined ? undefined : { intercept, ...(slope !== undefined && { slope }) };
}
