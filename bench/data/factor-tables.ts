// Tables of numbers and factors: generated ones, and real ones from R's packages. Each has a 0/1 outcome `y`, and the
// same as four ranks in `rank`.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder } from "../paths.js";
import { driverPath, type Runtime, runtimes } from "../race/runtimes.js";
import type { Settings } from "../settings.js";
import { type Cell, cachedCsv } from "./csv.js";
import { runFolder, scaledRows } from "./datasets.js";
import { rowOf } from "./matrix.js";
import { drawCount, trueScores } from "./outcomes.js";
import { correlatedColumns } from "./predictors.js";
import { Random } from "./random.js";

/** A CSV file, and the predictors of its model. */
export interface FactorTable {
  path(settings: Settings): string;
  numbers: string[];
  /** The largest is last. */
  factors: string[];
}

const RANK_THRESHOLDS = [-1.5, 0, 1.5];

/** The outcomes of a generated table, and how a row's are drawn from its linear predictor. */
interface Outcomes {
  file: string;
  names: string[];
  draw(random: Random, eta: number): number[];
}

const CLASSES: Outcomes = {
  file: "table",
  names: ["y", "rank"],
  draw(random, eta) {
    const latent = eta + random.logistic();
    return [Number(latent > 0), RANK_THRESHOLDS.filter((threshold) => latent > threshold).length];
  },
};

const COUNTS: Outcomes = {
  file: "counts",
  names: ["y"],
  draw: (random, eta) => [drawCount(random, Math.exp(eta / 2))],
};

function generatedRows(
  random: Random,
  rows: number,
  numberCount: number,
  levelCounts: number[],
  outcomes: Outcomes,
): Cell[][] {
  const x = correlatedColumns(random, rows, numberCount, 0.5);
  const effects = levelCounts.map((levels) => Array.from({ length: levels }, () => random.normal() / 2));
  return Array.from(trueScores(random, x, 1.5), (score, row) => {
    const codes = levelCounts.map((levels) => Math.floor(levels * random.uniform()));
    const eta = codes.reduce((sum, code, k) => sum + effects[k][code], score);
    const numbers = Array.from(rowOf(x, row), (value) => value.toFixed(4));
    return [...numbers, ...codes.map((code) => `level${code}`), ...outcomes.draw(random, eta)];
  });
}

/** Some numbers, and a factor for each count of levels. */
function generated(rows: number, levelCounts: number[], outcomes = CLASSES, numberCount = 10): FactorTable {
  const numbers = Array.from({ length: numberCount }, (_, j) => `x${j + 1}`);
  const factors = levelCounts.map((levels) => `f${levels}`);
  const path = (settings: Settings): string =>
    cachedCsv(
      join(runFolder(settings), `${outcomes.file}-${factors.join("-") || `${rows}x${numberCount}`}.csv`),
      () => [
        [...numbers, ...factors, ...outcomes.names],
        ...generatedRows(new Random(settings.seed), scaledRows(rows, settings), numberCount, levelCounts, outcomes),
      ],
    );
  return { path, numbers, factors };
}

/** A table without factors. */
export function numbersTable(rows: number, numberCount: number): FactorTable {
  return generated(rows, [], CLASSES, numberCount);
}

/** A table of drivers/real_tables.R. */
function real(name: string, runtime: Runtime, numbers: string[], factors: string[]): FactorTable {
  const path = (): string => {
    const file = join(cacheFolder, "tables", `${name}.csv`);
    mkdirSync(dirname(file), { recursive: true });
    if (!existsSync(file)) execFileSync(runtime.program, [driverPath("real_tables.R"), name, file]);
    return file;
  };
  return { path, numbers, factors };
}

/** The tables of ordinary factors. */
export const factorTables = {
  table: generated(200_000, [4, 12, 50]),
  flights: real("flights", runtimes.condaR, ["distance", "hour", "day"], ["origin", "month", "carrier", "dest"]),
  diamonds: real("diamonds", runtimes.systemR, ["carat", "price", "depth", "table"], ["color", "clarity"]),
  fertility: real("fertility", runtimes.systemR, ["work"], ["gender1", "gender2", "afam", "hispanic", "other", "age"]),
  lectures: real("lectures", runtimes.systemR, [], ["service", "studage", "lectage", "dept"]),
  earnings: real("earnings", runtimes.systemR, ["age"], ["gender", "region", "education"]),
  "part-time": real(
    "part-time",
    runtimes.systemR,
    ["wage", "experience"],
    ["ethnicity", "smsa", "region", "education"],
  ),
  rain: real("rain", runtimes.condaR, ["temp", "humid", "wind_speed"], ["origin", "month", "hour"]),
  stops: real("stops", runtimes.systemR, ["lat", "long"], ["problem", "gender", "race", "neighborhood"]),
  vocabulary: real("vocabulary", runtimes.systemR, ["age", "educ"], ["gender", "nativeBorn", "year"]),
  housing: real("housing", runtimes.systemR, ["listings", "price"], ["month", "year", "city"]),
};

/** The predictors of `table`, with a count as `y` and no `rank`. */
export const countTable = generated(200_000, [4, 12, 50], COUNTS);

/** The tables whose last factor has thousands of levels. */
export const largeFactorTables = {
  "levels-4000": generated(200_000, [4, 12, 50, 4000]),
  "levels-100000": generated(1_000_000, [4, 12, 50, 100_000]),
  planes: { ...factorTables.flights, factors: [...factorTables.flights.factors, "tailnum"] },
  students: { ...factorTables.lectures, factors: [...factorTables.lectures.factors, "student"] },
};
