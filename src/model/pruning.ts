// Takes the words that a lasso left without a coefficient out of a model. A word's value does not depend on the rest of the
// vocabulary, so no prediction changes.

import { indicesWhere, pick } from "../core/vectors.js";
import { componentWidth, type Design, termStarts } from "../design/design.js";
import { sizeOf, termOf } from "../design/terms/registry.js";
import { columnsInUse, type ModelParameters } from "./parameters.js";
import type { FitRecord } from "./record.js";

/** Visits each column of a design, once for each component of its term, with its index among that variable's columns. */
function forEachPart(
  { terms }: Design,
  sizes: number[],
  visit: (column: number, variable: number, index: number) => void,
): void {
  const starts = termStarts(terms, sizes);
  for (const [t, term] of terms.entries()) {
    let stride = 1;
    for (const component of term) {
      const width = componentWidth(component, sizes);
      for (let column = starts[t]; column < starts[t + 1]; column++)
        visit(column, component[0], Math.floor((column - starts[t]) / stride) % width);
      stride *= width;
    }
  }
}

/** A model without its unused words, or nothing if it has none or if its record refers to columns by their numbers. */
export function withoutUnusedWords(
  parameters: ModelParameters,
  record: FitRecord,
): [ModelParameters, FitRecord] | undefined {
  const { design, columns, coefficients, family, packed } = parameters;
  const { summary, errors, trace, roles, aliasedColumns } = record;
  const isPrunable = design?.variables.map((variable) => !!termOf(variable).withColumns?.(variable, new Int32Array(0)));
  if (!design || !isPrunable?.includes(true) || !summary.penalty || packed) return undefined;
  if (errors || trace || roles || aliasedColumns.length > 0) return undefined;
  const hasEffect = columnsInUse(parameters);
  if (!hasEffect.includes(0)) return undefined;

  const sizes = design.variables.map(sizeOf);
  const isUsed = sizes.map((size, v) => new Uint8Array(size).fill(Number(!isPrunable[v])));
  forEachPart(design, sizes, (column, variable, index) => {
    isUsed[variable][index] |= hasEffect[column];
  });
  const isKept = new Uint8Array(columns).fill(1);
  forEachPart(design, sizes, (column, variable, index) => {
    isKept[column] &= isUsed[variable][index];
  });
  const kept = indicesWhere(columns, (column) => isKept[column] === 1);
  if (kept.length === columns) return undefined;

  const narrow = new Float64Array(family.predictors * kept.length);
  for (let c = 0; c < family.predictors; c++)
    narrow.set(pick(coefficients.subarray(c * columns), kept), c * kept.length);
  const variables = design.variables.map(
    (variable, v) =>
      termOf(variable).withColumns?.(
        variable,
        indicesWhere(sizes[v], (k) => isUsed[v][k] === 1),
      ) ?? variable,
  );
  return [
    { ...parameters, design: { ...design, variables }, columns: kept.length, coefficients: narrow },
    { ...record, prunedCoefficients: (record.prunedCoefficients ?? 0) + coefficients.length - narrow.length },
  ];
}
