import type { Warning } from "../../core/summary.js";
import { fit, type Model } from "../../index.js";
import { readOptions } from "../../io/options.js";
import { checkCombination, checkInference } from "../../models/combinations.js";
import { type FitOptions, fitOptions } from "../../models/options.js";
import { summarySections } from "../../tables/summary.js";
import { formatSections } from "../../tables/text.js";
import { type Exhibit, exhibitsOf } from "../exhibits.js";
import { isNumeral } from "../flag-values.js";
import { type Flags, pick } from "../flags.js";
import { checkGaps, defaultFormula, outcomeOf, withQuotingAdvice } from "../formula.js";
import { holdOut } from "../holdout.js";
import { checkInputs, type Data, parseData, parseDataFor, type Spooled } from "../input.js";
import { printWarnings, refuse, UsageError } from "../messages.js";
import { MOST_WHOLE, openInput } from "../opening.js";
import { resultOptions } from "../options.js";
import { checkOutputs, print, printJson, writeWhole } from "../output.js";
import { withProgress } from "../progress.js";
import { multinomialCommand } from "../shell.js";
import { fitSpooled, needsAllRows, streamingWarnings } from "../streaming.js";
import { meanOf, type Run, testModel, testSections } from "../testing.js";

/** `fastlogit fit`. `words` are the command's own, as typed. */
export async function runFit(file: string, given: string | undefined, flags: Flags, words: string[]): Promise<void> {
  const { json, save, report, test, repeat } = pick(resultOptions, flags);
  const share = test !== undefined && isNumeral(test) ? Number(test) : undefined;
  const testFile = share === undefined ? test : undefined;
  const inputs = testFile === undefined ? [file] : [file, testFile];
  if (share !== undefined && !(share > 0 && share < 1)) {
    throw new UsageError(`--test takes a file, or a share between 0 and 1 such as 0.2. For a file, write ./${test}.`);
  }
  if (repeat !== undefined && test === undefined)
    throw new UsageError("--repeat needs --test, with a file or a share.");
  if (save === "-") throw new UsageError("--save needs a path, since the results go to standard output.");
  const options = pick(fitOptions, flags);
  checkUsage(options);
  if (given !== undefined) checkGaps(given);
  const exhibits = exhibitsOf(report, flags.plot as Exhibit[] | undefined, options);
  if (exhibits.some(({ kind }) => kind === "trace")) options.trace ??= "epoch";
  checkInputs(inputs);
  checkOutputs([...(save === undefined ? [] : [{ flag: "--save", path: save }]), ...exhibits], inputs);

  const reading = pick(readOptions, flags);
  const stream = flags.stream as boolean | undefined;
  const testInput =
    testFile === undefined ? undefined : await openInput(testFile, reading, stream === false ? false : undefined);
  const needsRows = share !== undefined || exhibits.length > 0;
  const input = await openInput(file, reading, stream, needsRows ? MOST_WHOLE : undefined);
  if (share !== undefined && "parts" in input) throw needsAllRows(`--test ${test}`, "Give --test a file of its own");
  const data = await parseData(input, reading);
  if ("x" in data && given !== undefined) {
    throw new UsageError("A LIBSVM file has no named columns. Fit it without a formula.");
  }
  const names = "x" in data ? [] : ("table" in data ? data.table : data).names;
  const formula = "x" in data ? "" : (given ?? defaultFormula(names));
  const runs: Run[] = [];
  const warnings: Warning[] = [];
  let testData: Data | Spooled | undefined;

  async function fitAndTest(settings: FitOptions): Promise<{ model: Model; training: Data | Spooled }> {
    const split =
      share === undefined || "table" in data ? undefined : holdOut(data, outcomeOf(data, formula), share, settings);
    const training = split?.training ?? data;
    const model = await ("table" in training
      ? fitSpooled(formula, training, settings, !stream)
      : "x" in training
        ? fit(training, settings)
        : fit(formula, training, settings));
    testData = split?.test ?? testData ?? (testInput && (await parseDataFor(model, testInput, reading)));
    if (testData) runs.push(testModel(model, testData, settings.seed ?? 0));
    return { model, training };
  }

  const { model, training } = await withProgress(async (onProgress) => {
    const settingsOf = (run: number): FitOptions => ({
      ...options,
      seed: (options.seed ?? 0) + run,
      onProgress:
        onProgress && ((progress) => onProgress({ ...progress, fraction: (run + progress.fraction) / (repeat ?? 1) })),
    });
    const first = await fitAndTest(settingsOf(0));
    for (let run = 1; run < (repeat ?? 1); run++)
      warnings.push(...(await fitAndTest(settingsOf(run))).model.summary().warnings);
    return first;
  }).catch((error) => {
    throw withQuotingAdvice(error, formula, names);
  });

  if (save !== undefined) await writeWhole(save, [`${JSON.stringify(model)}\n`]);
  const summary = model.summary();
  const tested = repeat === undefined ? runs.at(0) : meanOf(runs);
  const tests = tested ? testSections(tested, summary) : [];
  const allWarnings = withNewKinds(summary.warnings, [...warnings, ...(tested?.warnings ?? [])]);
  if ("table" in data) allWarnings.push(...streamingWarnings(data, summary, options));
  // Files come before the tables, since a reader such as `head` may end the process while those are printed.
  if (exhibits.length > 0) {
    const { writeExhibits } = await import("../render.js");
    const rows = (): Data => {
      if ("table" in training) throw needsAllRows("It", "Leave it out");
      return training;
    };
    const fitted = { model, formula, rows, options, tests, warnings: allWarnings };
    for (const refusal of await writeExhibits(exhibits, fitted)) refuse(refusal);
  }
  if (json) printJson({ ...summary, test: tested, trace: options.trace && model.trace });
  else print([`${formatSections([...summarySections({ ...summary, warnings: [] }), ...tests])}\n`]);
  printWarnings(allWarnings, ({ code }) => (code === "non-parallel" ? multinomialCommand(words) : undefined));
}

/** Options that never go together are wrong usage, and need no data to show it. */
function checkUsage(options: FitOptions): void {
  try {
    checkCombination(options);
    checkInference(options, true);
  } catch (cause) {
    throw new UsageError((cause as Error).message, { cause });
  }
}

/** Later runs repeat the first one's warnings with other numbers, so only their new kinds are added. */
function withNewKinds(first: readonly Warning[], later: readonly Warning[]): Warning[] {
  const all = [...first];
  for (const warning of later) if (!all.some(({ code }) => code === warning.code)) all.push(warning);
  return all;
}
