// Large tables of the study designs. Each has ten numbers and a 0/1 outcome `y`.
import { join } from "node:path";
import type { Settings } from "../settings.js";
import { type Cell, cachedCsv } from "./csv.js";
import { runFolder, scaledRows } from "./datasets.js";
import { rowOf } from "./matrix.js";
import { trueScores } from "./outcomes.js";
import { correlatedColumns } from "./predictors.js";
import { Random } from "./random.js";

export const STUDY_NUMBERS = Array.from({ length: 10 }, (_, j) => `x${j + 1}`);

/** From each row's true linear predictor to its outcome and its columns of the design. */
type Sampling = (random: Random, scores: number[]) => Cell[][];

function study(name: string, rows: number, columns: string[], sampling: Sampling): (settings: Settings) => string {
  return (settings) =>
    cachedCsv(join(runFolder(settings), `${name}.csv`), () => {
      const random = new Random(settings.seed);
      const x = correlatedColumns(random, scaledRows(rows, settings), STUDY_NUMBERS.length, 0.5);
      const sampled = sampling(random, Array.from(trueScores(random, x, 1.5)));
      const numbersOf = (row: number) => Array.from(rowOf(x, row), (value) => value.toFixed(4));
      return [[...STUDY_NUMBERS, "y", ...columns], ...sampled.map((cells, row) => [...numbersOf(row), ...cells])];
    });
}

/** Rows in any order, about 50 to a group. */
export const groupedStudy = study("groups", 50_000, ["group"], (random, scores) => {
  const intercepts = Array.from({ length: Math.ceil(scores.length / 50) }, () => random.normal());
  return scores.map((score) => {
    const group = Math.floor(intercepts.length * random.uniform());
    return [Number(score + intercepts[group] + random.logistic() > 0), group];
  });
});

/** Sets of a case and four controls. */
export const matchedStudy = study("matched", 100_000, ["set"], (random, scores) => {
  const utilities = scores.map((score) => score + random.gumbel());
  return utilities.map((utility, row) => {
    const set = Math.floor(row / 5);
    return [Number(utility === Math.max(...utilities.slice(5 * set, 5 * set + 5))), set];
  });
});

/** 100 strata of ten units, which are numbered within them. */
export const surveyStudy = study("survey", 200_000, ["stratum", "unit", "weight"], (random, scores) => {
  const intercepts = Array.from({ length: 1000 }, () => random.normal() / 2);
  return scores.map((score) => {
    const unit = Math.floor(intercepts.length * random.uniform());
    const y = Number(score + intercepts[unit] + random.logistic() > 0);
    return [y, Math.floor(unit / 10), unit % 10, (500 * Math.exp(random.normal() / 2)).toFixed(2)];
  });
});
