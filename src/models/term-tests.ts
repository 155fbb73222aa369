import { quote } from "../core/error.js";
import type { TermTest, Test } from "../core/summary.js";
import { dot, indicesWhere, pick } from "../core/vectors.js";
import type { Term } from "../formula/model-frame.js";
import { fTail } from "../inference/distributions.js";
import { chiSquareTest, leftOut } from "../inference/goodness.js";
import type { Maximum } from "../inference/likelihood.js";
import { estimatedParameters, type Refit, withoutColumns } from "../inference/refits.js";
import { Cholesky } from "../linalg/cholesky.js";
import { submatrix } from "../linalg/symmetric.js";
import type { RescaledBasis } from "../objectives/basis.js";
import { costsOf } from "../solvers/costs.js";
import { caseCount, logLikOf } from "./errors.js";
import type { Problem } from "./problem.js";

/** The refits are made unasked only while they cost less than this: some tens of seconds. */
const AFFORDABLE = 2e11;

function termsOf({ table, objective }: Problem): Pick<Term, "name" | "start" | "end" | "isDroppable">[] {
  return (
    table?.encoding.terms ??
    Array.from({ length: objective.columns }, (_, j) => ({
      name: `x${j + 1}`,
      start: j,
      end: j + 1,
      isDroppable: true,
    }))
  );
}

/** Compares a smaller model with a larger one: by likelihood ratio, or by F for least squares. */
export function nestedTest(problem: Problem, smaller: Refit, larger: Refit): Test {
  const cases = caseCount(problem);
  const df = larger.parameters - smaller.parameters;
  if (problem.kind !== "linear") return chiSquareTest(2 * cases * (smaller.value - larger.value), df);
  const dfResidual = cases - larger.parameters;
  const statistic = (Math.max(smaller.value - larger.value, 0) / df / larger.value) * dfResidual;
  return { statistic, df, dfResidual, p: fTail(statistic, df, dfResidual) };
}

/** Drops one term at a time, but never one that is inside an interaction. */
export async function termTests(
  problem: Problem,
  given: RescaledBasis,
  maximum: Maximum,
): Promise<TermTest[] | undefined> {
  const { options, warnings } = problem;
  const terms = termsOf(problem).filter((term) => term.isDroppable);
  const { pass, hessian } = costsOf(given.objective);
  const each =
    maximum.basis === given && maximum.status === "converged"
      ? 5 * pass
      : (maximum.status === "separated" ? 40 : 8) * (hessian + pass);
  if (!options.inference && terms.length * each > AFFORDABLE) {
    warnings.push(
      leftOut(
        "The test of each term",
        `it takes ${terms.length} large refits. Set inference to "full" to wait for them`,
      ),
    );
    return undefined;
  }
  const full = { value: maximum.solution.value, parameters: estimatedParameters(maximum.basis.objective) };
  const tests: TermTest[] = [];
  for (const [k, { name, start, end }] of terms.entries()) {
    given.objective.monitor.beginTask("inference", k, terms.length);
    const smaller = await withoutColumns(given, maximum, start, end);
    if (smaller && smaller.parameters < full.parameters) {
      tests.push({ term: name, ...nestedTest(problem, smaller, full), logLik: logLikOf(problem, smaller.value) });
    } else
      warnings.push(
        leftOut(
          `The test of ${quote(name)}`,
          smaller ? "the other terms already hold all that it does" : "the model without it did not converge",
        ),
      );
  }
  return tests;
}

/** The joint Wald test of each term that has several slopes, all with a standard error. */
export function waldTests(
  problem: Problem,
  point: Float64Array,
  covariance: Float64Array,
  errors: Float64Array,
): TermTest[] {
  return termsOf(problem).flatMap(({ name, start, end }) => {
    const places = indicesWhere(end, (j) => j >= start && errors[j] !== 0);
    if (places.length < 2 || places.some((j) => Number.isNaN(errors[j]))) return [];
    const slopes = pick(point, places);
    const factor = Cholesky.damped(submatrix(covariance, point.length, places), places.length);
    return [{ term: name, ...chiSquareTest(dot(slopes, factor.solve(slopes)), places.length) }];
  });
}
