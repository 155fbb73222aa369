// Evaluates a new model on test rows, and sums up repeated runs.
import type { Label } from "../core/data.js";
import { FastlogitError } from "../core/error.js";
import { present } from "../core/present.js";
import { sum } from "../core/vectors.js";
import { warning } from "../core/warning.js";
import { labelOf } from "../design/cells.js";
import { findOutcome } from "../design/level-index.js";
import { readOutcome } from "../design/reading.js";
import { classCount } from "../families/family.js";
import { evaluate, type Model } from "../index.js";
import { evaluationSections, MEASURES, measureKeys } from "../present/tables/evaluation.js";
import { counted, significant } from "../present/tables/numbers.js";
import { type Column, type Section, tableByColumns } from "../present/tables/section.js";
import type { Evaluation, Summary } from "../results/summary.js";
import { evaluateBatches } from "../validation/evaluate-batches.js";
import type { EvaluationOptions } from "../validation/evaluation-options.js";
import { batchesFor, type Data, type Spooled } from "./input.js";

/** The test of one fit. `unseenRows` had a level that the fit never saw. */
export interface Run extends Evaluation {
  seed: number;
  unseenRows?: number;
}

/** The means of several runs' measures, and the runs. */
export interface RepeatedTest extends Evaluation {
  runs: Run[];
}

/** How a test scores its rows once it has met a level that the fit never saw. */
export const FOR_UNSEEN_LEVELS = { unseenLevels: "average" } as const;

/** `evaluate`, for a file in memory or a streamed one. */
export function evaluateData(model: Model, data: Data | Spooled, options: EvaluationOptions): Evaluation {
  const batches = batchesFor(model, data);
  if ("table" in data) return evaluateBatches(model, batches, data.table.spool, options);
  return evaluate(model, batches.next().value, options);
}

/** Scores every row that it can. Leaving out the rows with unseen levels would flatter the model. */
export function testModel(model: Model, data: Data | Spooled, seed: number, options: EvaluationOptions): Run {
  try {
    return { seed, ...evaluateData(model, data, options) };
  } catch (error) {
    if (!(error instanceof FastlogitError && error.code === "unseen-level")) throw error;
  }
  const evaluation = evaluateData(model, data, { ...options, ...FOR_UNSEEN_LEVELS });
  const unseenRows = evaluation.cases.used - rowsWithKnownLevels(model, data);
  const unseenOutcomes = countUnseenOutcomes(model, data);
  const warnings = present([
    unseenRows &&
      warning(
        "unseen-level",
        `A level that the fit never saw is in ${counted(unseenRows, "test row")}. It gets the mean effect of the known levels.`,
      ),
    unseenOutcomes &&
      warning(
        "unseen-outcome",
        `An outcome that the fit never saw is in ${counted(unseenOutcomes, "test row")}, counted as dropped.`,
      ),
  ]);
  return { seed, ...evaluation, unseenRows, warnings: [...evaluation.warnings, ...warnings] };
}

function countUnseenOutcomes(model: Model, data: Data | Spooled): number {
  const { design, family, levels } = model.parameters;
  if (classCount(family) === 0 || design?.outcome.isTrials) return 0;
  const isUnseen = (outcome: Label | null): boolean => labelOf(outcome) !== null && findOutcome(levels, outcome) < 0;
  let count = 0;
  for (const rows of batchesFor(model, data)) {
    const outcomes = "x" in rows ? rows.y : design && readOutcome(design, rows);
    count += Array.from(outcomes ?? []).filter(isUnseen).length;
  }
  return count;
}

function rowsWithKnownLevels(model: Model, data: Data | Spooled): number {
  try {
    return evaluateData(model, data, { unseenLevels: "missing" }).cases.used;
  } catch (error) {
    // The same rows have just been scored, so the only refusal left is that none remains.
    if (error instanceof FastlogitError) return 0;
    throw error;
  }
}

/** The mean of each measure that every run has. */
export function meanOf(runs: Run[]): RepeatedTest {
  const means = measureKeys.flatMap((key) => {
    const values = runs.flatMap((run) => run[key] ?? []);
    return values.length === runs.length ? [[key, sum(values) / runs.length]] : [];
  });
  return { cases: runs[0].cases, ...Object.fromEntries(means), warnings: runs.flatMap((run) => run.warnings), runs };
}

/** The tables of `--test`. */
export function testSections(test: Run | RepeatedTest, summary: Summary): Section[] {
  if (!("runs" in test)) return evaluationSections(test, "Test", summary);
  const columns = measureKeys.map((key): Column<Run> => [MEASURES[key], (run) => significant(run[key])]);
  return [
    ...tableByColumns("Test runs", test.runs, [["Seed", ({ seed }) => String(seed)]], columns, [
      "The model above is that of the first seed.",
    ]),
    ...evaluationSections(test, `Test, mean of ${counted(test.runs.length, "run")}`, summary),
  ];
}
