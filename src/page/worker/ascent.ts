import { type Diagnostic, type FitOptions, fit, type Model, type TracePoint } from "fastlogit";
import type { FileTable } from "fastlogit/io";
import { plotBoundary, plotTrace } from "fastlogit/report";
import { inFormula } from "../../shell/column-names.js";
import { METHODS, stepsFor } from "../ascent/methods.js";
import type { Analysis, Cleaning, Source } from "../protocol.js";
import type { OnProgress } from "./models.js";
import { noticesOf } from "./notices.js";
import { type Scaling, scalingOf, standardizedTerm, UNSCALED } from "./scaling.js";
import { tableOf } from "./tables.js";

/** What the view asks for. */
export interface AscentRequest {
  source: Source;
  /** The class, and the two predictors. */
  columns: string[];
  /** The codes for missing values. */
  cleaning: Cleaning;
  method: string;
  /** Without a rate, the steps are chosen to suit the data. */
  steps: Pick<FitOptions, "rate" | "decay" | "epochs" | "init">;
  standardize: boolean;
}

/** A run that has ended. */
export interface AscentResult {
  analysis: Analysis;
  frames: number;
  isConverged: boolean;
  warnings: Diagnostic[];
  /** The least loss that any weights give. Separable data have none. */
  bestLoss: number | undefined;
}

/** One moment of a run, and its pictures as SVG. */
export interface Frame {
  point: TracePoint;
  plots: { boundary: string; trace: string };
}

/** The picture's height over its width, and the least height at which its axes can be read. */
const [SHAPE, LEAST_HEIGHT] = [0.95, 380];

let run: { request: AscentRequest; table: FileTable; scalings: Scaling[]; model: Model; best: Model } | undefined;

function formulaOf([outcome]: string[], terms: string[]): string {
  return `${inFormula(outcome)} ~ ${terms.join(" + ")}`;
}

/** A model of the columns as they are. */
function fitRaw({ columns, cleaning }: AscentRequest, table: FileTable, options: FitOptions): Promise<Model> {
  return fit(formulaOf(columns, columns.slice(1).map(inFormula)), table, { ...cleaning, ...options });
}

/** Runs gradient ascent, and keeps its trace for `draw`. */
export async function ascend(request: AscentRequest, onProgress: OnProgress): Promise<AscentResult> {
  const { source, columns, cleaning, steps, standardize } = request;
  const table = await tableOf(source);
  const best = await fitRaw(request, table, { inference: "none" });
  const { status, objective, cases } = best.summary();
  const predictors = columns.slice(1);
  const measured = predictors.map((name) => scalingOf(table, name, cleaning));
  const squaredLength = measured.reduce(
    (sum, { mean, spread }) => sum + (standardize ? 1 : mean ** 2 + spread ** 2),
    1,
  );
  const method = METHODS[request.method];
  const suited = steps.rate === undefined && stepsFor(method, cases.used, squaredLength);
  const options = { ...method.options, ...steps, ...suited, ...cleaning };
  const terms = predictors.map((name, k) => (standardize ? standardizedTerm(name, measured[k]) : inFormula(name)));
  const formula = formulaOf(columns, terms);
  const model = await fit(formula, table, { ...options, trace: "update", onProgress });
  run = { request, table, scalings: standardize ? measured : [UNSCALED, UNSCALED], model, best };
  const summary = model.summary();
  return {
    analysis: { source, formula, options },
    frames: model.trace?.length ?? 0,
    isConverged: summary.status === "converged",
    warnings: noticesOf(summary.warnings),
    bestLoss: status === "separated" ? undefined : objective,
  };
}

/** One point of the last run's trace, with pictures that are `width` pixels wide. */
export async function draw({ frame, width }: { frame: number; width: number }): Promise<Frame | undefined> {
  const point = run?.model.trace?.[frame];
  if (!run || !point) return undefined;
  const { request, table, scalings, model, best } = run;
  const size = { width, height: Math.max(LEAST_HEIGHT, Math.round(SHAPE * width)) };
  const names = ["Intercept", ...request.columns.slice(1)];
  const trace = plotTrace(model, { ...size, title: "Weights and loss", upTo: frame + 1, names });
  const coefficients = scalings.map(({ spread }, k) => point.weights[k + 1] / spread);
  const intercept = scalings.reduce((rest, { mean }, k) => rest - coefficients[k] * mean, point.weights[0]);
  const soFar = await fitRaw(request, table, { solver: "gd", epochs: 0, init: [intercept, ...coefficients] });
  const name = best.summary().status === "separated" ? "a boundary that splits the classes" : "the best boundary";
  return { point, plots: { boundary: plotBoundary(soFar, table, { ...size, compare: { model: best, name } }), trace } };
}
