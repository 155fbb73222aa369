import { fit, type Model, type Progress } from "fastlogit";
import type { FileTable } from "fastlogit/io";
import type { Analysis } from "../protocol.js";
import { tableOf } from "./tables.js";

/** Hears how a job is doing. */
export type OnProgress = (progress: Progress) => void;

let last: { key: string; model: Model } | undefined;

/** The model of an analysis. The last one is kept, so it is fitted again only after a cancel. */
export async function fitted(analysis: Analysis, onProgress: OnProgress): Promise<{ model: Model; table: FileTable }> {
  const table = await tableOf(analysis.source);
  const key = JSON.stringify(analysis);
  if (last?.key !== key) last = { key, model: await fit(analysis.formula, table, { ...analysis.options, onProgress }) };
  return { model: last.model, table };
}
