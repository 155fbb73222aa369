import { sectionsOf } from "../../model/model.js";
import { formatSections } from "../../present/tables/text.js";
import type { Flags } from "../flags.js";
import { readModel } from "../input.js";
import { printWarnings } from "../messages.js";
import { print, printJson } from "../output.js";

/** `fastlogit summary`. */
export function runSummary(modelFile: string, flags: Flags): void {
  const summary = readModel(modelFile).summary();
  if (flags.json) printJson(summary);
  else print([`${formatSections(sectionsOf({ ...summary, warnings: [] }))}\n`]);
  printWarnings(summary.warnings);
}
