import type { Dataset } from "./matrix.js";

/** The content of `shape.json`. It describes the raw arrays beside it, for the drivers in every language. */
export interface Layout {
  rows: number;
  columns: number;
  type: "float32" | "float64";
  sparse: boolean;
  weighted?: boolean;
}

/** The arrays of a data set. Each is in the file of its name and `.bin`. */
export function arrayNames({ sparse, weighted }: Layout): string[] {
  return ["data", "y", ...(sparse ? ["indices", "indptr"] : []), ...(weighted ? ["weights"] : [])];
}

/** Views the files' contents, which come in the order of `arrayNames`, as a data set. */
export function datasetOf(layout: Layout, contents: ArrayBufferLike[]): Dataset {
  const files = Object.fromEntries(arrayNames(layout).map((name, index) => [name, contents[index]]));
  const data = layout.type === "float32" ? new Float32Array(files.data) : new Float64Array(files.data);
  const pattern = layout.sparse && { indices: new Int32Array(files.indices), indptr: new Int32Array(files.indptr) };
  return {
    x: { data, rows: layout.rows, columns: layout.columns, ...pattern },
    y: new Float64Array(files.y),
    ...(layout.weighted && { weights: new Float64Array(files.weights) }),
  };
}
