// Rows that are never all in memory: a description of them, and a way to read them part by part.
import type { Matrix } from "./matrix.js";
import { refuseStream } from "./stream-refusal.js";

/** Some rows, with whatever else belongs to each of them. */
export interface Part {
  readonly matrix: Matrix;
  readonly weights?: Float64Array | undefined;
}

/** One pass over some rows. Rows in memory are one part. A part may be overwritten once the next is asked for. */
export function partsOf<T extends Part>(whole: T): AsyncIterable<T> | T[] {
  return (whole.matrix.parts?.() as AsyncIterable<T> | undefined) ?? [whole];
}

/** A change that treats each row alone. It is made at once in memory, and in each pass otherwise. */
export function changed(matrix: Matrix, change: (part: Matrix) => Matrix): Matrix {
  const { held, rows } = matrix;
  if (!held) return change(matrix);
  return streamed(rows, change(held), async function* () {
    for await (const part of partsOf({ matrix })) yield { ...part, matrix: change(part.matrix) };
  });
}

/** Parts that are not empty, with `rows` rows in all, each stored like `held`. What needs one row by its number is refused. */
export function streamed(rows: number, held: Matrix, parts: () => AsyncIterable<Part>): Matrix {
  const refuse = (): never => refuseStream();
  const matrix: Matrix = {
    rows,
    held,
    parts,
    columns: held.columns,
    stored: (held.stored / held.rows) * rows,
    isSparse: held.isSparse,
    valueBytes: held.valueBytes,
    selectColumns: (columns) => changed(matrix, (part) => part.selectColumns(columns)),
    rescaled: (shifts, scales) => changed(matrix, (part) => part.rescaled(shifts, scales)),
    reader: refuse,
    open: refuse,
    selectRows: refuse,
    replaceColumns: refuse,
    zeroFilled: refuse,
  };
  return matrix;
}
