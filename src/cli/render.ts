// Draws and writes the files of --report and --plot.
import { FastlogitError } from "../core/error.js";
import type { Warning } from "../core/warning.js";
import { fitPath, type Model } from "../index.js";
import { composeReport } from "../present/report/document.js";
import { FORMATS } from "../present/report/formats.js";
import type { Section } from "../present/tables/section.js";
import type { FitOptions } from "../problem/options.js";
import * as plots from "../report.js";
import type { Exhibit } from "./exhibits.js";
import type { Data } from "./input.js";
import { writeWhole } from "./output.js";
import { COMMAND, wordError } from "./vocabulary.js";

/** A model, and all that went into it. */
export interface Fitted {
  model: Model;
  formula: string;
  /** The rows that were fitted, without any that `--test` held out. It refuses if they were streamed. */
  rows(): Data;
  options: FitOptions;
  /** The tables of `--test`. */
  tests: Section[];
  /** The model's warnings and the test's. */
  warnings: Warning[];
}

type Renderer = (fitted: Fitted, exhibit: Exhibit) => string | Promise<string | Uint8Array>;

const renderers: Record<Exhibit["kind"], Renderer> = {
  html: async (fitted) => FORMATS.html(await reportOf(fitted)),
  markdown: async (fitted) => FORMATS.markdown(await reportOf(fitted)),
  docx: async (fitted) => FORMATS.docx(await reportOf(fitted)),
  forest: ({ model }) => plots.plotForest(model),
  effect: ({ model, rows }, { predictor }) => plots.plotEffect(model, rows(), { predictor }),
  boundary: ({ model, rows }) => plots.plotBoundary(model, rows()),
  roc: ({ model, rows }) => plots.plotRoc(model, rows()),
  "precision-recall": ({ model, rows }) => plots.plotPrecisionRecall(model, rows()),
  calibration: ({ model, rows }) => plots.plotCalibration(model, rows()),
  residuals: ({ model, rows }) => plots.plotResiduals(model, rows()),
  trace: ({ model }) => plots.plotTrace(model),
  cv: ({ model }) => plots.plotCrossValidation(model),
  path: renderPath,
};

async function reportOf({ model, rows, options, tests, warnings }: Fitted) {
  return composeReport(model, rows(), { fitOptions: options, vocabulary: COMMAND }, { tables: tests, warnings });
}

/** The path of the penalty that is `auto`; or else of the only one that is given; or else of `l1`. */
async function renderPath({ model, formula, rows, options }: Fitted): Promise<string> {
  const data = rows();
  const { l1, l2 } = options;
  const varied = l1 !== "auto" && (l2 === "auto" || (l2 && !l1)) ? "l2" : "l1";
  const settings: FitOptions = { ...options, [varied]: "auto", trace: undefined, warmStart: undefined };
  const path = await ("x" in data ? fitPath(data, settings) : fitPath(formula, data, settings));
  return plots.plotPath(path, {
    chosen: model.summary().penalty?.[varied] || undefined,
    data: options.standardize ? data : undefined,
  });
}

/** Writes each file that can be made. Returns why any others cannot, so that one plot does not cost the user the rest. */
export async function writeExhibits(exhibits: readonly Exhibit[], fitted: Fitted): Promise<string[]> {
  const refusals: string[] = [];
  for (const exhibit of exhibits) {
    try {
      await writeWhole(exhibit.path, [await renderers[exhibit.kind](fitted, exhibit)]);
    } catch (cause) {
      if (!(cause instanceof FastlogitError)) throw cause;
      refusals.push(`"${exhibit.path}" was not written. ${wordError(cause)}`);
    }
  }
  return refusals;
}
