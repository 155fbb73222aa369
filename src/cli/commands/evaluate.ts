import { evaluate } from "../../index.js";
import { readOptions } from "../../io/options.js";
import { formatSections } from "../../tables/text.js";
import { type Flags, pick } from "../flags.js";
import { checkInputs, parseDataFor, readInput, readModel, shapedFor } from "../input.js";
import { printWarnings } from "../messages.js";
import { scoringOptions } from "../options.js";
import { print, printJson } from "../output.js";
import { labelledSections } from "../testing.js";

/** `fastlogit evaluate`. */
export async function runEvaluate(modelFile: string, file: string, flags: Flags): Promise<void> {
  checkInputs([modelFile, file]);
  const model = await readModel(modelFile);
  const data = await parseDataFor(model, await readInput(file), pick(readOptions, flags));
  const evaluation = evaluate(model, shapedFor(model, data), pick(scoringOptions, flags));
  if (flags.json) await printJson(evaluation);
  else await print([`${formatSections(labelledSections(evaluation, "Evaluation", model.summary()))}\n`]);
  printWarnings(evaluation.warnings);
}
