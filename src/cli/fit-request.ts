// What `fit` is asked to do, with all the checks that need no data.

import { isNumeral } from "../design/level-spelling.js";
import { type ReadOptions, readOptions } from "../io/options.js";
import type { Model } from "../model/model.js";
import { checkCombinations } from "../problem/option-rules.js";
import { type FitOptions, fitOptions } from "../problem/options.js";
import type { MeasureOptions } from "../validation/evaluation-options.js";
import { ALONG_COLUMN, type Exhibit, exhibitsOf, type Presentation } from "./exhibits.js";
import { type Flags, type OptionsOf, pick } from "./flags.js";
import { checkGaps } from "./formula.js";
import { checkInputs, readModel } from "./input.js";
import type { MarginRequest } from "./margins.js";
import { UsageError } from "./messages.js";
import { modelFileOptions, resultOptions } from "./options.js";
import { checkOutputs } from "./output.js";
import { wordError } from "./vocabulary.js";

type ResultFlags = OptionsOf<typeof resultOptions>;

/** The flags of `fit`, sorted by their job. */
export interface FitRequest {
  options: FitOptions;
  /** How the test is evaluated. */
  measuring: MeasureOptions;
  reading: ReadOptions;
  exhibits: Exhibit[];
  presentation: Presentation;
  save: string | undefined;
  /** What is saved of the fitted model. */
  toSave(model: Model): Model;
  /** `--test` gives a share of the rows or a file, never both. */
  share: number | undefined;
  testFile: string | undefined;
  repeat: number | undefined;
  margins: MarginRequest[];
  /** The number of bootstrap samples. */
  validate: number | undefined;
}

/** Reads the flags of `fit`. Refuses wrong usage, and outputs that cannot be written. */
export function fitRequestOf(file: string, formula: string | undefined, flags: Flags): FitRequest {
  const results = pick(resultOptions, flags);
  const { save, threshold, compact, report, title, crude, at, repeat, curves, validate } = results;
  const { share, testFile } = testOf(results);
  checkSaving(results);
  const toSave = (model: Model): Model => {
    const decided = threshold === undefined ? model : model.withThreshold(threshold);
    return compact ? decided.compact({ precision: compact }) : decided;
  };
  const { warmStart } = pick(modelFileOptions, flags);
  const options = { ...pick(fitOptions, flags), warmStart: warmStart === undefined ? undefined : readModel(warmStart) };
  checkUsage(options);
  if (formula !== undefined) checkGaps(formula);
  const exhibits = exhibitsOf(report, flags.plot as Exhibit[] | undefined, options);
  checkPresentation(results, exhibits);
  if (exhibits.some(({ kind }) => kind === "trace")) options.trace ??= "epoch";
  const margins = (flags.margins ?? []) as MarginRequest[];
  const inputs = testFile === undefined ? [file] : [file, testFile];
  checkInputs(inputs);
  checkOutputs([...(save === undefined ? [] : [{ flag: "--save", path: save }]), ...exhibits], inputs);
  return {
    options,
    measuring: { curves, confidence: options.confidence },
    reading: pick(readOptions, flags),
    exhibits,
    presentation: { title, crude, at: at ?? {} },
    save,
    toSave,
    share,
    testFile,
    repeat,
    margins,
    validate,
  };
}

/** Whether `--test` gives a share or a file. Refuses the flags that need a test, if there is none. */
function testOf({ test, repeat, curves }: ResultFlags): Pick<FitRequest, "share" | "testFile"> {
  if ((repeat !== undefined || curves) && test === undefined) {
    throw new UsageError(`--${curves ? "curves" : "repeat"} needs --test, with a file or a share.`);
  }
  if (test === undefined || !isNumeral(test)) return { share: undefined, testFile: test };
  const share = Number(test);
  if (share > 0 && share < 1) return { share, testFile: undefined };
  throw new UsageError(`--test takes a file, or a share between 0 and 1 such as 0.2. For a file, write ./${test}.`);
}

function checkSaving({ save, threshold, compact }: ResultFlags): void {
  if (save === "-") throw new UsageError("--save needs a path, since the results go to standard output.");
  if (save === undefined && (threshold ?? compact) !== undefined)
    throw new UsageError(`--${compact ? "compact" : "threshold"} changes the saved model, so it needs --save.`);
}

function checkPresentation({ report, title, crude, at }: ResultFlags, exhibits: Exhibit[]): void {
  if (report === undefined && (title ?? crude) !== undefined)
    throw new UsageError(`--${title === undefined ? "crude" : "title"} changes the report, so it needs --report.`);
  if (at && !exhibits.some(({ kind }) => ALONG_COLUMN.includes(kind)))
    throw new UsageError("--at needs --plot effect or --plot ratios.");
}

/** Options that never go together are wrong usage, and need no data to show it. */
function checkUsage(options: FitOptions): void {
  try {
    checkCombinations(options, true);
  } catch (cause) {
    throw new UsageError(wordError(cause), { cause });
  }
}
