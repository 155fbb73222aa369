import type { Label } from "../core/data.js";
import type { WeightKind } from "../core/weight-kind.js";

/** The options that bear on how a table becomes a matrix. */
export interface DesignOptions {
  weights?: string | undefined;
  weightKind?: WeightKind | undefined;
  /** The column that cross-validation groups rows by. */
  group?: string | undefined;
  /** The column of clusters. */
  cluster?: string | undefined;
  /** The right sides that give an ordinal model's scale and nominal terms. */
  scale?: string | undefined;
  nominal?: string | undefined;
  factors?: readonly string[] | undefined;
  reference?: "first" | "last" | Readonly<Record<string, Label>> | undefined;
  style?: "plain" | "spss" | undefined;
  missing?: "drop" | "zero" | "error" | undefined;
  intercept?: boolean | undefined;
}

/** Whether a variable that `reference` does not name has its last level as its reference. */
export function refersToLast({ reference, style }: Pick<DesignOptions, "reference" | "style">): boolean {
  return typeof reference === "string" ? reference === "last" : style === "spss";
}
