// The rows of a table that a model's predictions are averaged over.

import { refuseData } from "../../core/error.js";
import type { TableInput } from "../../core/table.js";
import { indicesWhere, pick } from "../../core/vectors.js";
import type { Columns } from "../../design/column-types.js";
import { openTable } from "../../design/columns.js";
import type { Design, Input } from "../../design/design.js";
import { encoderOf, sumOffsets } from "../../design/encoder.js";
import { columnsOf } from "../../design/expression.js";
import type { CellOptions } from "../../design/options.js";
import { hasColumn, readOutcome, readWeights } from "../../design/reading.js";
import { trialCounts } from "../../design/trials.js";
import { type SubsetOptions, withinSubset } from "../../design/within-subset.js";
import type { CaseCounts } from "../../results/summary.js";
import type { Model } from "../model.js";
import { readForScoring } from "../table-scoring.js";
import { hasUnseenLevel } from "./unseen.js";

/** A table, its variables' data, and which of its rows count. */
export interface TablePopulation {
  table: Columns;
  inputs: Input[];
  rows: Int32Array;
  /** Of each of those rows in turn. */
  weights: Float64Array;
  cases: CaseCounts;
}

/** What each row stands for, or NaN if a fit would have dropped it for its outcome or its weight. */
function weightsOf(model: Model, data: TableInput, rows: number, options: CellOptions): Float64Array {
  const design = model.parameters.design as Design;
  const { outcome } = design;
  const weights = readWeights(design, data, model.weightsColumn, options) ?? new Float64Array(rows).fill(1);
  const names = columnsOf([outcome]);
  if (!names.every((column) => hasColumn(data, column))) return weights;
  if (outcome.isTrials) {
    const [others, events] = trialCounts(outcome, openTable(data, { ...options, names, design }));
    return weights.map((weight, i) => weight * (others[i] + events[i]));
  }
  const outcomes = readOutcome(design, data, options);
  return weights.map((weight, i) => (outcomes[i] === null || Number.isNaN(outcomes[i]) ? NaN : weight));
}

/** The rows that a fit would use. The table needs no outcome and no weights, but where it has them they count. */
export function populationOf(model: Model, given: TableInput, options: CellOptions & SubsetOptions): TablePopulation {
  const { parameters } = model;
  const design = parameters.design as Design;
  const part = withinSubset(design, given, options, [model.weightsColumn]);
  const data = part?.table ?? given;
  const { table, inputs } = readForScoring(data, parameters, options);
  const offsets = sumOffsets(design.offsets, table);
  const weights = weightsOf(model, data, table.rows, options);
  const { read } = encoderOf(design, inputs);
  const isUnseen = hasUnseenLevel(design, inputs);
  const usable = indicesWhere(
    table.rows,
    (i) => !Number.isNaN(weights[i] + (offsets?.[i] ?? 0)) && !isUnseen(i) && read(i) >= 0,
  );
  const rows = usable.filter((i) => weights[i] > 0);
  if (rows.length === 0) refuseData("No row has all of the model's predictors, and a weight above 0.");
  return {
    table,
    inputs,
    rows,
    weights: pick(weights, rows),
    cases: { used: usable.length, dropped: table.rows - usable.length, ...(part && { outsideSubset: part.outside }) },
  };
}
