// What was fitted, and to what. Both styles begin with it, since no coefficient can be read without it.

import { present } from "../../core/present.js";
import { INTERCEPT } from "../../families/levels.js";
import type { Summary } from "../../results/summary.js";
import { eventName, levelName, nonEventName, outcomeNames, shortList, termName } from "./names.js";
import { count, counted, precise, setting, significant } from "./numbers.js";
import { listValues, type Note, type Section } from "./section.js";

const LONGEST_EQUATION = 60;

/** Whether the fit has a penalty above 0. */
export function isPenalised({ penalty }: Summary): boolean {
  return penalty !== undefined && penalty.l1 + penalty.l2 > 0;
}

/** The model's equation, the levels that fix its signs, the rows it used and how the fit ended. */
export function overview(summary: Summary): Section[] {
  const { model, cases, weights, factors = [] } = summary;
  const levels = outcomeNames(summary);
  const references = factors.flatMap(({ name, reference }) =>
    reference === undefined ? [] : `${name} = ${levelName(summary, name, reference)}`,
  );
  const units = Object.entries(summary.units ?? {}).map(([name, unit]) => `${name} in ${unit}`);
  const classWeights = summary.classWeights?.map((weight, level) => `${levels[level]} = ${setting(weight)}`);
  const rows = present([
    `${cases.used} used`,
    cases.dropped && `${cases.dropped} dropped for a missing value`,
    cases.filled && `${counted(cases.filled, "missing cell")} filled with 0`,
  ]);
  const facts = [
    ["Formula", summary.formula],
    ["Equation", equation(summary)],
    ["Event", model === "binary" && `${eventName(summary)}, against ${nonEventName(summary)}`],
    ["Order", model === "ordinal" && shortList(levels, " < ")],
    ["Base outcome", summary.base !== undefined && eventName(summary, summary.base)],
    ["Reference", shortList(references)],
    ["Units", shortList(units)],
    ["Rows", rows.join(", ")],
    [
      "Weights",
      weights && present([weights.name, `${weights.kind} weights`, `total ${count(weights.total)}`]).join(", "),
    ],
    ["Class weights", classWeights && shortList(classWeights)],
    ["Correction", summary.firth && "Firth's bias reduction"],
    ["Penalty", penalty(summary)],
    [
      "Objective",
      isPenalised(summary) && "objective" in summary && `${precise(summary.objective)} (mean loss plus penalty)`,
    ],
    ["Status", status(summary)],
  ];
  return listValues(title(summary), facts, [], 2);
}

function title({ model, link = "logit" }: Summary): string {
  if (model === "linear") return "Linear regression";
  const kind = model[0].toUpperCase() + model.slice(1);
  return link === "logit" ? `${kind} logistic regression` : `${kind} regression, ${link} link`;
}

function equation(summary: Summary): string {
  const { model, outcome, link = "logit", coefficients } = summary;
  const hasIntercept = coefficients.some((row) => row.term === INTERCEPT);
  const offset = summary.hasOffset ? " + offset" : "";
  if (model === "ordinal") {
    const score = coefficients.some((row) => row.outcome) ? "b_j·x" : "b·x";
    const right = `threshold_j - ${offset ? `(${score}${offset})` : score}`;
    return `${link} P(${outcome} <= j) = ${summary.scale ? `(${right}) / exp(scale·z)` : right}`;
  }
  if (model === "multinomial") {
    const score = `${hasIntercept ? "intercept_k + " : ""}b_k·x`;
    if (summary.base === undefined) return `P(${outcome} = k) is proportional to exp(${score})`;
    return `log(P(${outcome} = k) / P(${eventName(summary, summary.base)})) = ${score}`;
  }
  const left = model === "linear" ? `mean ${outcome}` : `${link} P(${eventName(summary)})`;
  return `${left} = ${writtenOut(summary) || `${hasIntercept ? "intercept + " : ""}b·x`}${offset}`;
}

/** The linear predictor in numbers, if it fits on a line. */
function writtenOut(summary: Summary): Note {
  if (summary.slopes.total > 9 || summary.status === "separated") return false;
  const parts = summary.coefficients.map(({ term, estimate }) =>
    term === INTERCEPT ? significant(estimate) : `${significant(estimate)} ${termName(summary, term)}`,
  );
  const text = parts.join(" + ").replaceAll(" + -", " - ");
  return text.length <= LONGEST_EQUATION && text;
}

function penalty(summary: Summary): Note {
  if (!summary.penalty || !isPenalised(summary)) return false;
  const { l1, l2, standardize } = summary.penalty;
  return present([
    l1 && `l1 = ${setting(l1)}`,
    l2 && `l2 = ${setting(l2)}`,
    standardize && "on standardised columns",
    summary.crossValidation && "chosen by cross-validation",
  ]).join(", ");
}

function status({ status, iterations, solver }: Summary): string {
  const steps = solver === "auto" ? counted(iterations, "iteration") : `${counted(iterations, "epoch")} of ${solver}`;
  if (status === "separated") return "separated: no finite maximum exists";
  return status === "converged" ? `converged after ${steps}` : `stopped after ${steps}, before converging`;
}
