// Batches that are tables: their checks, and the levels and words that they add to a design.

import { power } from "../core/elementary.js";
import type { TableInput } from "../core/table.js";
import { indicesWhere } from "../core/vectors.js";
import { quote } from "../core/wording.js";
import { casesOfDesign, namesOf, outcomeValues } from "../design/cases.js";
import type { Columns } from "../design/columns.js";
import { type Design, type Input, widthOf } from "../design/design.js";
import { encoderOf, sumOffsets } from "../design/encoder.js";
import { extendDesign } from "../design/growth.js";
import { sizeOf, termOf } from "../design/terms/registry.js";
import type { Extension } from "../design/terms/term.js";
import { checkSizes, type LearnerBatch } from "./batch.js";
import { markColumns, sizesOf } from "./layout.js";
import type { LearnerOptions } from "./options.js";

/** Checks a table, and only then adds what is new in it to the design. */
export function readTableBatch(
  data: TableInput,
  design: Design,
  options: LearnerOptions,
  isFactorOutcome: boolean,
): LearnerBatch {
  const { variables, terms, outcome } = design;
  // This refuses what is not a table.
  namesOf(data);
  const cases = casesOfDesign(design, data, options);
  const { table } = cases;
  const y = outcomeValues(outcome, cases, isFactorOutcome);
  const offsets = sumOffsets(design.offsets, table);
  const numbers = variables.map((variable) => {
    const term = termOf(variable);
    return term.extend ? undefined : (term.read(variable, table, { fillsZeros: false }) as Float64Array);
  });
  checkProducts(design, numbers, table);

  const added = extendDesign(design, cases);
  const extensions = added.extensions.map((extension, v): Extension => extension ?? { input: numbers[v] as Input });
  const inputs = extensions.map(({ input }) => input);
  return {
    y,
    weights: cases.weights,
    offsets,
    dropped: cases.counts.dropped,
    columns: widthOf(terms, sizesOf(design)),
    locate: table.locate,
    open(stepper, room) {
      if (!stepper.state.rows) {
        const isSparse = markColumns(design, room, (v) => !numbers[v]);
        stepper.begin([...indicesWhere(isSparse.length, (j) => !isSparse[j])]);
      }
      const { indices, values, read } = encoderOf(design, inputs, room);
      return (row) => {
        for (const { observe } of extensions) observe?.(row);
        return { indices, values, count: read(row) };
      };
    },
    design,
    undo: added.undo,
    isFactorOutcome,
  };
}

/** Refuses a term whose values would be too large. Levels and words give values of at most 1, and have no `numbers`. */
function checkProducts({ variables, terms }: Design, numbers: (Float64Array | undefined)[], table: Columns): void {
  for (const term of terms) {
    const bounds = new Float64Array(table.rows).fill(1);
    for (const [v] of term) {
      const values = numbers[v];
      // A polynomial's size is its degree.
      if (values)
        for (let row = 0; row < values.length; row++) bounds[row] *= power(Math.abs(values[row]), sizeOf(variables[v]));
    }
    checkSizes(quote(term.map(([v]) => variables[v].name).join(":")), table.locate, bounds);
  }
}
