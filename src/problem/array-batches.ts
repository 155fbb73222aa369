// Reads a source whose batches are arrays.

import type { Label } from "../core/data.js";
import { seededRandom } from "../core/random.js";
import { sum, tabulate } from "../core/vectors.js";
import { DroppedRows } from "../design/dropped-rows.js";
import { toMatrix } from "../matrix/input.js";
import { productsSync } from "../matrix/passes.js";
import { type Arrays, checkKeys, cleanRows, scanPredictors } from "./arrays.js";
import { type BatchReader, formCheck } from "./batches.js";
import type { FitOptions } from "./options.js";
import { arrayRows, droppedFromArrays, weightKindOf } from "./rows.js";

/** For batches of `{ x, y, weights, offset }`. */
export function arrayReader(options: FitOptions): BatchReader<Arrays> {
  const { missing } = options;
  const checkForm = formCheck();
  /** The rows that the first pass leaves out. Undefined once `join` has ended that pass. */
  let dropped: DroppedRows | undefined = new DroppedRows();
  let probe: Float64Array;
  let kind: Float32ArrayConstructor | Float64ArrayConstructor;
  return {
    read(data) {
      checkKeys(data);
      const given = toMatrix(data.x);
      const { rows: length, columns, isSparse, valueBytes } = given;
      if (!length && !data.y?.length) return;
      checkForm("x", `${columns} ${isSparse ? "CSR " : ""}f${8 * valueBytes} columns`);
      kind = valueBytes === 4 ? Float32Array : Float64Array;
      // One product stands for a whole row, and shows far sooner than a scan whether all its values are finite.
      probe ??= tabulate(columns, seededRandom(1));
      const products = productsSync(given, probe);
      const scan = Number.isFinite(sum(products)) ? undefined : scanPredictors(given);
      const usable = cleanRows(data, given, { missing, scan });
      const { matrix, y, weights, offsets } = usable;
      dropped?.add(droppedFromArrays(data, given, options, scan));
      checkForm("weights", weights ? "given" : "absent");
      checkForm("offset", offsets ? "given" : "absent");
      if (y.length) checkForm("y", typeof y[0]);
      const { read, values, indices } = matrix.reader();
      return {
        ...usable,
        weightKind: weightKindOf(data, options),
        length,
        stored: matrix.stored,
        columns: [
          matrix === given ? products : y.length ? productsSync(matrix, probe) : [],
          y,
          weights ?? [],
          offsets ?? [],
        ],
        valuesOf(row) {
          const count = read(row);
          return [
            y[row],
            weights?.[row],
            offsets?.[row],
            [...values.subarray(0, count)],
            indices && [...indices.subarray(0, count)],
          ];
        },
        encode: () => ({ matrix }),
      };
    },
    join(rows) {
      const [y, weights, offset, values, indices] = rows[0].map((first, k) =>
        first === undefined ? first : rows.map((row) => row[k]),
      ) as [Label[], number[], number[], number[][], number[][] | undefined];
      const indptr = [0];
      for (const [i, row] of values.entries()) indptr.push(indptr[i] + row.length);
      const x = { data: new kind(values.flat()), rows: rows.length, columns: probe.length };
      const data = { x: indices ? { ...x, indices: indices.flat(), indptr } : x, y, weights, offset };
      const warnings = dropped?.warnings();
      dropped = undefined;
      return { ...arrayRows(data, toMatrix(data.x), options), warnings };
    },
  };
}
