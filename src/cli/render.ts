// Draws and writes the files of --report and --plot.
import { FastlogitError, refuseOption } from "../core/error.js";
import { once } from "../core/once.js";
import type { Warning } from "../core/warning.js";
import { column, phrase } from "../core/wording.js";
import { fitPath, type Model } from "../index.js";
import { assess } from "../present/inputs/assessment.js";
import { observe } from "../present/inputs/observations.js";
import { classifierViewOf, viewOf } from "../present/inputs/view.js";
import { drawCalibration } from "../present/plots/calibration.js";
import { columnsOf, drawableColumns, sceneOf } from "../present/plots/columns.js";
import { drawDecisionCurve } from "../present/plots/decision.js";
import { drawPrecisionRecall } from "../present/plots/precision-recall.js";
import { allEffects, curvesOf, drawRatios } from "../present/plots/ratios.js";
import { drawResiduals } from "../present/plots/residuals.js";
import { drawRoc } from "../present/plots/roc.js";
import { composeEvaluation, composeReport } from "../present/report/document.js";
import { FORMATS } from "../present/report/formats.js";
import type { Tested } from "../present/report/performance.js";
import type { Section } from "../present/tables/section.js";
import type { FitOptions } from "../problem/options.js";
import { refuseStream } from "../problem/stream-limits.js";
import * as plots from "../report.js";
import type { Validation } from "../results/validation.js";
import type { CHECK_NAMES, Exhibit, Presentation } from "./exhibits.js";
import { type Data, type Spooled, shapedFor } from "./input.js";
import { failLater } from "./messages.js";
import { writeWhole } from "./output.js";
import { cellsOf } from "./typed-cells.js";
import { COMMAND, wordError } from "./vocabulary.js";

/** A model's test, on rows that may have been streamed. */
export interface Test extends Omit<Tested, "rows"> {
  data: Data | Spooled;
}

/** A model, and all that went into it. */
export interface Fitted {
  model: Model;
  formula: string;
  /** The rows that were fitted, without any that `--test` held out. */
  training: Data | Spooled;
  options: FitOptions;
  test: Test | undefined;
  validation: Validation | undefined;
  /** The tables of `--contrast` and `--margins`. */
  tables: Section[];
  /** The model's warnings, the test's and the validation's. */
  warnings: Warning[];
}

type Content = string | Uint8Array;

const CHECKS: Record<(typeof CHECK_NAMES)[number], typeof drawRoc> = {
  roc: drawRoc,
  "precision-recall": drawPrecisionRecall,
  calibration: drawCalibration,
  decision: drawDecisionCurve,
  residuals: drawResiduals,
};

/** Writes the report and the plots of a fit. */
export function writeFitExhibits(
  exhibits: readonly Exhibit[],
  { title, crude, at }: Presentation,
  fitted: Fitted,
): Promise<void> {
  const { model, training, options, test, validation, tables, warnings } = fitted;
  const rows = (): Data => inMemory(training);
  const report = once(() => {
    const tested = test && { ...test, rows: "table" in test.data ? undefined : shapedFor(model, test.data) };
    const settings = { title, crude, fitOptions: options, validation, vocabulary: COMMAND };
    return composeReport(model, rows(), settings, { tables, test: tested, warnings });
  });
  return writeEach(exhibits, async ({ kind, predictor }) => {
    if (isKeyOf(FORMATS, kind)) return FORMATS[kind](await report());
    if (isKeyOf(CHECKS, kind)) return drawCheck(kind, model, test ?? { data: training });
    return {
      forest: () => plots.plotForest(model),
      effect: () => renderEffect(model, rows(), predictor, at),
      ratios: () => renderRatios(model, rows(), predictor, at),
      boundary: () => plots.plotBoundary(model, rows()),
      trace: () => plots.plotTrace(model),
      cv: () => plots.plotCrossValidation(model),
      path: () => renderPath(fitted),
    }[kind]();
  });
}

/** Writes the report and the plots of `evaluate`. */
export function writeTestExhibits(exhibits: readonly Exhibit[], model: Model, test: Test): Promise<void> {
  return writeEach(exhibits, async ({ kind }) => {
    if (!isKeyOf(FORMATS, kind)) return drawCheck(kind as keyof typeof CHECKS, model, test);
    return FORMATS[kind](composeEvaluation(model, { ...test, rows: shapedFor(model, inMemory(test.data)) }, COMMAND));
  });
}

function isKeyOf<T extends object>(record: T, key: PropertyKey): key is keyof T {
  return Object.hasOwn(record, key);
}

function inMemory(data: Data | Spooled): Data {
  return "table" in data ? refuseStream({ job: ["It"], remedy: "leave it out" }) : data;
}

function drawCheck(kind: keyof typeof CHECKS, model: Model, { data, options }: Pick<Test, "data" | "options">): string {
  const view = kind === "residuals" ? viewOf(model) : classifierViewOf(model, `${kind} plot`);
  return CHECKS[kind](assess(view, shapedFor(model, inMemory(data)), options), {});
}

/** One `--at` serves all plots, so each leaves out the column that it runs along. */
function renderEffect(model: Model, rows: Data, given: string | undefined, at: Presentation["at"]): string {
  const predictor = given ?? drawableColumns(model).at(0)?.name;
  const held = Object.fromEntries(Object.entries(at).filter(([name]) => name !== predictor));
  return plots.plotEffect(model, rows, { predictor, at: cellsOf(model, held) });
}

function renderRatios(model: Model, rows: Data, given: string | undefined, at: Presentation["at"]): string {
  const scene = sceneOf(viewOf(model), observe(model, rows));
  const sets = allEffects(scene);
  const [predictor] = given === undefined ? curvesOf(sets).keys() : [given];
  const unknown = Object.keys(at).find((name) => !columnsOf(model).some((one) => one.name === name));
  if (unknown !== undefined) refuseOption(phrase`--at names ${column(unknown)}, which the model does not read.`);
  const reference = Object.hasOwn(at, predictor) ? Number(at[predictor]) : undefined;
  return drawRatios(scene, sets, { predictor, reference });
}

/** The path of the penalty that is `auto`; or else of the only one that is given; or else of `l1`. */
async function renderPath({ model, formula, training, options }: Fitted): Promise<string> {
  const data = inMemory(training);
  const { l1, l2 } = options;
  const varied = l1 !== "auto" && (l2 === "auto" || (l2 && !l1)) ? "l2" : "l1";
  const { penalty } = model.summary();
  // "auto" changes the default of `standardize`, and the path must pass through the fitted model.
  const standardize = penalty?.standardize ?? options.standardize;
  const settings: FitOptions = { ...options, standardize, [varied]: "auto", trace: undefined, warmStart: undefined };
  const path = await ("x" in data ? fitPath(data, settings) : fitPath(formula, data, settings));
  return plots.plotPath(path, {
    chosen: penalty?.[varied] || undefined,
    data: options.standardize ? data : undefined,
  });
}

/** Writes each file that can be made, so that one plot does not cost the user the rest. */
async function writeEach(exhibits: readonly Exhibit[], render: (exhibit: Exhibit) => Promise<Content>): Promise<void> {
  for (const exhibit of exhibits) {
    try {
      await writeWhole(exhibit.path, [await render(exhibit)]);
    } catch (cause) {
      if (!(cause instanceof FastlogitError)) throw cause;
      failLater(`"${exhibit.path}" was not written. ${wordError(cause)}`);
    }
  }
}
