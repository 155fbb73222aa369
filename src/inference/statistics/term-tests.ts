import { fTail } from "../../core/distributions.js";
import { leftOut } from "../../core/warning.js";
import { quote } from "../../core/wording.js";
import type { Term } from "../../design/frame-options.js";
import type { Maximum } from "../../estimators/likelihood/maximize.js";
import type { RescaledBasis } from "../../objectives/basis.js";
import type { Problem } from "../../problem/problem.js";
import type { Role, TermTest, Test } from "../../results/summary.js";
import { costsOf } from "../../solvers/costs.js";
import { chiSquareTest, waldTest } from "../goodness.js";
import { type Profile, profileOf } from "../profile.js";
import { estimatedParameters, placesOfColumns, type Refit, refitOf, withoutColumns } from "../refits.js";
import { caseCount, logLikOf } from "../standard-errors.js";

/** The refits are made unasked only while they cost less than this: some tens of seconds. */
export const AFFORDABLE = 2e11;

/** The name of a term or a column, set apart from the formula's if it is the scale's. */
export function roleName(name: string, role: Role | undefined): string {
  return role === "scale" ? `scale(${name})` : name;
}

/** The formula's terms, or one for each column of unnamed predictors. */
export function termsOf({ table, objective }: Problem): Pick<Term, "name" | "start" | "end" | "isDroppable">[] {
  return (
    table?.encoding.terms.map((term) => ({ ...term, name: roleName(term.name, term.role) })) ??
    Array.from({ length: objective.columns }, (_, j) => ({
      name: `x${j + 1}`,
      start: j,
      end: j + 1,
      isDroppable: true,
    }))
  );
}

/** The places of the slopes of the columns from `start` up to `end`, without those that are tied to others. */
function slopePlaces({ objective: { slopes, columns }, ties }: Problem, start: number, end: number): Int32Array {
  return placesOfColumns(slopes, columns, start, end).filter((k) => (ties?.[k] ?? k) === k);
}

/**
 * The full model with some columns' slopes held at 0. Firth's penalty stays that of the full model, so the loss is given
 * as the full model's plus what the penalised loss rises by.
 */
export async function heldAtZero(
  problem: Problem,
  { basis, solution }: Maximum,
  profile: Profile,
  start: number,
  end: number,
): Promise<Refit | undefined> {
  const places = slopePlaces(problem, start, end).filter((k) => profile.variance(k) > 0);
  const held = await profile.at(places, 0);
  const parameters = estimatedParameters(basis.objective) - places.length;
  return held && { value: solution.value + held.value - profile.best, parameters };
}

function fTest(statistic: number, df: number, dfResidual: number): Test {
  return { statistic, df, dfResidual, p: fTail(statistic, df, dfResidual) };
}

/** Compares a smaller model with a larger one: by likelihood ratio, or by F for least squares. */
export function nestedTest(problem: Problem, smaller: Refit, larger: Refit): Test {
  const cases = caseCount(problem);
  const df = larger.parameters - smaller.parameters;
  if (problem.kind !== "linear") return chiSquareTest(2 * cases * (smaller.value - larger.value), df);
  const dfResidual = cases - larger.parameters;
  return fTest((Math.max(smaller.value - larger.value, 0) / df / larger.value) * dfResidual, df, dfResidual);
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
  const isHeld = maximum.firth || problem.roles;
  // Summing rows in JavaScript is some twenty times as slow as in the kernels.
  const each = isHeld
    ? 100 * (hessian + pass)
    : maximum.basis === given && maximum.status === "converged"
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
  const full = refitOf(maximum);
  const tests: TermTest[] = [];
  const profile = isHeld && (await profileOf(maximum));
  for (const [k, { name, start, end }] of terms.entries()) {
    given.objective.monitor.beginTask("inference", k, terms.length);
    const smaller = await (profile
      ? heldAtZero(problem, maximum, profile, start, end)
      : withoutColumns(given, maximum, start, end));
    if (smaller && smaller.parameters < full.parameters) {
      tests.push({
        term: name,
        ...nestedTest(problem, smaller, full),
        logLik: maximum.firth ? undefined : logLikOf(problem, smaller.value),
      });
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

/** Joint Wald tests, where all slopes have a standard error: of each term with several, or of `all` that can be dropped. */
export function waldTests(
  problem: Problem,
  point: Float64Array,
  covariance: Float64Array,
  errors: Float64Array,
  all: boolean,
): TermTest[] {
  return termsOf(problem).flatMap(({ name, start, end, isDroppable }) => {
    const places = slopePlaces(problem, start, end).filter((k) => errors[k] !== 0);
    const isWanted = (all && isDroppable && places.length) || (problem.kind === "binary" && places.length > 1);
    if (!isWanted || places.some((k) => Number.isNaN(errors[k]))) return [];
    const test = waldTest(point, covariance, places);
    if (!test) {
      problem.warnings.push(leftOut(`The Wald test of ${quote(name)}`, "its covariance is singular"));
      return [];
    }
    if (problem.kind !== "linear") return { term: name, ...test };
    const dfResidual = caseCount(problem) - errors.filter((error) => error !== 0).length;
    return { term: name, ...fTest(test.statistic / test.df, test.df, dfResidual) };
  });
}
