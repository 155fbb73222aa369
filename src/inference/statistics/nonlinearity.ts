import { range } from "../../core/vectors.js";
import { leftOut } from "../../core/warning.js";
import { quote } from "../../core/wording.js";
import { type Predictors, termStarts, widthOf } from "../../design/design.js";
import { sizeOf, termOf } from "../../design/terms/registry.js";
import { isUntied } from "../../objectives/likelihood.js";
import { testTable } from "../../present/tables/common.js";
import type { TermTest, Test } from "../../results/summary.js";
import type { SparseVector } from "../contrasts/directions.js";
import { asReported, waldTest } from "../tests.js";
import { termTestsSchema } from "./saved-forms.js";
import type { LikelihoodContext, Statistic } from "./statistic.js";

/** The Wald test that a spline is a straight line, in every term that holds it (Harrell 2015, section 2.4.5). */
export const nonlinearity: Statistic = {
  needs: "full",
  appliesTo: ({ covariance, problem }) =>
    !!covariance && !problem.roles && !!problem.encoding?.design.variables.some((one) => termOf(one).curvatures),
  async compute(context) {
    const design = context.problem.encoding?.design as Predictors;
    const tests = design.variables.flatMap(({ name }, index): TermTest[] => {
      const contrasts = curvatureContrasts(design, index);
      if (contrasts.length === 0) return [];
      const test = testOf(context, contrasts);
      if (!test) context.note(leftOut(`The test that ${quote(name)} is a line`, "a coefficient has no standard error"));
      return test ? [{ term: name, ...test }] : [];
    });
    return tests.length > 0 ? { nonlinearity: tests } : undefined;
  },
  saved: { nonlinearity: termTestsSchema },
  placement: "tests",
  tables: (summary) => testTable("Wald tests that a spline is a straight line", summary.nonlinearity),
};

/** The combinations of columns whose coefficients sum to 0 if a variable enters linearly. */
function curvatureContrasts({ variables, terms }: Predictors, index: number): SparseVector[] {
  const curvatures = termOf(variables[index]).curvatures?.(variables[index]) ?? [];
  if (curvatures.length === 0) return [];
  const sizes = variables.map(sizeOf);
  const contrasts: SparseVector[] = [];
  const starts = termStarts(terms, sizes);
  for (const [t, term] of terms.entries()) {
    const position = term.findIndex(([variable]) => variable === index);
    if (position < 0) continue;
    const stride = widthOf([term.slice(0, position)], sizes);
    for (let first = 0; first < starts[t + 1] - starts[t]; first++) {
      if (Math.floor(first / stride) % sizes[index] !== 0) continue;
      const indices = Array.from(range(sizes[index]), (k) => starts[t] + first + k * stride);
      for (const values of curvatures) contrasts.push({ indices, values: [...values] });
    }
  }
  return contrasts;
}

/** (Cb)ᵀ (C V Cᵀ)⁻¹ Cb, where C has the contrasts for each linear predictor that is estimated. */
function testOf(context: LikelihoodContext, ofColumns: SparseVector[]): Test | undefined {
  const { fit, facts, problem, likelihood, precision } = context;
  const { family, layout, settings } = problem.objective;
  const covariance = context.covariance as Float64Array;
  const contrasts = [...range(family.predictors)]
    .filter((c) => family.predictors === 1 || c !== settings.base)
    .flatMap((c) =>
      ofColumns.map(({ indices, values }) => ({ indices: indices.map((j) => c * layout.columns + j), values })),
    );
  const hasError = (k: number): boolean => isUntied(likelihood.basis.objective, k) && (precision.errors?.[k] ?? 0) > 0;
  const { length } = contrasts;
  if (length >= (facts.cluster?.count ?? Infinity) || !contrasts.every(({ indices }) => indices.every(hasError)))
    return undefined;
  const sumOver = ({ indices, values }: SparseVector, valueAt: (index: number) => number): number =>
    indices.reduce((total, index, k) => total + values[k] * valueAt(index), 0);
  const estimates = Float64Array.from(contrasts, (contrast) => sumOver(contrast, (k) => fit.point[k]));
  const variances = Float64Array.from(
    contrasts.flatMap((row) =>
      contrasts.map((other) => sumOver(row, (a) => sumOver(other, (b) => covariance[a * layout.size + b]))),
    ),
  );
  const test = waldTest(estimates, variances, range(length));
  return test && asReported(test, facts);
}
