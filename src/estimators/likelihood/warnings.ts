// What a fit without a penalty has to say of aliased columns and of separation, in the user's terms.

import { indicesWhere } from "../../core/vectors.js";
import { quote, quoteList } from "../../core/wording.js";
import { factorCells } from "../../design/factor-cells.js";
import { partsOf } from "../../matrix/streamed.js";
import { levelCode } from "../../problem/outcome.js";
import type { Problem } from "../../problem/problem.js";
import type { Estimation } from "../maximum-likelihood.js";
import type { Maximum } from "./maximize.js";
import { NEGLIGIBLE, parameterSizes } from "./separation.js";

/** The places, in a point on the user's columns, of the parameters that can diverge. */
export async function divergingPlaces(
  { objective }: Problem,
  { basis, divergence, aliased }: Maximum,
): Promise<number[]> {
  if (divergence === "undecided" || (divergence !== "complete" && !divergence.length)) return [];
  const { columns, slopes, parameterCount } = objective;
  const redundant = new Set(objective.redundant);
  const isEstimated = (k: number): boolean => !redundant.has(k) && !(k < slopes && aliased.includes(k % columns));
  const estimated = [...indicesWhere(parameterCount, isEstimated)];
  if (divergence === "complete") return estimated;
  const sizeAt = await parameterSizes(objective);
  const directions = divergence.map(basis.toUser);
  return estimated.filter((k) => directions.some((direction) => Math.abs(direction[k]) * sizeAt(k) > 10 * NEGLIGIBLE));
}

const NAMED_CELLS = 3;

/** Sentences on the levels and cells of the factors whose outcomes are one-sided. */
async function oneSidedCells(problem: Problem): Promise<string[]> {
  const { table, objective, kind, levels, outcomeName } = problem;
  if (!table?.encoding.factors.length) return [];
  const labelOf = (code: number): string => quote(levels[levelCode(problem, code)]);
  // For each factor or interaction, the outcomes in each cell.
  const seen: Map<string, Set<number>>[] = [];
  for await (const { outcomes, inputs = table.encoding.inputs } of partsOf(objective.dataset)) {
    for (const [k, { codes, name }] of factorCells(table.encoding.design, inputs).entries()) {
      const byCode: Set<number>[] = [];
      seen[k] ??= new Map();
      codes.forEach((code, i) => {
        if (!byCode[code]) {
          byCode[code] = seen[k].get(name(i)) ?? new Set();
          seen[k].set(name(i), byCode[code]);
        }
        byCode[code].add(outcomes[i]);
      });
    }
  }
  const found: string[] = [];
  for (const cells of seen) {
    for (const [cell, own] of cells) {
      const [only] = own;
      if (own.size === 1 && (kind !== "ordinal" || only === 0 || only === levels.length - 1)) {
        found.push(`Every row with ${cell} has ${quote(outcomeName)} = ${labelOf(only)}.`);
      } else if (kind === "multinomial" && own.size < levels.length) {
        found.push(
          `No row with ${cell} has ${quote(outcomeName)} = ${labelOf(levels.findIndex((_, code) => !own.has(code)))}.`,
        );
      }
      if (found.length === NAMED_CELLS) return found;
    }
  }
  return found;
}

/** Names the cause of separation, the `terms` that diverge, and the ways out. */
export async function separationMessage(problem: Problem, isComplete: boolean, terms: string[]): Promise<string> {
  const cause = isComplete
    ? "The predictors split the outcomes completely"
    : "The predictors split some of the outcomes perfectly";
  return [
    `${cause}, so the likelihood has no finite maximum.`,
    ...(await oneSidedCells(problem)),
    `The estimates of ${quoteList(terms)} diverge, and have no standard errors.`,
    problem.roles
      ? "Merge levels, or leave a term out of the formula or of nominal."
      : `${problem.hasLikelihood ? "Option firth or an" : "An"} l2 penalty gives finite estimates; so may merging levels or leaving a term out.`,
  ].join(" ");
}

/** Says which columns were left out, and why. */
export function aliasingMessage(terms: string[]): string {
  return `${quoteList(terms)} ${terms.length > 1 ? "are each" : "is"} constant or a linear combination of earlier columns, and left out. The other estimates are those of the model without.`;
}

/** Why a fit has the status `stopped`, and what may help. */
export function stoppedMessage({ roles, options }: Problem, { likelihood, iterations }: Estimation): string {
  if (roles)
    return "The fit found no single finite maximum. Centre the numeric columns of the scale, or use fewer scale and nominal terms.";
  if (options.firth)
    return "The corrected estimates did not settle. Raise maxIterations, or use an l2 penalty instead.";
  return likelihood?.maximum.divergence === "undecided"
    ? "The likelihood is so flat that it may have no finite maximum. Add an l2 penalty."
    : `The solver stopped after ${iterations} iterations, short of the optimum. Raise maxIterations or tolerance, or add an l2 penalty.`;
}
