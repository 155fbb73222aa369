import * as v from "valibot";
import type { Declarations } from "../../core/options.js";
import { recordOf, text } from "../../core/schema.js";
import { type FitOptions, fitOptions } from "../../problem/options.js";

/** The options that read a table as `fit` does. */
type Reading = Pick<
  FitOptions,
  "subset" | "order" | "factors" | "labels" | "weights" | "weightKind" | "missingValues" | "similarLevels"
>;

/** The options of `describe`. */
export interface DescribeOptions extends Reading {
  /** The column whose values are the groups. Default: there are none. */
  by?: string | undefined;
  /** The columns to describe. Default: all that hold numbers or categories. */
  columns?: readonly string[] | undefined;
  /** Numeric columns to show by their means. Default: those that are not skewed. */
  means?: readonly string[] | undefined;
  /** Numeric columns to show by their medians. Default: those that are skewed, and dates. */
  medians?: readonly string[] | undefined;
  /** Names to print for columns: `{ column: label }`. Default: the file's own labels. */
  variableLabels?: Record<string, string> | undefined;
}

const names = { schema: v.array(text), takes: "a list of names" };
const { subset, order, factors, labels, weights, weightKind, missingValues, similarLevels } = fitOptions;

/** @internal */
export const describeOptions: Declarations<DescribeOptions> = {
  by: { schema: text, help: "The column whose values are the groups." },
  columns: { ...names, help: "The columns to describe. Default: all that hold numbers or categories." },
  means: { ...names, help: "Numeric columns to show by their means. Default: those that are not skewed." },
  medians: { ...names, help: "Numeric columns to show by their medians. Default: those that are skewed." },
  subset: { ...subset, help: "Describe only the rows that meet this condition, as in \"age >= 18 & sex == 'F'\"." },
  factors,
  order: { ...order, help: "The order of the groups (no,yes), or of any column's levels (income=low,middle,high)." },
  labels,
  variableLabels: { schema: recordOf(text), takes: "{ column: label }", help: "Names to print for columns." },
  weights,
  weightKind,
  missingValues,
  similarLevels,
};
