import { fit, type Model, type Progress, type TracePoint } from "fastlogit";
import type { FileTable } from "fastlogit/io";
import { plotBoundary, plotTrace } from "fastlogit/report";
import type { Analysis } from "../protocol.js";
import { tableOf } from "./tables.js";

/** One moment of a run, and its pictures as SVG. */
export interface Frame {
  point: TracePoint;
  plots: { boundary: string; trace: string };
}

/** The picture's height over its width, and the least height at which its axes can be read. */
const [SHAPE, LEAST_HEIGHT] = [0.95, 380];

let run: { formula: string; table: FileTable; model: Model } | undefined;

/** Runs gradient ascent, and keeps its trace for `draw`. */
export async function ascend({ source, formula, options }: Analysis, onProgress: (progress: Progress) => void) {
  const table = await tableOf(source);
  const model = await fit(formula, table, { ...options, trace: "update", onProgress });
  run = { formula, table, model };
  return { frames: model.trace?.length ?? 0, notes: model.summary().warnings.map(({ message }) => message) };
}

/** One point of the last run's trace, with pictures that are `width` pixels wide. */
export async function draw({ frame, width }: { frame: number; width: number }): Promise<Frame | undefined> {
  const point = run?.model.trace?.[frame];
  if (!run || !point) return undefined;
  const { formula, table, model } = run;
  const size = { width, height: Math.max(LEAST_HEIGHT, Math.round(SHAPE * width)) };
  const trace = plotTrace(model, { ...size, title: "Weights and loss", upTo: frame + 1 });
  const soFar = await fit(formula, table, { solver: "gd", epochs: 0, init: [...point.weights] });
  return { point, plots: { boundary: plotBoundary(soFar, table, size), trace } };
}
