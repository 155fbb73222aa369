import { readOptions } from "../../io/options.js";
import { formatSections } from "../../present/tables/text.js";
import { type Flags, pick } from "../flags.js";
import { checkInputs, parseDataFor, readModel } from "../input.js";
import { printNotes, printWarnings } from "../messages.js";
import { readingNotes } from "../notes.js";
import { openInput } from "../opening.js";
import { measureFlags, scoringOptions } from "../options.js";
import { print, printJson } from "../output.js";
import { evaluateData, labelledSections } from "../testing.js";

/** `fastlogit evaluate`. */
export async function runEvaluate(modelFile: string, file: string, flags: Flags): Promise<void> {
  checkInputs([modelFile, file]);
  const model = readModel(modelFile);
  const reading = pick(readOptions, flags);
  const data = await parseDataFor(model, await openInput(file, reading, flags.stream as boolean | undefined), reading);
  const evaluation = evaluateData(model, data, pick({ ...scoringOptions, ...measureFlags }, flags));
  if (flags.json) printJson(evaluation);
  else print([`${formatSections(labelledSections(evaluation, "Evaluation", model.summary()))}\n`]);
  printNotes(readingNotes(model, data, reading, true));
  printWarnings(evaluation.warnings);
}
