import { sectionsOf } from "../../model/printed.js";
import { contrastSections } from "../../present/tables/questions.js";
import { formatSections } from "../../present/tables/text.js";
import { contrastsOf } from "../contrasts.js";
import type { Flags } from "../flags.js";
import { readModel } from "../input.js";
import { printWarnings } from "../messages.js";
import { print, printJson } from "../output.js";
import { COMMAND } from "../vocabulary.js";

/** `fastlogit summary`. */
export function runSummary(modelFile: string, flags: Flags): void {
  const model = readModel(modelFile);
  const summary = model.summary();
  const contrasts = contrastsOf(model, flags);
  if (flags.json) printJson({ ...summary, contrasts });
  else {
    const tables = [...sectionsOf(model, { summary, vocabulary: COMMAND }), ...contrastSections(contrasts, summary)];
    print([`${formatSections(tables)}\n`]);
  }
  printWarnings(summary.warnings);
}
