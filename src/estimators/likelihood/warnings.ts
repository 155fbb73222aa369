// What a fit without a penalty has to say of aliased columns and of separation, in the user's terms.

import { type Warning, warning } from "../../core/warning.js";
import { option, phrase, quote, quoteList, useOption } from "../../core/wording.js";
import type { Encoding } from "../../design/encoding.js";
import { type FactorCells, factorCells } from "../../design/factor-cells.js";
import type { Outcomes } from "../../families/family.js";
import { levelCode } from "../../families/levels.js";
import { partsOf } from "../../matrix/streamed.js";
import type { GlmObjective } from "../../objectives/glm.js";
import { asksForGradientDescent } from "../../problem/option-rules.js";
import type { Problem } from "../../problem/problem.js";
import { ADD_RIDGE } from "../penalty.js";

const NAMED_CELLS = 3;

/** The rows in which a cell first has an outcome, until that cell has had `most` of them. */
function firstRowsOfPairs({ codes, count }: FactorCells, outcomes: Outcomes, most: number): number[] {
  const byCode: Set<number>[] = [];
  const isSettled = new Uint8Array(count);
  const rows: number[] = [];
  for (let row = 0, unsettled = count; row < codes.length && unsettled > 0; row++) {
    const code = codes[row];
    if (isSettled[code] === 1 || byCode[code]?.has(outcomes[row])) continue;
    byCode[code] ??= new Set();
    isSettled[code] = Number(byCode[code].add(outcomes[row]).size >= most);
    unsettled -= isSettled[code];
    rows.push(row);
  }
  return rows;
}

/** For each factor or interaction of factors, the outcomes that occur in each of its cells. */
async function outcomesByCell(objective: GlmObjective, encoding: Encoding): Promise<Map<string, Set<number>>[]> {
  const seen: Map<string, Set<number>>[] = [];
  for await (const { outcomes, inputs = encoding.inputs } of partsOf(objective.dataset)) {
    for (const [k, cells] of factorCells(encoding.design, inputs).entries()) {
      seen[k] ??= new Map();
      for (const row of firstRowsOfPairs(cells, outcomes, Math.max(objective.family.levels, 2))) {
        const cell = cells.name(row);
        seen[k].set(cell, (seen[k].get(cell) ?? new Set<number>()).add(outcomes[row]));
      }
    }
  }
  return seen;
}

/** Sentences on the levels and cells of the factors whose outcomes are one-sided. */
async function oneSidedCells({ table, objective, outcome }: Problem): Promise<string[]> {
  if (!table?.encoding.factors.length) return [];
  const { family } = objective;
  const has = (code: number): string =>
    `${quote(outcome.name)} = ${quote(family.levels ? outcome.levels[levelCode(outcome, code)] : code)}`;
  const sentences: string[] = [];
  for (const cells of await outcomesByCell(objective, table.encoding)) {
    for (const [cell, outcomes] of cells) {
      const [only] = outcomes;
      if (outcomes.size === 1 && family.separability?.sideOf(only, 0))
        sentences.push(`Every row with ${cell} has ${has(only)}.`);
      else if (family.isShiftInvariant && outcomes.size < family.levels) {
        sentences.push(`No row with ${cell} has ${has(outcome.levels.findIndex((_, code) => !outcomes.has(code)))}.`);
      }
      if (sentences.length === NAMED_CELLS) return sentences;
    }
  }
  return sentences;
}

/** Names the cause of separation, the `terms` that diverge, and the ways out. */
export async function separationWarning(problem: Problem, isComplete: boolean, terms: string[]): Promise<Warning> {
  const cause = isComplete
    ? "The predictors split the outcomes completely"
    : "The predictors split some of the outcomes perfectly";
  const isAscent = asksForGradientDescent(problem.options);
  const sentences = [
    `${cause}, so the likelihood has no finite maximum.`,
    ...(await oneSidedCells(problem)),
    isAscent
      ? `On such separable data, the weights of ${quoteList(terms)} grow for as long as gradient ascent runs.`
      : `The estimates of ${quoteList(terms)} diverge, and have no standard errors.`,
  ];
  const finite =
    problem.weighting.hasLikelihood && !isAscent
      ? [useOption("firth", true, "for finite estimates"), ADD_RIDGE]
      : [ADD_RIDGE];
  const remedies = problem.roles
    ? ["merge levels", phrase`leave a term out of the formula or of ${option("nominal")}`]
    : [...(problem.grouping || problem.survey ? [] : finite), "merge levels", "leave a term out"];
  return warning("separation", sentences.join(" "), ...remedies);
}

/** Says which columns were left out, and why. */
export function aliasingWarning(terms: string[]): Warning {
  return warning(
    "aliased",
    `${quoteList(terms)} ${terms.length > 1 ? "are each" : "is"} constant or a linear combination of earlier columns, and left out. The other estimates are those of the model without.`,
  );
}
