import * as v from "valibot";
import { exp } from "../../core/elementary.js";
import { indicesWhere, sum } from "../../core/vectors.js";
import { leftOut } from "../../core/warning.js";
import { Cholesky } from "../../linalg/cholesky.js";
import { submatrix } from "../../linalg/symmetric.js";
import { count, significant } from "../../present/tables/numbers.js";
import { tableOf } from "../../present/tables/section.js";
import { termsOf } from "../../problem/problem.js";
import { blockFactor } from "../tests.js";
import type { Statistic } from "./statistic.js";

/** A pivot below this share of its variance leaves a factor fewer than four digits. */
const LEAST_PIVOT = 1e-12;

/**
 * Generalised variance inflation factors (Fox and Monette 1992): det(a term's block of V) × det(its block of V⁻¹), where V
 * is the coefficients' covariance under the model.
 */
export const varianceInflation: Statistic = {
  needs: "full",
  appliesTo: ({ fit, problem, precision }) =>
    !!precision.modelCovariance &&
    fit.status === "converged" &&
    problem.objective.family.predictors === 1 &&
    !problem.encoding?.terms.some(({ isText }) => isText),
  async compute({ problem, precision, note }) {
    const covariance = precision.modelCovariance as Float64Array;
    const { columns, size } = problem.objective.layout;
    const kept = indicesWhere(columns, (j) => covariance[j * (size + 1)] > 0);
    const terms = termsOf(problem)
      .map(({ name, start, end }) => ({
        name,
        indices: indicesWhere(kept.length, (k) => kept[k] >= start && kept[k] < end),
      }))
      .filter(({ indices }) => indices.length > 0);
    if (terms.length < 2) return undefined;
    const factor = blockFactor(covariance, kept, LEAST_PIVOT);
    if (!factor) {
      note(leftOut("Variance inflation", "the columns are so collinear that it is above 1e12"));
      return undefined;
    }
    const matrices = [submatrix(covariance, size, kept), factor.inverse()];
    const vif = terms.map(({ name, indices }) => {
      const df = indices.length;
      const logFactor = sum(
        matrices.map((matrix) => Cholesky.of(submatrix(matrix, kept.length, indices), df).logDeterminant()),
      );
      return { term: name, vif: exp(logFactor), df, adjusted: exp(logFactor / (2 * df)) };
    });
    return { vif };
  },
  saved: { vif: v.array(v.object({ term: v.string(), vif: v.number(), df: v.number(), adjusted: v.number() })) },
  placement: "extra",
  tables: ({ vif = [] }) =>
    tableOf(
      "Variance inflation",
      vif.some((row) => row.df > 1) ? ["Term", "GVIF", "df", "GVIF^(1/(2 df))"] : ["Term", "VIF"],
      vif.map((row) => [row.term, significant(row.vif), count(row.df), significant(row.adjusted)]),
    ),
};
