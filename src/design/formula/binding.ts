// Joins a formula to the columns of a table: the first step of a fit and of a learner.

import { refuseData, refuseOption } from "../../core/error.js";
import type { TableInput } from "../../core/table.js";
import { omitOption, option, phrase, quote } from "../../core/wording.js";
import { checkColumns, namesOf } from "../cases.js";
import type { DesignOptions } from "../options.js";
import { type ExpandedFormula, expandFormula } from "./expansion.js";

/** Works out the terms of a formula, or of another right side, and checks every column that it or an option names. */
export function bindFormula(
  formula: string,
  data: TableInput,
  options: DesignOptions,
  rightSide?: string,
): ExpandedFormula & { intercept: boolean } {
  const { weights, group, cluster, factors = [] } = options;
  const names = namesOf(data);
  if (Array.isArray(data) && !data.length) refuseData("The table has no rows.", "add some");
  const expanded = expandFormula(
    formula,
    () => names.filter((name) => ![weights, group, cluster].includes(name)),
    rightSide,
  );
  checkColumns(expanded.mentioned, names, rightSide ? `The right side ${quote(rightSide)}` : "The formula");
  checkColumns([cluster], names, phrase`Option ${option("cluster")}`);
  checkColumns([weights], names, phrase`Option ${option("weights")}`);
  checkColumns([group], names, phrase`Option ${option("cv.group")}`);
  checkColumns(factors, names, phrase`Option ${option("factors")}`);
  const intercept = expanded.intercept ?? options.intercept ?? true;
  if (intercept !== (options.intercept ?? intercept)) {
    refuseOption(
      phrase`The formula ${intercept ? "asks for" : "removes"} the intercept, which contradicts ${option("intercept", !intercept)}.`,
      omitOption("intercept"),
      "change the formula",
    );
  }
  return { ...expanded, intercept };
}
