// The entry `fastlogit/predict`: scoring alone, with no WebAssembly and no dependency.
import type { Label } from "./core/data.js";
import { refuse } from "./core/error.js";
import type { FamilyName } from "./families/registry.js";
import type { SingleLabelFamily } from "./model/result-types.js";
import { parseSaved, restoreParameters } from "./model/saved-parameters.js";
import { Scorer } from "./model/scorer.js";

export type { Label, MatrixInput } from "./core/data.js";
export { type ErrorCode, FastlogitError } from "./core/error.js";
export type { TableInput } from "./core/table.js";
export type { MatrixLike, Tensor } from "./core/tensor.js";
export type { MissingValues, SimilarLevels, UnseenLevels } from "./design/options.js";
export type { FamilyName } from "./families/registry.js";
export type { Contribution, ExplainOptions, Explanation } from "./model/explain/explanation.js";
export type { Prediction, Scores, SingleLabelFamily } from "./model/result-types.js";
export type { SavedModel } from "./model/saved-form.js";
export type { Scorer, ScoringInput } from "./model/scorer.js";
export type { FlatOptions, PredictOptions, ScoringOptions } from "./model/scoring-options.js";

/** Loads a saved model or learner, from its JSON text or object, as a model that only scores. */
export function loadModel<L extends Label = Label, F extends FamilyName = SingleLabelFamily>(
  saved: string | object,
): Scorer<L, F> {
  const parsed = parseSaved(saved);
  if ("learner" in parsed && !parsed.kind) {
    refuse("invalid-model", "The saved learner has seen no rows.", "call update before saving it");
  }
  return new Scorer<L, F>(restoreParameters(parsed));
}
