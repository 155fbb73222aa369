// Batches that are tables: their checks, and the levels and words that they add to a design.

import { power } from "../core/elementary.js";
import type { TableInput } from "../core/table.js";
import { largest, tabulate } from "../core/vectors.js";
import { quote } from "../core/wording.js";
import { outcomeValues } from "../design/case-labels.js";
import { casesOfDesign } from "../design/cases.js";
import type { Columns } from "../design/column-types.js";
import { type Design, type Input, NO_LEVEL, type TermComponent, widthOf } from "../design/design.js";
import { encoderOf, sumOffsets } from "../design/encoder.js";
import { extendDesign } from "../design/growth.js";
import { termName } from "../design/names.js";
import { subsetFor } from "../design/reading.js";
import { namesOf } from "../design/table-names.js";
import { sizeOf, termOf } from "../design/terms/registry.js";
import { trainerOf } from "../design/trainers/registry.js";
import type { Extension } from "../design/trainers/trainer.js";
import { withFileWeights } from "../problem/rows.js";
import { checkSizes, LARGEST_VALUE, type LearnerBatch } from "./batch.js";
import { blankColumns, checkInferredFactor, settleBlanks, withColumnsRead } from "./inferred-variables.js";
import { sizesOf } from "./layout.js";
import type { LearnerOptions } from "./options.js";
import type { InferredVariable } from "./state.js";

/** What a learner knows of its tables. */
export interface TableShape {
  design: Design;
  inferred: InferredVariable[];
  isFactorOutcome: boolean;
}

/** Checks a table, and adds what is new in it to the design. A refusal adds nothing. */
export function readTableBatch(data: TableInput, shape: TableShape, options: LearnerOptions): LearnerBatch {
  const { design, inferred, isFactorOutcome } = shape;
  const earlierVariables = design.variables;
  const earlierSizes = sizesOf(design);
  let undoExtension: (() => void) | undefined;
  const undo = (): void => {
    undoExtension?.();
    design.variables = earlierVariables;
  };
  // This refuses what is not a table.
  namesOf(data);
  const untyped = blankColumns(design, inferred);
  const cases = casesOfDesign(withColumnsRead(design, untyped), data, {
    ...(withFileWeights(options, data) as LearnerOptions),
    untyped,
    subset: subsetFor(design, data),
  });
  const { table } = cases;
  try {
    const y = outcomeValues(design.outcome, cases, isFactorOutcome);
    const offsets = sumOffsets(design.offsets, table);
    const blankRows = settleBlanks(design, inferred, cases, options);
    const numbers = design.variables.map((variable, v) => {
      const term = termOf(variable);
      if (trainerOf(term).extend) return undefined;
      const values = term.read(variable, table, { fillsZeros: false }) as Float64Array;
      return blankRows.get(v) ? values.slice().fill(0, 0, blankRows.get(v)) : values;
    });
    checkProducts(design, numbers, table);
    const added = extendDesign(design, cases);
    undoExtension = added.undo;
    const hasNewKinds = design.variables !== earlierVariables;
    for (const [v] of inferred)
      checkInferredFactor(design.variables[v], hasNewKinds ? 0 : earlierSizes[v], table, options);

    const extensions = added.extensions.map(
      (extension, v): Extension =>
        extension ? afterBlanks(extension, blankRows.get(v)) : { input: numbers[v] as Input },
    );
    const observers = extensions.flatMap(({ observe }) => observe ?? []);
    return {
      y,
      weights: cases.weights,
      offsets,
      dropped: cases.counts.dropped,
      columns: widthOf(design.terms, sizesOf(design)),
      locate: table.locate,
      open(room) {
        const encoder = encoderOf(
          design,
          extensions.map(({ input }) => input),
          room,
        );
        const read = (row: number, count: number): number => {
          for (const observe of observers) observe(row, count);
          return encoder.read(row);
        };
        return { indices: encoder.indices, values: encoder.values, read };
      },
      design,
      undo,
      isFactorOutcome,
      inferred,
      firstBlanks: [...blankRows].flatMap(([v, rows]) => (rows > 0 ? [v] : [])),
      hasNewKinds,
    };
  } catch (error) {
    undo();
    throw error;
  }
}

/** The rows before a factor's first value have no level, as they would have had none in a batch of their own. */
function afterBlanks(extension: Extension, blankRows = 0): Extension {
  if (!blankRows || typeof extension.input === "function") return extension;
  return {
    input: Int32Array.from(extension.input as ArrayLike<number>).fill(NO_LEVEL, 0, blankRows),
    observe(row, count) {
      if (row >= blankRows) extension.observe?.(row, count);
    },
  };
}

/** Refuses a term whose values would be too large. Levels and words give values of at most 1, and have no `numbers`. */
function checkProducts({ variables, terms }: Design, numbers: (Float64Array | undefined)[], table: Columns): void {
  const largests = numbers.map((values) => (values ? largest(values) : 1));
  // A polynomial's size is its degree.
  const boundOf = (term: TermComponent[], sizeAt: (variable: number) => number): number =>
    term.reduce((bound, [v]) => bound * (numbers[v] ? power(sizeAt(v), sizeOf(variables[v])) : 1), 1);
  for (const term of terms) {
    if (boundOf(term, (v) => largests[v]) <= LARGEST_VALUE) continue;
    const bounds = tabulate(table.rows, (row) => boundOf(term, (v) => Math.abs((numbers[v] as Float64Array)[row])));
    checkSizes(quote(termName(variables, term)), table.locate, bounds);
  }
}
