// Standard errors, and the likelihood that goes with them.

import { log } from "../core/elementary.js";
import { addScaled, copyOf, dot, scale, tabulate } from "../core/vectors.js";
import { leftOut } from "../core/warning.js";
import { quoteList } from "../core/wording.js";
import type { Maximum } from "../estimators/likelihood/maximize.js";
import { FlexibleObjective } from "../estimators/location-scale.js";
import { Cholesky } from "../linalg/cholesky.js";
import { congruent, times } from "../linalg/symmetric.js";
import { Objective } from "../objectives/glm.js";
import type { Problem } from "../problem/problem.js";
import type { Summary } from "../results/summary.js";
import { addSquare, expectedInformation, hessianAt, isCanonical } from "./covariance.js";
import { estimatedParameters } from "./refits.js";
import { clusterProducts, leverages } from "./robust.js";

/** The number of cases that the rows stand for. */
export function caseCount({ objective, weightScale, hasLikelihood }: Problem): number {
  return hasLikelihood ? objective.totals.weight * weightScale : objective.dataset.matrix.rows;
}

/** A mean loss as a log-likelihood: Gaussian, with its variance at the maximum, for a linear model. */
export function logLikOf(problem: Problem, value: number): number {
  const cases = caseCount(problem);
  return problem.kind === "linear" ? (-cases / 2) * (log(4 * Math.PI * value) + 1) : -cases * value;
}

/** Residuals below this share of the outcome's size are rounding error. */
const PERFECT_FIT = 1e-28;

/** With fewer clusters, clustered errors are known to run too small. */
const FEWEST_CLUSTERS = 30;

/**
 * Under separation the information is singular, and rounding would leak from its inverse into the finite terms. They
 * have the same covariance however the diverging directions are pinned, so each gets about the null model's curvature.
 * The solver's own inverse is of the point before its last step. That will not do for a sandwich, whose scores are of the
 * point after it.
 */
async function inverseInformation(
  { basis: { objective }, solution: { point }, inverse, divergence }: Maximum,
  isExpected: boolean,
  isRobust = false,
): Promise<Float64Array> {
  const directions = typeof divergence === "string" ? [] : divergence;
  const isKnown = objective.isQuadratic || (!isRobust && (!isExpected || isCanonical(objective.family)));
  if (!directions.length && isKnown) return inverse as Float64Array;
  const n = point.length;
  const information = await (isExpected ? expectedInformation : hessianAt)(objective, point);
  let atNull: Float64Array;
  for (const direction of directions) {
    atNull ??= await hessianAt(objective);
    const pull = direction.map((value, k) => value * Math.abs(atNull[k * (n + 1)]));
    addSquare(information, 1 / dot(pull, direction), pull);
  }
  return Cholesky.damped(information, n).inverse();
}

/** A sum that is this share of its largest term has about five digits left. */
const CANCELLED = 1e-11;

/** A robust variance below this share of the model's own comes from rows that are fitted all but perfectly. */
const LEAST_ROBUST = 1e-6;

/** Least squares has no such rows, so there only residuals that are rounding error give a false variance. */
const LEAST_ROBUST_LINEAR = 1e-20;

/** The sandwich covariance, bread × Σ score scoreᵀ × bread (White 1980), in the maximum's basis; or nothing, with a warning. */
async function robustCovariance(
  problem: Problem,
  maximum: Maximum,
  bread: Float64Array,
): Promise<Float64Array | undefined> {
  const { options, clusters, hasLikelihood, weightScale, warnings } = problem;
  const { objective } = maximum.basis;
  const { point } = maximum.solution;
  const { settings, totals } = objective;
  const cases = caseCount(problem);
  const count = clusters?.levels.length;
  let factor = (count ? count / (count - 1) : 1) / totals.weight;
  if (options.covariance === "hc1") factor *= (count ? cases - 1 : cases) / (cases - estimatedParameters(objective));
  if (count && count < FEWEST_CLUSTERS) {
    const message = `With only ${count} clusters, the standard errors and p-values tend to be too small.`;
    warnings.push({ code: "few-clusters", message });
  }

  const inverse = options.covariance === "hc3" && (await inverseInformation(maximum, true));
  const meat = new Float64Array(bread.length);
  let isDefined = factor > 0 && factor < Infinity;
  for await (const part of objective.parts()) {
    const { dataset } = part;
    const hats = inverse && (await leverages(part, point, inverse));
    // A row that stands for m cases adds m squares of one case's score, so it is weighted as √m cases.
    const weights = tabulate(dataset.matrix.rows, (i) => {
      const weight = dataset.weights?.[i] ?? 1;
      const repeats = hasLikelihood && !clusters ? weight * weightScale : 1;
      const rest = hats ? 1 - (hats[i] * weight) / repeats : 1;
      isDefined &&= rest > 1e-8;
      return weight / Math.sqrt(repeats) / rest;
    });
    if (!isDefined) {
      warnings.push(
        leftOut(
          "Every standard error",
          `${hats ? "a row has leverage 1" : "the cases are too few"}, where ${options.covariance} is not defined`,
        ),
      );
      return undefined;
    }
    const plain = new Objective({ ...dataset, weights }, settings, totals);
    const reweighted = objective instanceof FlexibleObjective ? new FlexibleObjective(plain, objective.ties) : plain;
    addScaled(
      meat,
      1,
      await (clusters || problem.roles
        ? clusterProducts(reweighted, point, clusters?.codes)
        : plain.scoreProducts(point)),
    );
  }
  const sandwich = congruent(meat, point.length, (vector) => times(bread, vector));
  // A variance that is mostly rounding is marked as negative, which carries over to the user's terms that rest on it.
  for (let k = 0; k < meat.length; k += point.length + 1)
    if (sandwich[k] < CANCELLED * bread[k] * meat[k] * bread[k]) sandwich[k] = -bread[k];
  return scale(sandwich, factor);
}

/** What is known of the estimates' precision. All but `facts` is left out, with a warning, where there is none. */
interface Precision {
  facts: Partial<Summary>;
  /** Of a point on the user's columns. */
  covariance?: Float64Array;
  /** NaN where a parameter has none, and 0 where it is not estimated. */
  errors?: Float64Array;
  /** The covariance that the model itself gives. */
  usual?: Float64Array;
}

/** The standard errors that the options ask for. The `diverging` parameters get none. */
export async function errorsOf(
  problem: Problem,
  maximum: Maximum,
  diverging: number[],
  nameAt: (place: number) => string,
): Promise<Precision> {
  const { options, hasLikelihood, clusters, warnings } = problem;
  const { basis, solution } = maximum;
  const { objective } = basis;
  const information = options.information ?? (options.style === "spss" || options.firth ? "expected" : "observed");
  const cases = caseCount(problem);
  const facts: Partial<Summary> = {
    confidence: options.confidence ?? 0.95,
    information,
    covariance: options.covariance ?? (clusters ? "hc0" : hasLikelihood ? "model" : "sandwich"),
    cluster: clusters && {
      name: problem.table && (options.cluster as string),
      count: clusters.levels.length,
    },
    interval: options.interval === "profile" ? "profile" : undefined,
  };
  if (!hasLikelihood) {
    const message =
      "The weights are not frequencies, so they are sampling weights: errors are sandwich errors, and likelihood tests are left out.";
    warnings.push({ code: "sampling-weights", message });
  }

  let dispersion = 1;
  if (objective.isQuadratic) {
    const dfResidual = cases - estimatedParameters(objective);
    const { nullValue, shares } = objective.totals;
    if (dfResidual <= 0 || solution.value <= PERFECT_FIT * (nullValue + shares[0] * shares[0])) {
      warnings.push(leftOut("Every standard error and test", "the model fits the outcome perfectly"));
      return { facts };
    }
    dispersion = (2 * solution.value * cases) / dfResidual;
    Object.assign(facts, { dfResidual, sigma: Math.sqrt(dispersion) });
  }
  if (hasLikelihood) facts.logLik = logLikOf(problem, solution.value);

  const bread = await inverseInformation(maximum, information === "expected", facts.covariance !== "model");
  const toUser = (own: Float64Array): Float64Array =>
    objective === problem.objective ? own : congruent(own, objective.parameterCount, basis.toUser);
  const usual = toUser(scale(copyOf(bread), dispersion / cases));
  let covariance = usual;
  if (facts.covariance !== "model") {
    const robust = await robustCovariance(problem, maximum, bread);
    if (!robust) return { facts, usual };
    covariance = toUser(robust);
  }
  // Along a nearly flat direction, the sandwich is a ratio of two vanishing numbers. It looks precise, but depends on
  // rounding and on where the solver ended. Light rows raise the model's variance alone, which is allowed for.
  const { weight, leastWeight } = objective.totals;
  const least =
    (objective.isQuadratic ? LEAST_ROBUST_LINEAR : LEAST_ROBUST) * Math.min(1, (cases * leastWeight) / weight);
  const n = problem.objective.parameterCount;
  const vanishing = new Set<string>();
  const errors = tabulate(n, (k) => {
    const place = k * (n + 1);
    if (diverging.includes(k)) return NaN;
    if (covariance !== usual && covariance[place] < least * usual[place]) {
      covariance[place] = NaN;
      vanishing.add(nameAt(k));
    }
    return Math.sqrt(covariance[place]);
  });
  if (vanishing.size) {
    const reason = "it is next to 0, since the likelihood is nearly flat there or the rows' scores cancel";
    warnings.push(leftOut(`The robust error of ${quoteList([...vanishing])}`, reason));
  }
  return { facts, covariance, errors, usual };
}
