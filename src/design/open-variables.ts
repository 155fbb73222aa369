// A formula's variables on the usable rows of a table, ready to be learnt from any of those rows.

import type { Role } from "../results/summary.js";
import type { Cases } from "./cases.js";
import type { Columns } from "./column-types.js";
import { columnsOf } from "./expression.js";
import type { BoundFormula } from "./formula/binding.js";
import { filledColumns, gapIndicators, meansOf, withMeans } from "./means.js";
import { numericTrainer } from "./trainers/numeric.js";
import { trainerFor } from "./trainers/registry.js";
import type { LearntVariable, TermTrainer, TrainingRows, VariableData, VariableSpec } from "./trainers/trainer.js";
import { allRowsOf } from "./trainers/trainer.js";

/** The variables and terms of a formula, with those that the options add. */
export interface OpenVariables {
  specs: VariableSpec[];
  trainers: TermTrainer[];
  opened: VariableData[];
  terms: number[][];
  roles: Role[];
  /** The usable rows, with any gaps filled as a fit to all of them fills them. */
  table: Columns;
  /** Each variable as some rows define it, and what they put in the gaps of each column. */
  learn(training: TrainingRows): { learnt: LearntVariable[]; fills: [name: string, fill: number | null][] };
}

/** Reads and checks each variable's cells. */
export function openVariables(formula: BoundFormula & { roles: Role[] }, cases: Cases): OpenVariables {
  const { variables, terms, roles, offsets, options } = formula;
  const fillsMeans = options.missing === "mean";
  const formulaTrainers = variables.map((spec) => trainerFor(spec, cases, options));
  const indicators = fillsMeans ? gapIndicators(variables, formulaTrainers, cases) : [];
  const specs = [...variables, ...indicators];
  const trainers = [...formulaTrainers, ...indicators.map(() => numericTrainer)];
  // The indicators follow the formula's other terms of one variable.
  const position = terms.filter((term, t) => term.length === 1 && roles[t] !== "scale").length;

  const inOffsets = new Set(fillsMeans ? columnsOf(offsets) : []);
  const filled = fillsMeans ? filledColumns(specs, trainers) : [];
  const names = filled.flat().filter((name) => !inOffsets.has(name));
  const means = meansOf(names, cases, allRowsOf(cases));
  const whole = fillsMeans ? withMeans(cases, means) : cases;
  const opened = specs.map((spec, k) => trainers[k].open(spec, whole, options));
  const hasGaps = (k: number): boolean => !!filled[k]?.some((name) => cases.scanOf(name)?.gaps.length);
  return {
    specs,
    trainers,
    opened,
    terms: terms.toSpliced(position, 0, ...indicators.map((_, k) => [variables.length + k])),
    roles: roles.toSpliced(position, 0, ...indicators.map((): Role => "location")),
    table: whole.table,
    learn(training) {
      const isWhole = !training.rows && training.weights === cases.weights;
      const trainingMeans = isWhole ? means : meansOf(names, cases, training);
      const refilled = withMeans(cases, trainingMeans);
      const learnt = opened.map((variable, k) =>
        (isWhole || !hasGaps(k) ? variable : trainers[k].open(specs[k], refilled, options)).learn(training),
      );
      return { learnt, fills: [...trainingMeans, ...[...inOffsets].map((name): [string, null] => [name, null])] };
    },
  };
}
