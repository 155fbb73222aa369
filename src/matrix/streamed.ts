// Treats rows in memory and streamed rows alike.
import type { AnyMatrix, Matrix, Part, StreamedMatrix } from "./matrix.js";

/** A part of some rows: it has all that the whole has for each row, and is in memory. */
export type PartOf<T extends Part> = Omit<T, "matrix"> & Part<Matrix>;

/** One pass over some rows. Rows in memory are one part. */
export function partsOf<T extends Part>(whole: T): AsyncIterable<PartOf<T>> | PartOf<T>[] {
  return whole.matrix.isStreamed ? (whole.matrix.parts() as AsyncIterable<PartOf<T>>) : [whole as PartOf<T>];
}

/** The rows that are in memory: all of them, or a sample. */
export function heldRows(matrix: AnyMatrix): Matrix {
  return matrix.isStreamed ? matrix.held : matrix;
}

/** For a job that needs all rows at once. The options that ask for one are refused before a stream is fitted. */
export function inMemory(matrix: AnyMatrix): Matrix {
  if (matrix.isStreamed) throw new TypeError("A job that needs all rows at once was given a streamed matrix.");
  return matrix;
}

/** A change that treats each row alone. It is made at once in memory, and in each pass otherwise. */
export function mapParts(matrix: AnyMatrix, change: (part: Matrix) => Matrix): AnyMatrix {
  return matrix.isStreamed ? mapStreamed(matrix, change) : change(matrix);
}

function mapStreamed(matrix: StreamedMatrix, change: (part: Matrix) => Matrix): StreamedMatrix {
  return streamed(matrix.rows, change(matrix.held), async function* () {
    for await (const part of matrix.parts()) yield { ...part, matrix: change(part.matrix) };
  });
}

/** Parts with `rows` rows in all, each stored like `held`. */
export function streamed(rows: number, held: Matrix, parts: StreamedMatrix["parts"]): StreamedMatrix {
  const matrix: StreamedMatrix = {
    isStreamed: true,
    rows,
    held,
    parts,
    heldRowCount: held.rows,
    columns: held.columns,
    stored: (held.stored / held.rows) * rows,
    indexed: (held.indexed / held.rows) * rows,
    isSparse: held.isSparse,
    valueBytes: held.valueBytes,
    selectColumns: (columns) => mapStreamed(matrix, (part) => part.selectColumns(columns)),
    rescaled: (shifts, scales) => mapStreamed(matrix, (part) => part.rescaled(shifts, scales)),
  };
  return matrix;
}
