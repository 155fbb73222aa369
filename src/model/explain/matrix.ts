// The contributions of unnamed predictors.

import type { MatrixInput } from "../../core/data.js";
import { checkShape, readerOf } from "../../core/rows.js";
import { indicesWhere, sum } from "../../core/vectors.js";
import { numberedName } from "../../design/design.js";
import { columnsInUse, type ModelParameters } from "../parameters.js";
import type { Contribution } from "./explanation.js";
import { combined, type Decomposition } from "./target.js";

/** Takes rows of numbers apart, column by column. A column that the model does not use is left out, unless it is missing. */
export function decomposeMatrix(x: MatrixInput, parameters: ModelParameters): Decomposition {
  const { columns, coefficients, averages, design, fillsZeros } = parameters;
  const { read, values, indices } = readerOf(x, checkShape(x).rows, columns);
  const isUsed = columnsInUse(parameters);
  const used = indicesWhere(columns, (j) => isUsed[j] === 1);
  const names: string[] = [];
  const cells = new Float64Array(columns);
  return {
    baselineOf: (target) =>
      sum(Array.from(used, (j) => combined(target, coefficients, columns, j) * (averages?.[j] ?? 0))),
    contributionsOf(row, target) {
      const count = read(row);
      let hasGap = false;
      for (let k = count - 1; k >= 0; k--) {
        cells[indices ? indices[k] : k] += values[k];
        hasGap ||= Number.isNaN(values[k]);
      }
      const contributions: Contribution[] = [];
      for (const j of hasGap ? indicesWhere(columns, (j) => isUsed[j] === 1 || Number.isNaN(cells[j])) : used) {
        const isMissing = Number.isNaN(cells[j]);
        const distance = (isMissing && fillsZeros ? 0 : cells[j]) - (averages?.[j] ?? 0);
        names[j] ??= design?.variables[j].name ?? numberedName(j);
        contributions.push({
          term: names[j],
          value: isMissing ? null : cells[j],
          contribution: combined(target, coefficients, columns, j) * distance,
        });
      }
      for (let k = 0; k < count; k++) cells[indices ? indices[k] : k] = 0;
      return contributions;
    },
  };
}
