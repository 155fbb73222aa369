// The numbers of a paper's first table.

import type { WeightKind } from "../../core/weight-kind.js";

/** Some cases. Under frequency weights a row counts as often as its weight says. */
export interface Count {
  count: number;
  /** Their sum of sampling weights. */
  weight?: number | undefined;
}

/** A numeric column in one group. What too few values cannot give is left out. */
export interface NumberSummary {
  /** The cases that have a value, and those that have none. */
  count: number;
  missing: number;
  mean?: number | undefined;
  sd?: number | undefined;
  /** The lower quartile, the median and the upper quartile. */
  quartiles?: number[] | undefined;
}

/** A column of categories in one group. */
export interface FactorSummary {
  count: number;
  missing: number;
  /** For each level: its cases, and its weighted share of the cases that have a value. */
  counts: number[];
  shares: number[];
}

/** One column, in all rows and in each group. */
interface Summaries<Summary> {
  name: string;
  /** As it is printed. */
  label: string;
  overall: Summary;
  groups: Summary[];
  /** The absolute standardised difference between two groups, or its mean over all pairs of groups. */
  standardizedDifference?: number | undefined;
}

/** A numeric column, and which of its summaries the table shows. */
export interface DescribedNumber extends Summaries<NumberSummary> {
  kind: "mean" | "median";
  unit?: string | undefined;
}

/** A column of categories. */
export interface DescribedFactor extends Summaries<FactorSummary> {
  kind: "factor";
  levels: string[];
}

/** All numbers of the table. */
export interface Descriptives {
  /** The grouping column, and the cases that are left out for lack of a value in it. */
  by?: { name: string; label: string; missing: number } | undefined;
  weights?: { name: string; kind: WeightKind } | undefined;
  overall: Count;
  groups: (Count & { level: string })[];
  variables: (DescribedNumber | DescribedFactor)[];
  /** The columns that nobody asked for, and that hold neither numbers nor a few categories. */
  skipped: string[];
}
