// The options that only the command line has.

import * as v from "valibot";
import type { Declaration } from "../core/options.js";
import { flag, recordOf, text, wholeFrom } from "../core/schema.js";
import { cellOptions } from "../design/options.js";
import { compactOptions } from "../model/compact.js";
import { intervalOptions, predictOptions } from "../model/scoring-options.js";
import { measureOptions } from "../validation/evaluation-options.js";

/** The schema of every flag that names a file. */
export const pathSchema = v.pipe(v.string(), v.nonEmpty());
const json = { schema: flag, help: "Print JSON, and nothing else, on standard output." };

/** What `fit` does with its model. */
export const resultOptions = {
  json,
  save: { schema: pathSchema, takes: "a path", help: "Save the model to this file." },
  threshold: {
    ...predictOptions.threshold,
    help: "With --save: the saved model predicts the event above this probability.",
  },
  compact: {
    ...compactOptions.precision,
    help: "With --save: keep only what scoring needs, in a byte for each weight or in four.",
  },
  report: {
    schema: pathSchema,
    takes: "a path",
    help: "Write a report with a table for a paper, a sentence for each effect and plots: FILE.html; or, without plots, FILE.docx or FILE.md.",
  },
  title: { schema: text, help: "The report's heading. Default: the kind of model and its outcome." },
  crude: { schema: flag, help: "Whether the report also fits each predictor alone. Default: it does." },
  at: {
    schema: recordOf(text),
    help: "With --plot: where effect holds the other columns, and what ratios compares with, as in age=60,sex=male. Default: the medians and commonest levels.",
  },
  test: {
    schema: pathSchema,
    takes: "a path, or a share between 0 and 1",
    help: "Evaluate on this file; or, given a share such as 0.2, on that much of the data, held out from the fit.",
  },
  curves: {
    schema: flag,
    help: "With --test: add the sensitivity, specificity, precision and net benefit at each threshold.",
  },
  validate: {
    schema: wholeFrom(1),
    help: "Correct the AUC, Brier score and calibration slope for optimism, with this many bootstrap samples, such as 200.",
  },
  repeat: {
    schema: wholeFrom(1),
    help: "Fit and test with this many seeds, and report the mean.",
  },
} satisfies Record<string, Declaration>;

/** The options of `fit` that are models, which the command line reads from files. */
export const modelFileOptions = {
  warmStart: { schema: pathSchema, takes: "a path", help: "Start from this saved model. Only the speed changes." },
} satisfies Record<string, Declaration>;

/** How `predict` and `evaluate` score rows. */
export const scoringOptions = {
  threshold: predictOptions.threshold,
  ...cellOptions,
} satisfies Record<string, Declaration>;

/** Where `predict` writes. */
export const outputOptions = {
  output: { schema: pathSchema, takes: "a path", help: "Write the CSV to this file. Default: standard output." },
} satisfies Record<string, Declaration>;

/** The confidence intervals of `predict`. */
export const predictionIntervalOptions = {
  interval: { schema: flag, help: "Add the standard error and the confidence interval of each probability or mean." },
  confidence: intervalOptions.confidence,
} satisfies Record<string, Declaration>;

/** What `evaluate` measures. */
export const measureFlags = { ...measureOptions, curves: { ...measureOptions.curves, schema: flag } } satisfies Record<
  string,
  Declaration
>;

/** How `evaluate` and `summary` print. */
export const printOptions = { json } satisfies Record<string, Declaration>;

/** Where `evaluate` writes. */
export const evaluationFileOptions = {
  report: {
    ...resultOptions.report,
    help: "Write the measures with their plots to FILE.html; or, without plots, to FILE.docx or FILE.md.",
  },
} satisfies Record<string, Declaration>;

/** Where `describe` writes. */
export const tableFileOptions = {
  report: { schema: pathSchema, takes: "a path", help: "Write the table to FILE.docx, FILE.html or FILE.md." },
} satisfies Record<string, Declaration>;
