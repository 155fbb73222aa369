// What every estimator starts from: checked data, a family, and the options that apply.

import { refuse, refuseOption } from "../core/error.js";
import { extended } from "../core/extended.js";
import type { Monitor } from "../core/monitor.js";
import type { Warning } from "../core/warning.js";
import { omitOption, option, phrase } from "../core/wording.js";
import { type Coded, codeValues } from "../design/codes.js";
import { MOST_COEFFICIENTS, numberedName, type Variable } from "../design/design.js";
import type { ColumnDescription, Encoding } from "../design/encoding.js";
import type { Grouping, Survey } from "../design/membership.js";
import type { ModelFrame } from "../design/model-frame.js";
import { columnNamer, roleName } from "../design/names.js";
import { namedReference, refersToLast } from "../design/options.js";
import { hasLearntKnots } from "../design/trainers/spline.js";
import type { Responses } from "../families/family.js";
import { interceptName, levelCode } from "../families/levels.js";
import { LINKS } from "../families/links/registry.js";
import { FAMILIES } from "../families/registry.js";
import { ColumnMeans } from "../matrix/column-means.js";
import type { Matrix, Part } from "../matrix/matrix.js";
import { partsOf } from "../matrix/streamed.js";
import { crossedFor, type Dataset, totalsOf } from "../objectives/dataset.js";
import { GlmObjective, type GlmSettings } from "../objectives/glm.js";
import type { ColumnRange } from "../objectives/layout.js";
import type { CaseCounts, Role } from "../results/summary.js";
import { solverOptionsFor } from "../solvers/minimize.js";
import type { SolverOptions } from "../solvers/solver.js";
import { checkGroupedModel, clustersOf } from "./designs.js";
import { checkForFamily } from "./option-rules.js";
import type { FitOptions } from "./options.js";
import { codeOutcome, indexOfLevel, type Outcome, type OutcomeColumn } from "./outcome.js";
import { checkNotShares, objectiveWeights, refuseUnstatedWeights, type Weighting, weightingOf } from "./weights.js";

/** A fit's data and model. Nothing changes it once it is made. */
export interface Problem {
  options: FitOptions;
  outcome: Outcome;
  /** The loss on the user's columns, without a penalty. */
  objective: GlmObjective;
  weighting: Weighting;
  /** The weight at each of the outcome's levels, before any class weights. */
  counts: number[];
  cases: CaseCounts;
  /** For cross-validation: each row's group. */
  groups?: ArrayLike<unknown> | undefined;
  /** For cross-validation: each row's time. */
  times?: Float64Array | undefined;
  /** For standard errors: each row's cluster. */
  clusters?: Coded | undefined;
  /** Matched sets, or the groups of a random intercept. `objective` takes no account of them. */
  grouping?: Grouping | undefined;
  /** A stratified sample, whose units are any `clusters`. */
  survey?: Survey | undefined;
  /** Where some rows were left out: the index of each of the others in the data. */
  rowIndices?: Int32Array | undefined;
  /** What the columns are. Left out for unnamed predictors. */
  encoding?: ColumnDescription | undefined;
  /** The table that they were learnt from. */
  table?: { frame: ModelFrame; encoding: Encoding } | undefined;
  /** With nominal or scale terms: each column's role. */
  roles?: Role[] | undefined;
  /** Whether the rows came in batches, even if all of them are held. */
  isBatched?: boolean;
  warnings: readonly Warning[];
}

/** Checked rows in memory, from a table or from arrays. */
export interface CheckedRows
  extends OutcomeColumn,
    Pick<
      ModelFrame,
      | "intercept"
      | "weights"
      | "weightsName"
      | "weightKind"
      | "rowIndices"
      | "offsets"
      | "groups"
      | "clusters"
      | "grouping"
      | "survey"
      | "cases"
    > {
  matrix: Matrix;
  times?: Problem["times"];
  encoding?: Problem["encoding"];
  table?: Problem["table"];
  warnings?: Warning[];
}

/** The model that some rows and options ask for. It depends on which levels the rows have, but not on how often. */
export interface Specification
  extends Pick<Problem, "options" | "outcome" | "encoding" | "table" | "roles" | "warnings"> {
  settings: GlmSettings;
}

/** Settles the model, and gives the rows' responses under it, with the user's weights. */
export function specify(
  rows: CheckedRows,
  options: FitOptions,
  monitor: Monitor,
): { specification: Specification; responses: Responses } {
  const { matrix, weights, offsets, intercept, encoding, table } = rows;
  const { outcome, outcomes, labelSets, warnings } = codeOutcome(rows, options);
  checkGroupedModel(rows, outcome);
  checkForFamily(options, outcome.model, { hasOffset: !!offsets, intercept, outcomeName: outcome.name });
  if (!options.model) checkNotShares(outcome, { outcomes }, rows.weightKind);
  if (rows.weightKind === "unstated" && encoding?.design.variables.some(countsCases)) refuseUnstatedWeights();
  const roles = encoding?.terms.some(({ role }) => role !== "location")
    ? encoding.terms.flatMap(({ start, end, role }) => new Array<Role>(end - start).fill(role))
    : undefined;
  const family = FAMILIES[outcome.model].create({
    levels: outcome.levels.length,
    link: LINKS[options.link ?? "logit"],
    hasScale: !!roles,
  });
  if (family.predictors * matrix.columns >= MOST_COEFFICIENTS) {
    refuse("limit", `The model would have ${MOST_COEFFICIENTS} coefficients or more.`, "use fewer columns or classes");
  }
  if (options.firth && options.interval === "profile" && !family.isCanonical) {
    refuseOption(
      phrase`With ${option("firth")}, only models with a canonical link, such as the binary logit, have profile intervals.`,
      omitOption("interval"),
    );
  }
  const settings = {
    family,
    intercept,
    monitor,
    base: family.isShiftInvariant ? baseLevel(outcome, options) : undefined,
  };
  return {
    specification: {
      options,
      outcome,
      encoding,
      table,
      roles,
      settings,
      warnings: [...(rows.warnings ?? []), ...warnings],
    },
    responses: { outcomes, weights, offsets, labelSets },
  };
}

/**
 * Whether what a variable learnt depends on how many cases each row is: a vocabulary, orthogonal polynomials, knots at
 * quantiles, or which levels are rare. A level that has enough rows has enough cases too.
 */
function countsCases(variable: Variable): boolean {
  const { words, basis, isPooled } = variable;
  return !!words || !!isPooled || !!basis?.some(([, , scale]) => scale !== 1) || hasLearntKnots(variable);
}

function baseLevel({ name, levels }: Outcome, options: FitOptions): number {
  const reference = namedReference(name, options);
  if (reference !== undefined) return indexOfLevel(levels, reference, "reference");
  return refersToLast(options) ? levels.length - 1 : 0;
}

/** The problem of rows in memory. */
export function problemOf(rows: CheckedRows, options: FitOptions, monitor: Monitor): Problem {
  const { specification, responses } = specify(rows, options, monitor);
  const { settings, ...rest } = specification;
  const { outcome } = rest;
  const { weights, groups, times, cases } = rows;
  const matrix = crossedFor(rows.matrix, settings.family);
  const plain = totalsOf(responses, settings.family);
  const areWhole = weights?.every(Number.isInteger) ?? true;
  const counts = outcome.levels.map((_, index) => {
    const count = plain.nullModel.means[levelCode(outcome, index)] * plain.weight;
    return areWhole ? Math.round(count) : count;
  });
  const totals = { rows: matrix.rows, weight: plain.weight, counts, kind: rows.weightKind };
  const weighting = weightingOf(totals, outcome, options, weights);
  const dataset = extended(responses, { matrix, weights: objectiveWeights(responses, outcome, weighting) });
  const objective = new GlmObjective(
    dataset,
    withColumnMeans(settings, dataset, weighting),
    dataset.weights === weights ? plain : undefined,
  );
  const { grouping, survey, rowIndices } = rows;
  const isRobust = options.covariance ? options.covariance !== "model" : !!outcome.needsSandwich;
  const clusters = clustersOf(rows, rows.clusters && codeValues(rows.clusters), isRobust);
  if (clusters?.levels.length === 1 && !survey)
    refuseOption(phrase`Option ${option("cluster")} puts all used rows in one cluster, and it needs many.`);
  return extended(rest, { objective, weighting, counts, cases, groups, times, clusters, grouping, survey, rowIndices });
}

/** The settings of a problem's own objective. Class weights are no part of the average row, so no pass under them gives it. */
export function withColumnMeans(
  settings: GlmSettings,
  { matrix, weights }: Dataset,
  { classWeights }: Weighting,
): GlmSettings {
  return extended(settings, { columnMeans: new ColumnMeans({ matrix, weights: classWeights ? undefined : weights }) });
}

/** The mean of each column over the training rows, under the user's weights. */
export async function columnMeansOf({ objective, outcome, weighting }: Problem): Promise<Float64Array | undefined> {
  const { dataset, settings, monitor } = objective;
  const { classWeights } = weighting;
  async function* parts(): AsyncIterable<Part<Matrix>> {
    for await (const { matrix, weights, outcomes } of partsOf(dataset)) {
      const userWeights =
        classWeights && weights?.map((weight, i) => weight / classWeights[levelCode(outcome, outcomes[i])]);
      yield { matrix, weights: userWeights ?? weights };
    }
  }
  return settings.columnMeans?.values(parts, monitor);
}

/** The number of cases that the rows stand for. */
export function caseCount({ weighting }: Problem): number {
  return weighting.cases;
}

/** The formula's terms, or one for each column of unnamed predictors. */
export function termsOf({ encoding, objective }: Problem): (ColumnRange & { name: string; isDroppable: boolean })[] {
  if (encoding) return encoding.terms.map((term) => ({ ...term, name: roleName(term.name, term.role) }));
  return Array.from({ length: objective.layout.columns }, (_, j) => ({
    name: numberedName(j),
    start: j,
    end: j + 1,
    isDroppable: true,
  }));
}

/** A function from a parameter's index in a point to its name. */
export function parameterNamer({ objective, encoding, outcome, roles }: Problem): (index: number) => string {
  const { columns, coefficients } = objective.layout;
  const nameOf = columnNamer(encoding?.design);
  return (k) =>
    k < coefficients
      ? roleName(nameOf(k % columns), roles?.[k % columns])
      : interceptName(objective.family, outcome.levels, k - coefficients);
}

/** The default solver's options for a problem, with those of the user's that are given. */
export function solverOptionsOf(
  { objective, weighting, options }: Problem,
  given: Pick<FitOptions, "tolerance" | "maxIterations"> = options,
): SolverOptions {
  return solverOptionsFor(objective, weighting.cases, given);
}
