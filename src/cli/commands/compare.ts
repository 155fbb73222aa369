import { compareModels, comparisonOptions } from "../../model/questions/compare.js";
import { comparisonSections } from "../../present/tables/questions.js";
import { formatSections } from "../../present/tables/text.js";
import { type Flags, pick } from "../flags.js";
import { checkInputs, readModel } from "../input.js";
import { print, printJson } from "../output.js";

/** `fastlogit compare`. */
export function runCompare(first: string, second: string, flags: Flags): void {
  checkInputs([first, second]);
  const comparison = compareModels(readModel(first), readModel(second), pick(comparisonOptions, flags));
  if (flags.json) printJson(comparison);
  else print([`${formatSections(comparisonSections(comparison, [first, second]))}\n`]);
}
