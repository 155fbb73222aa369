import { fit, type Model, type Progress, type Validation, validate } from "fastlogit";
import type { FileTable } from "fastlogit/io";
import type { Analysis } from "../protocol.js";
import { tableOf } from "./tables.js";

/** Hears how a job is doing. */
export type OnProgress = (progress: Progress) => void;

/** What an analysis gives. */
interface Fitted {
  model: Model;
  validation: Validation | undefined;
}

let last: { key: string; fitted: Fitted } | undefined;

/** The model of an analysis, and its table. The last one is kept, so it is fitted again only after a cancel. */
export async function fitted(analysis: Analysis, onProgress: OnProgress): Promise<Fitted & { table: FileTable }> {
  const { source, formula, resamples } = analysis;
  const table = await tableOf(source);
  const key = JSON.stringify(analysis);
  if (last?.key !== key) {
    const options = { ...analysis.options, onProgress };
    const model = await fit(formula, table, options);
    const validation = resamples ? await validate(formula, table, { ...options, resamples }) : undefined;
    last = { key, fitted: { model, validation } };
  }
  return { ...last.fitted, table };
}
