// The options `nominal` and `scale`, which give an ordinal model's terms their roles.

import { refuseOption } from "../../core/error.js";
import type { TableInput } from "../../core/table.js";
import { option, phrase, quote } from "../../core/wording.js";
import type { Role } from "../../results/summary.js";
import type { DesignOptions } from "../options.js";
import { type BoundFormula, bindFormula, tableNamesOf } from "./binding.js";
import type { ExpandedFormula } from "./expansion.js";

/** A formula with the scale's variables and terms after its own, and the role of each term. */
export function bindWithRoles(
  formula: string,
  data: TableInput,
  options: DesignOptions,
  tableNames = tableNamesOf(data),
): BoundFormula & { roles: Role[] } {
  const main = bindFormula(formula, data, options, tableNames);
  const { variables, terms } = main;
  const roles = terms.map((): Role => "location");
  const nameOf = (term: number[], within: ExpandedFormula): string =>
    term
      .map((index) => within.variables[index].name)
      .sort()
      .join(":");
  for (const role of ["nominal", "scale"] as const) {
    if (options[role] === undefined) continue;
    const side = bindFormula(formula, data, options, tableNames, options[role]);
    if (side.offsets.length || side.grouping || !side.intercept || !side.terms.length)
      refuseOption(
        phrase`Option ${option(role)} takes one or more terms, without offset(), strata(), a random term, 0 + or - 1.`,
      );
    for (const term of side.terms) {
      if (role === "nominal") {
        const name = nameOf(term, side);
        const index = terms.findIndex((other) => nameOf(other, main) === name);
        if (index < 0)
          refuseOption(
            phrase`Option ${option(role)} names ${quote(name)}, which is no term of the model.`,
            "add it to the predictors too",
          );
        roles[index] = role;
        continue;
      }
      // A column that the formula makes a factor is one in the scale too.
      const indices = term.map((k) => {
        const { name, term: kind } = side.variables[k];
        const index = variables.findIndex((spec) => spec.name === name && (!kind || kind === spec.term));
        return index < 0 ? variables.push(side.variables[k]) - 1 : index;
      });
      terms.push(indices);
      roles.push(role);
    }
  }
  return { ...main, roles };
}
