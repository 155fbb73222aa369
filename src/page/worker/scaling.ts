// A numeric column's location and spread, and the term of a formula that standardises it.
import { inspectColumn } from "fastlogit";
import type { FileTable } from "fastlogit/io";
import { inFormula } from "../../shell/column-names.js";
import type { Cleaning } from "../protocol.js";

/** A column's mean and spread. They are rounded, since a formula spells them out. */
export interface Scaling {
  mean: number;
  /** The standard deviation, or 1 for a constant. */
  spread: number;
}

/** The scaling that changes nothing. */
export const UNSCALED: Scaling = { mean: 0, spread: 1 };

/** The scaling of a column, from those of its cells that are numbers. */
export function scalingOf(table: FileTable, name: string, cleaning: Cleaning): Scaling {
  const values = inspectColumn(table, name, cleaning).cells.filter((cell) => typeof cell === "number");
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length || 0;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
  const spread = Number(Math.sqrt(variance).toPrecision(3)) || 1;
  // The mean keeps as many decimals as the spread.
  const digits = 3 + Math.ceil(Math.log10(Math.max(Math.abs(mean) / spread, 1)));
  return { mean: Number(mean.toPrecision(Math.min(digits, 17))), spread };
}

/** (column - mean) / spread. */
export function standardizedTerm(name: string, { mean, spread }: Scaling): string {
  return `I((${inFormula(name)} ${mean < 0 ? "+" : "-"} ${Math.abs(mean)}) / ${spread})`;
}
