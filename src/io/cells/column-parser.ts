// What inferring a column's type gives: the way to turn each of its cells into a value.
import type { ColumnValues, NamedColumn } from "../table.js";
import type { RawCell } from "./cell.js";

/** What was learnt about a column beside its values. */
export type ColumnFacts = Pick<NamedColumn, "info" | "assumption">;

/** Reads a column of texts or booleans. */
export interface LabelParser extends ColumnFacts {
  label(cell: RawCell): string | boolean | null;
}

/** Reads a column of numbers or dates. */
export interface NumberParser extends ColumnFacts {
  number(cell: RawCell): number;
  /** The values of the cells that the type was inferred from, if they have been read already. */
  sampleNumbers?: Float64Array;
}

/** How a column is read. */
export type ColumnParser = LabelParser | NumberParser;

/** The values of rows that are codes into `cells`. `sampleNumbers`, if the parser has them, must be those of `cells`. */
export function parseCells(parser: ColumnParser, cells: readonly RawCell[], codes: ArrayLike<number>): ColumnValues {
  if ("number" in parser) {
    const numbers = parser.sampleNumbers ?? cells.map(parser.number);
    return new Float64Array(codes.length).map((_, row) => numbers[codes[row]]);
  }
  const labels = cells.map(parser.label);
  const values = new Array<string | boolean | null>(codes.length);
  for (let row = 0; row < codes.length; row++) values[row] = labels[codes[row]];
  return values;
}
