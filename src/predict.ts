// The entry `fastlogit/predict`: scoring alone, with no WebAssembly and no dependency.
import type { Label } from "./core/data.js";
import { FastlogitError } from "./core/error.js";
import { parseSaved, restoreParameters } from "./model/saved-parameters.js";
import { Scorer } from "./model/scorer.js";

export type { Label, MatrixInput } from "./core/data.js";
export { type ErrorCode, FastlogitError } from "./core/error.js";
export type { TableInput } from "./core/table.js";
export type { SavedModel } from "./model/saved-parameters.js";
export type { FlatOptions, PredictOptions, Scorer, ScoringInput, ScoringOptions } from "./model/scorer.js";

/** Loads a saved model or learner, from its JSON text or object, as a model that only scores. */
export function loadModel<L extends Label = Label>(saved: string | object): Scorer<L> {
  const parsed = parseSaved(saved);
  if ("learner" in parsed && !parsed.kind) {
    throw new FastlogitError("invalid-model", "The saved learner has seen no rows; call update before saving it.");
  }
  return new Scorer<L>(restoreParameters(parsed));
}
