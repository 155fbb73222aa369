// What was fitted, and to what. Both styles begin with it, since no coefficient can be read without it.

import { present } from "../../core/present.js";
import { sum } from "../../core/vectors.js";
import { levelName as plainName } from "../../design/level-spelling.js";
import type { DroppedCount, Summary } from "../../results/summary.js";
import { designFacts, designTitle } from "./designs.js";
import { isPenalised } from "./facts.js";
import { wordsOf } from "./families/registry.js";
import { levelName, outcomeNames, shortList } from "./names.js";
import { count, counted, precise, setting } from "./numbers.js";
import { listValues, type Note, type Section } from "./section.js";

const BLANK_LEVEL = plainName(null);

/** The model's equation, the levels that fix its signs, the rows it used and how the fit ended. */
export function overview(summary: Summary): Section[] {
  const { cases, weights, factors = [] } = summary;
  const words = wordsOf(summary);
  const levels = outcomeNames(summary);
  const references = factors.flatMap(({ name, reference }) =>
    reference === undefined ? [] : `${name} = ${levelName(summary, name, reference)}`,
  );
  const units = Object.entries(summary.units ?? {}).map(([name, unit]) => `${name} in ${unit}`);
  const classWeights = summary.classWeights?.map((weight, level) => `${levels[level]} = ${setting(weight)}`);
  const droppedFor = (wanted: DroppedCount["reason"]): string[] =>
    (summary.droppedRows ?? []).flatMap(({ reason, column, rows }) =>
      reason === wanted ? `${column ?? "the subset's condition"} in ${rows}` : [],
    );
  const noBand = droppedFor("no-band");
  const rows = present([
    `${cases.used} used`,
    cases.outsideSubset && `${cases.outsideSubset} outside the subset`,
    cases.dropped && `${cases.dropped} dropped for ${droppedCause(summary)}`,
    cases.filled && `${counted(cases.filled, "missing cell")} ${filledAs(summary)}`,
  ]);
  const facts = [
    ["Formula", summary.formula],
    ["Equation", words.equation(summary)],
    ...(words.conventions?.(summary) ?? []),
    ["Reference", shortList(references)],
    ["Units", shortList(units)],
    ["Subset", summary.subset],
    ["Rows", summary.status !== "given" && rows.join(", ")],
    ["Missing", shortList([...droppedFor("subset-unknown"), ...droppedFor("missing")])],
    ["In no band", shortList(noBand)],
    [
      "Weights",
      weights &&
        (summary.trials === undefined || weights.name !== undefined) &&
        present([weights.name, weights.kind && `${weights.kind} weights`, `total ${count(weights.total)}`]).join(", "),
    ],
    ...designFacts(summary),
    ["Class weights", classWeights && shortList(classWeights)],
    ["Correction", summary.firth && "Firth's bias reduction"],
    ["Penalty", penalty(summary)],
    [
      "Objective",
      isPenalised(summary) && "objective" in summary && `${precise(summary.objective)} (mean loss plus penalty)`,
    ],
    ["Form", summary.isCompact && "compact model: no statistics, and wide terms rounded"],
    ["Status", status(summary)],
  ];
  return listValues(designTitle(summary, words.title(summary)), facts, [], 2);
}

/**
 * The kinds of column that the cells of `cases.filled` are in. A factor's blanks are known from its levels. Numbers and
 * texts are only possible places, for the cells that those do not account for; a level's weight accounts for none.
 */
export function filledKinds(summary: Summary): { inFactors: boolean; inNumbers: boolean; inTexts: boolean } {
  const { cases, factors = [], weights, textTerms } = summary;
  const blanks = factors.flatMap(({ levels, counts }) => counts[levels.indexOf(BLANK_LEVEL)] ?? []);
  const hasOthers = !!weights || sum(blanks) !== cases.filled;
  return { inFactors: blanks.length > 0, inNumbers: hasOthers, inTexts: hasOthers && !!textTerms };
}

/** What became of the missing cells, as it follows their number. */
function filledAs(summary: Summary): string {
  const { inFactors, inNumbers, inTexts } = filledKinds(summary);
  const fill = summary.fillsMeans ? "means" : "0";
  if (!inNumbers) return `kept as the level ${BLANK_LEVEL}`;
  if (!inFactors && !inTexts) return `filled with ${fill}`;
  const ways = [
    `any number with ${fill}`,
    inFactors && `factors with the level ${BLANK_LEVEL}`,
    inTexts && "any text with no words",
  ];
  return `filled: ${present(ways).join(", ")}`;
}

/** Why rows were dropped, as it follows `for`. */
export function droppedCause({ droppedRows = [] }: Summary): string {
  return `a missing value${droppedRows.some(({ reason }) => reason === "no-band") ? " or one in no band" : ""}`;
}

/** The penalties above 0, each as in `l2 = 0.01`. */
export function penaltyAmounts({ penalty }: Summary): string[] {
  return (["l1", "l2"] as const).flatMap((name) => (penalty?.[name] ? `${name} = ${setting(penalty[name])}` : []));
}

function penalty(summary: Summary): Note {
  if (!isPenalised(summary)) return false;
  const standardize = summary.penalty?.standardize;
  return present([
    ...penaltyAmounts(summary),
    standardize && `on standardised ${standardize === "numeric" ? "numeric " : ""}columns`,
    summary.crossValidation && "chosen by cross-validation",
  ]).join(", ");
}

function status({ status, iterations, solver }: Summary): string {
  const steps = solver === "auto" ? counted(iterations, "iteration") : `${counted(iterations, "epoch")} of ${solver}`;
  if (status === "given") return "coefficients given, not fitted";
  if (status === "separated") return "separated: no finite maximum exists";
  return status === "converged" ? `converged after ${steps}` : `stopped after ${steps}, before converging`;
}
