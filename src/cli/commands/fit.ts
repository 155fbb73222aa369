import { distinctWarnings, type Warning } from "../../core/warning.js";
import { validate } from "../../index.js";
import { sectionsOf } from "../../model/printed.js";
import { contrastSections, marginSections } from "../../present/tables/questions.js";
import { formatSections } from "../../present/tables/text.js";
import { validationSections } from "../../present/tables/validation.js";
import { refuseStream } from "../../problem/stream-limits.js";
import type { Validation } from "../../results/validation.js";
import { contrastsOf } from "../contrasts.js";
import { type FitRequest, fitRequestOf } from "../fit-request.js";
import { fitEachSeed, type Material } from "../fitting.js";
import type { Flags } from "../flags.js";
import { defaultFormula, withQuotingAdvice } from "../formula.js";
import { columnNames, type Data, parseData, type Spooled } from "../input.js";
import { marginsOfFit } from "../margins.js";
import { printNotes, printWarnings, UsageError } from "../messages.js";
import { multinomialCommand } from "../multinomial-command.js";
import { readingNotes } from "../notes.js";
import { MOST_WHOLE, openInput } from "../opening.js";
import { print, printJson, writeWhole } from "../output.js";
import { withProgress } from "../progress.js";
import { streamingWarnings } from "../streaming.js";
import { FOR_UNSEEN_LEVELS, meanOf, testSections } from "../testing.js";
import { COMMAND } from "../vocabulary.js";

/** `fastlogit fit`. `words` are the command's own, as typed. */
export async function runFit(file: string, given: string | undefined, flags: Flags, words: string[]): Promise<void> {
  const request = fitRequestOf(file, given, flags);
  const { options, exhibits, save, repeat } = request;
  const material = await readMaterial(file, given, request, flags.stream as boolean | undefined);
  const { formula, data } = material;
  const { model, training, test, runs, laterWarnings } = await withProgress((onProgress) =>
    fitEachSeed(material, request, onProgress),
  ).catch((error) => {
    throw withQuotingAdvice(error, formula, columnNames(data));
  });

  if (save !== undefined) await writeWhole(save, [`${JSON.stringify(request.toSave(model))}\n`]);
  const summary = model.summary();
  const tested = repeat === undefined ? runs.at(0) : meanOf(runs);
  const contrasts = contrastsOf(model, flags);
  const margins = await marginsOfFit(model, training, request.margins);
  const validation = await validationOfFit(formula, training, request);
  const answers = [...contrastSections(contrasts, summary), ...margins.flatMap((one) => marginSections(one, summary))];
  const testTables = tested ? testSections(tested, summary) : [];
  const tests = [...answers, ...(validation ? validationSections(validation) : []), ...testTables];
  const ofSeeds = withNewKinds(summary.warnings, laterWarnings);
  const ofStreaming = "table" in data ? streamingWarnings(data, summary, options) : [];
  const withTest = withNewKinds(ofSeeds, tested?.warnings ?? []);
  const warnings = distinctWarnings([...withTest, ...(validation?.warnings ?? []), ...ofStreaming]);
  // Files come before the tables, since a reader such as `head` may end the process while those are printed.
  if (exhibits.length > 0) {
    const { writeFitExhibits } = await import("../render.js");
    const [evaluation] = runs;
    const scoring = { ...request.measuring, ...(evaluation?.unseenRows !== undefined && FOR_UNSEEN_LEVELS) };
    const chosenRows = options.cv?.time === undefined ? "random" : "latest";
    await writeFitExhibits(exhibits, request.presentation, {
      model,
      formula,
      training,
      options,
      test: test && {
        data: test,
        evaluation,
        options: scoring,
        tables: testTables,
        holdout: request.share === undefined ? undefined : chosenRows,
      },
      validation,
      tables: answers,
      warnings,
    });
  }
  if (flags.json)
    printJson({
      ...summary,
      warnings: [...ofSeeds, ...ofStreaming],
      contrasts,
      margins: margins.length > 0 ? margins : undefined,
      validation,
      test: tested,
      trace: options.trace && model.trace,
    });
  else print([`${formatSections([...sectionsOf(model, { summary, vocabulary: COMMAND }), ...tests])}\n`]);
  printNotes(readingNotes(model, data, request.reading, false));
  printWarnings(warnings, ({ code }) => (code === "non-parallel" ? multinomialCommand(words) : undefined));
}

/** The bootstrap of `--validate`, on the rows that were fitted. */
async function validationOfFit(
  formula: string,
  data: Data | Spooled,
  request: FitRequest,
): Promise<Validation | undefined> {
  if (request.validate === undefined) return undefined;
  if ("table" in data) refuseStream({ job: ["--validate"], remedy: "leave it out" });
  return withProgress((onProgress) => {
    const options = { ...request.options, resamples: request.validate, onProgress };
    return "x" in data ? validate(data, options) : validate(formula, data, options);
  });
}

async function readMaterial(
  file: string,
  given: string | undefined,
  request: FitRequest,
  stream: boolean | undefined,
): Promise<Material> {
  const { reading, share, testFile, exhibits } = request;
  const mostWhole = exhibits.length > 0 ? MOST_WHOLE : undefined;
  // The test file is opened first, so that a wrong path is refused before a long read.
  const testInput =
    testFile === undefined
      ? undefined
      : await openInput(testFile, reading, stream === false ? false : undefined, mostWhole);
  const needsRows = share !== undefined || exhibits.length > 0 || request.margins.length > 0 || !!request.validate;
  const input = await openInput(file, reading, stream, needsRows ? MOST_WHOLE : undefined);
  if (share !== undefined && "parts" in input)
    refuseStream({ job: [`--test ${share}`], remedy: "give --test a file of its own" });
  const data = await parseData(input, reading);
  if ("x" in data && given !== undefined) {
    throw new UsageError("A LIBSVM file has no named columns. Fit it without a formula.");
  }
  const formula = "x" in data ? "" : (given ?? defaultFormula(columnNames(data)));
  return { formula, data, testInput, mayLoad: !stream };
}

/** Later runs repeat the first one's warnings with other numbers, so only their new kinds are added. */
function withNewKinds(first: readonly Warning[], later: readonly Warning[]): Warning[] {
  const all = [...first];
  for (const warning of later) if (!all.some(({ code }) => code === warning.code)) all.push(warning);
  return all;
}
