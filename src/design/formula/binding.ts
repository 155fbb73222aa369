// Joins a formula to the columns of a table: the first step of a fit and of a learner.

import { refuseData, refuseOption } from "../../core/error.js";
import type { TableInput } from "../../core/table.js";
import { quote } from "../../core/wording.js";
import { checkColumns, namesOf } from "../cases.js";
import type { FrameOptions } from "../frame-options.js";
import { type Specification, specify } from "./expansion.js";

/** Works out the terms of a formula, or of another right side, and checks every column that it or an option names. */
export function specifyFor(
  formula: string,
  data: TableInput,
  options: FrameOptions,
  rightSide?: string,
): Specification & { intercept: boolean } {
  const { weights, group, cluster, factors = [] } = options;
  const names = namesOf(data);
  if (Array.isArray(data) && !data.length) refuseData("The table has no rows; add some.");
  const specification = specify(
    formula,
    () => names.filter((name) => ![weights, group, cluster].includes(name)),
    rightSide,
  );
  checkColumns(specification.mentioned, names, rightSide ? `The right side ${quote(rightSide)}` : "The formula");
  checkColumns([cluster], names, "The option cluster");
  checkColumns([weights], names, "The option weights");
  checkColumns([group], names, "The option cv.group");
  checkColumns(factors, names, "The option factors");
  const intercept = specification.intercept ?? options.intercept ?? true;
  if (intercept !== (options.intercept ?? intercept)) {
    refuseOption(
      `The formula ${intercept ? "asks for" : "removes"} the intercept, but the option intercept is ${!intercept}; leave one out.`,
    );
  }
  return { ...specification, intercept };
}
