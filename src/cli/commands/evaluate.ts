import { once } from "../../core/once.js";
import { readOptions } from "../../io/options.js";
import { evaluationSections } from "../../present/tables/evaluation.js";
import { formatSections } from "../../present/tables/text.js";
import { type Exhibit, reportExhibit } from "../exhibits.js";
import { type Flags, pick } from "../flags.js";
import { checkInputs, parseDataFor, readModel } from "../input.js";
import { printNotes, printWarnings } from "../messages.js";
import { readingNotes } from "../notes.js";
import { MOST_WHOLE, openInput } from "../opening.js";
import { measureFlags, scoringOptions } from "../options.js";
import { checkOutputs, print, printJson } from "../output.js";
import { evaluateData } from "../testing.js";

/** `fastlogit evaluate`. */
export async function runEvaluate(modelFile: string, file: string, flags: Flags): Promise<void> {
  const exhibits = [...reportExhibit(flags.report as string | undefined), ...((flags.plot ?? []) as Exhibit[])];
  checkInputs([modelFile, file]);
  checkOutputs(exhibits, [modelFile, file]);
  const model = readModel(modelFile);
  const reading = pick(readOptions, flags);
  const mostWhole = exhibits.length > 0 ? MOST_WHOLE : undefined;
  const input = await openInput(file, reading, flags.stream as boolean | undefined, mostWhole);
  const data = await parseDataFor(model, input, reading);
  const options = pick({ ...scoringOptions, ...measureFlags }, flags);
  const evaluation = evaluateData(model, data, options);
  const tables = once(() => evaluationSections(evaluation, "Evaluation", model.summary()));
  if (exhibits.length > 0) {
    const { writeTestExhibits } = await import("../render.js");
    await writeTestExhibits(exhibits, model, { data, evaluation, options, tables: tables() });
  }
  if (flags.json) printJson(evaluation);
  else print([`${formatSections(tables())}\n`]);
  printNotes(readingNotes(model, data, reading, true));
  printWarnings(evaluation.warnings);
}
