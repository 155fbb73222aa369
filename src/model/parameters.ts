import { type Design, numberedPredictors, type Predictors } from "../design/design.js";
import type { Family } from "../families/family.js";
import type { OutcomeLevels } from "../families/levels.js";
import type { FamilyName } from "../families/registry.js";
import type { PackedCoefficients } from "./packing.js";

/** What the products of rows and coefficients need. */
export interface Coefficients {
  columns: number;
  /** `columns` of them for each linear predictor. */
  coefficients: Float64Array;
  /** Whether a missing predictor is filled: with 0, or with what the design has for its column. */
  fillsZeros: boolean;
}

/** All that it takes to score rows. */
export interface ModelParameters extends Coefficients, OutcomeLevels {
  model: FamilyName;
  family: Family;
  /** One for each linear predictor, or the thresholds. */
  intercepts: Float64Array;
  /** How a table becomes columns. Left out for a model of unnamed predictors. */
  design?: Design | undefined;
  /** For each factor that version 0.3.0 saved without the weights of its levels: those that its summary has. */
  levelCounts?: (number[] | undefined)[] | undefined;
  /** Whether the design is only names for the columns, so that rows of numbers serve too. */
  isPositional?: true | undefined;
  /** The average training row: the means of unnamed predictors, or of each term's part of each linear predictor. */
  averages?: Float64Array | undefined;
  /** What `predict` takes where it is given no threshold. */
  threshold?: number | undefined;
  /** For a compact model: its rounded coefficients, as it saves them. */
  packed?: PackedCoefficients | undefined;
  /** Whether the model was fitted with an `offset` array. */
  needsOffset: boolean;
}

/** A model's design. Unnamed predictors get one in which each is a term. */
export function predictorsOf({ design, columns }: Pick<ModelParameters, "design" | "columns">): Predictors {
  return design ?? numberedPredictors(columns);
}

/** For each column, 1 if it has a coefficient other than 0 in some linear predictor. */
export function columnsInUse({ columns, coefficients }: Coefficients): Uint8Array {
  const isUsed = new Uint8Array(columns);
  for (let k = 0; k < coefficients.length; k++) if (coefficients[k] !== 0) isUsed[k % columns] = 1;
  return isUsed;
}
