import { sectionsOf } from "../../model/printed.js";
import { formatSections } from "../../present/tables/text.js";
import type { Flags } from "../flags.js";
import { readModel } from "../input.js";
import { printWarnings } from "../messages.js";
import { print, printJson } from "../output.js";
import { COMMAND } from "../vocabulary.js";

/** `fastlogit summary`. */
export function runSummary(modelFile: string, flags: Flags): void {
  const model = readModel(modelFile);
  const summary = model.summary();
  if (flags.json) printJson(summary);
  else print([`${formatSections(sectionsOf(model, { summary, vocabulary: COMMAND }))}\n`]);
  printWarnings(summary.warnings);
}
