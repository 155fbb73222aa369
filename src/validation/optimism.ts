// The bootstrap's estimate of optimism (Efron 1983; Harrell, Lee and Mark 1996): how much better a model does on the
// resample that it was fitted to than on the original rows.

import { FastlogitError, refuseData } from "../core/error.js";
import {
  brierScore,
  meanOverEvents,
  meanSquaredError,
  type Observed,
  rankedEvents,
  varianceOf,
} from "../core/metrics.js";
import type { Monitor } from "../core/monitor.js";
import { present } from "../core/present.js";
import { sortedOrder } from "../core/sorting.js";
import { areasOf, tiesOf } from "../core/ties.js";
import { range, sum } from "../core/vectors.js";
import { warning } from "../core/warning.js";
import { option, phrase } from "../core/wording.js";
import type { Encoding } from "../design/encoding.js";
import type { Fit } from "../estimators/estimator.js";
import { ADD_RIDGE } from "../estimators/penalty.js";
import { GlmObjective } from "../objectives/glm.js";
import type { FittedValues } from "../objectives/likelihood.js";
import type { Problem } from "../problem/problem.js";
import type { Performance, Validation } from "../results/validation.js";
import { asLogits, calibrationSlope } from "./calibration.js";
import { fittedRankingKeys } from "./ranking.js";
import { resampled, resampler } from "./resamples.js";

/** Every step of a fit. `start` may speed it up. */
export type Procedure = (problem: Problem, start?: Float64Array) => Promise<Fit>;

/** Above this share of resamples that fail or are separated, the user is warned. */
const FEW = 0.05;

/** Drawing, sorting and measuring a row cost about this many of the kernels' multiplications. */
const RESAMPLE_ROW_WORK = 2000;

/** The score equations of a plain logistic fit make its own rows' calibration slope 1, even as its estimates diverge. */
function hasUnitSlope({ problem, likelihood, status }: Fit): boolean {
  const { objective, options, weighting } = problem;
  const isPlain = !!likelihood && status !== "stopped" && !options.firth && !weighting.classWeights;
  return isPlain && objective.family.isCanonical && objective.layout.intercepts > 0 && !objective.dataset.offsets;
}

/** Makes a function that measures a fit's predictions under any weights of the rows. It may be told that the slope is 1. */
function measurer(
  { problem: { outcome, objective }, point }: Fit,
  fitted: FittedValues,
): (rows: Observed, isSlopeOne?: boolean) => Performance {
  const { family, layout } = objective;
  const { levels, link } = family;
  const { means } = fitted;
  if (levels === 0) {
    return (rows) => {
      const error = meanSquaredError(rows, (i) => means[i]);
      return { rmse: Math.sqrt(error), rSquared: 1 - error / varianceOf(rows) };
    };
  }
  const isBinary = outcome.event !== undefined;
  const keysOf = fittedRankingKeys(family, layout.interceptsOf(point), fitted);
  const sorted = rankedEvents(levels).map((level) => {
    const keys = keysOf(level);
    return { level, keys, order: sortedOrder(keys) };
  });
  return (rows, isSlopeOne) => {
    const rankings = sorted.map(({ level, keys, order }) => [tiesOf(rows, level, keys, order)]);
    return {
      auc: meanOverEvents(rankings.map((ranking) => areasOf(ranking).auc)),
      brier: brierScore(rows, means, levels),
      ...(isBinary && { calibrationSlope: isSlopeOne ? 1 : calibrationSlope(asLogits(rankings[0], link)) }),
    };
  };
}

/** What the fit to a resample predicts for the original rows. */
function predictOriginal(
  { objective }: Problem,
  { point, problem }: Fit,
  encoding: Encoding | undefined,
): Promise<FittedValues> {
  const { dataset, family, totals } = objective;
  const heldOut = encoding?.encodeHeldOut(range(objective.shape.rows));
  const original = new GlmObjective(
    { ...dataset, matrix: heldOut?.matrix ?? dataset.matrix },
    problem.objective.settings,
    totals,
  );
  return original.fittedValues(heldOut?.pointFor(point, family.predictors) ?? point);
}

/** The measures that have a finite value, from a function of their keys. */
function performanceOf(like: Performance, measureOf: (key: keyof Performance) => number | undefined): Performance {
  const entries = (Object.keys(like) as (keyof Performance)[]).map((key) => [key, measureOf(key)]);
  return Object.fromEntries(entries.filter(([, value]) => Number.isFinite(value)));
}

/** Validates a procedure on a problem. Its fits report to a `quiet` monitor, and `progress` hears of each resample. */
export async function bootstrapOptimism(
  problem: Problem,
  procedure: Procedure,
  resamples: number,
  { quiet, progress }: { quiet: Monitor; progress: Monitor },
): Promise<Validation> {
  const { objective, weighting, grouping, survey } = problem;
  if (grouping || survey)
    refuseData(
      "The bootstrap is not built for matched sets, a random intercept or survey strata.",
      phrase`use ${option("cluster")} in their place, to draw whole groups`,
    );
  const original = { outcomes: objective.dataset.outcomes, weights: weighting.ofRows };
  const draw = await resampler(problem);
  const whole = await procedure(problem);
  const apparent = measurer(whole, await objective.fittedValues(whole.point))(original, hasUnitSlope(whole));

  const gaps: Performance[] = [];
  let separated = 0;
  let firstRefusal: FastlogitError | undefined;
  for (let done = 0; done < resamples; done++) {
    progress.beginTask("validation", done, resamples);
    progress.report(done, undefined, 0);
    const multiples = draw();
    try {
      const sample = resampled(problem, multiples, quiet);
      if (!sample) continue;
      const isAlike = sample.problem.objective.layout.size === whole.point.length && whole.status === "converged";
      const fit = await procedure(sample.problem, isAlike ? whole.point : undefined);
      const measure = measurer(fit, await predictOriginal(problem, fit, sample.encoding));
      const weights = original.weights
        ? multiples.map((multiple, i) => multiple * (original.weights as Float64Array)[i])
        : multiples;
      const [training, test] = [measure({ ...original, weights }, hasUnitSlope(fit)), measure(original)];
      gaps.push(performanceOf(apparent, (key) => (training[key] ?? NaN) - (test[key] ?? NaN)));
      separated += Number(fit.status === "separated");
    } catch (error) {
      // A resample may lack what the formula needs, such as enough different values for a spline.
      if (!(error instanceof FastlogitError) || error.code === "aborted" || error.code === "worker") throw error;
      firstRefusal ??= error;
    }
    if (quiet.spend(RESAMPLE_ROW_WORK * multiples.length)) await quiet.pause();
  }
  if (gaps.length === 0)
    refuseData(`No resample could be fitted. ${firstRefusal?.message ?? "Each lacks a class of the outcome."}`);

  const optimism = performanceOf(apparent, (key) => {
    const known = gaps.flatMap((gap) => gap[key] ?? []);
    return sum(known) / known.length;
  });
  const failed = resamples - gaps.length;
  const reason = firstRefusal ? `One was refused: ${firstRefusal.message}` : "They lack a class of the outcome.";
  return {
    resamples: gaps.length,
    cases: problem.cases,
    apparent: performanceOf(apparent, (key) => apparent[key]),
    optimism,
    corrected: performanceOf(optimism, (key) => (apparent[key] ?? NaN) - (optimism[key] ?? NaN)),
    warnings: present([
      ...problem.warnings,
      ...whole.warnings,
      failed > FEW * resamples &&
        warning("left-out", `${failed} of ${resamples} resamples could not be fitted, and are left out. ${reason}`),
      separated > FEW * resamples &&
        warning(
          "separation",
          `${separated} of ${resamples} resamples are separated, so the model is too large for these rows.`,
          ADD_RIDGE,
        ),
    ]),
  };
}
