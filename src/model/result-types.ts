// The types of a model's results, which follow from its labels and its family.

import type { Label } from "../core/data.js";
import type { FamilyName } from "../families/registry.js";

/** The families that predict one value for each row. A model whose family the compiler cannot tell has one of these. */
export type SingleLabelFamily = Exclude<FamilyName, "multilabel">;

/** What `predict` gives for one row. `L` is the type of the labels, or `number` for a numeric outcome. */
export type Prediction<L extends Label = Label, F extends FamilyName = SingleLabelFamily> = {
  binary: L | null;
  multinomial: L | null;
  ordinal: L | null;
  multilabel: L[] | null;
  linear: L;
  poisson: L;
}[F];

/** What `predictScores` gives for some rows. An ordinal model with nominal or scale terms has several for each. */
export type Scores<F extends FamilyName = SingleLabelFamily> = {
  binary: number[];
  multinomial: number[][];
  ordinal: number[];
  multilabel: number[][];
  linear: number[];
  poisson: number[];
}[F];
