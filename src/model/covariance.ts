// The covariance that a model keeps of its estimates.

import { refuse, refuseOption } from "../core/error.js";
import { indicesWhere, pick, range } from "../core/vectors.js";
import { useOption } from "../core/wording.js";
import type { Summary } from "../results/summary.js";

/** A saved model has the covariance of at most this many parameters, which takes about 0.7 MB of JSON. */
export const MOST_SAVED_PARAMETERS = 250;

/** The covariance of the parameters that have a standard error, or are part of a contrast that has. */
export interface StoredCovariance<Numbers extends ArrayLike<number> = Float64Array> {
  /** Their rising indices among the coefficients and then the intercepts. */
  indices: number[];
  /** The lower triangle, row by row. */
  lower: Numbers;
  /** Those of the indices that have no standard error of their own. */
  withoutError?: number[] | undefined;
}

/** What `model.covariance()` gives. */
export interface Covariance {
  /** In the order of the summary. A term of one outcome or threshold is named `outcome:term`, and one of the scale `scale(term)`. */
  terms: string[];
  /** A row for each term. */
  matrix: number[][];
}

/** The part of a matrix that a model keeps. `among` has the indices of its parameters, if they are not all. */
export function storedCovariance(
  matrix: Float64Array,
  errors: (number | null)[],
  inContrasts: ReadonlySet<number>,
  among = range(errors.length),
): StoredCovariance {
  const n = among.length;
  const isSound = (k: number): boolean =>
    matrix[k * (n + 1)] > 0 && matrix.subarray(k * n, (k + 1) * n).every(Number.isFinite);
  const kept = indicesWhere(n, (k) => errors[among[k]] !== null || (inContrasts.has(among[k]) && isSound(k)));
  const indices = [...pick(among, kept)];
  const withoutError = indices.filter((k) => errors[k] === null);
  const lower = new Float64Array((kept.length * (kept.length + 1)) / 2);
  let position = 0;
  for (let a = 0; a < kept.length; a++) {
    for (let b = 0; b <= a; b++) lower[position++] = matrix[kept[a] * n + kept[b]] + 0;
  }
  return { indices, lower, ...(withoutError.length > 0 && { withoutError }) };
}

/** Makes a function that gives the covariance of two parameters, if both are kept. */
export function covarianceReader({ indices, lower }: StoredCovariance): (a: number, b: number) => number | undefined {
  const positions = new Int32Array((indices.at(-1) ?? -1) + 1).fill(-1);
  for (const [position, index] of indices.entries()) positions[index] = position;
  return (a, b) => {
    const row = positions[Math.max(a, b)];
    const column = positions[Math.min(a, b)];
    return row >= 0 && column >= 0 ? lower[(row * (row + 1)) / 2 + column] : undefined;
  };
}

/** The matrix of some named parameters, without those that have no standard error. */
export function namedCovariance(stored: StoredCovariance, parameters: { index: number; name: string }[]): Covariance {
  const entry = covarianceReader(stored);
  const withoutError = new Set(stored.withoutError);
  const kept = parameters.filter(({ index }) => entry(index, index) !== undefined && !withoutError.has(index));
  return {
    terms: kept.map(({ name }) => name),
    matrix: kept.map((a) => kept.map((b) => entry(a.index, b.index) as number)),
  };
}

/** Says why a model has no covariance. */
export function refuseWithoutCovariance({
  errors,
  summary,
}: {
  errors?: unknown;
  summary: Pick<Summary, "model" | "penalty" | "inference" | "status">;
}): never {
  if (errors) {
    refuse(
      "invalid-model",
      `The model was saved without its covariance: it has over ${MOST_SAVED_PARAMETERS} parameters, or is from version 0.3.0 or earlier.`,
      "fit it again",
    );
  }
  if (summary.status === "given") refuseOption("A model from given coefficients has no covariance.", "fit it to data");
  if (summary.model === "multilabel")
    refuseOption("A multi-label model has no covariance.", "fit a binary model to the label that you need it for");
  if (summary.penalty)
    refuseOption("A penalised model has no covariance.", {
      advice: ["fit it without a penalty"],
      fix: { omit: ["l1", "l2"] },
    });
  const remedy =
    summary.inference === "none" && summary.status !== "stopped"
      ? useOption("inference", "coefficients", "in its fit")
      : "see its warnings";
  refuseOption("The model has no standard errors, and so no covariance.", remedy);
}
