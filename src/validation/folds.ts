import type { Label } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { seededRandom, shuffle } from "../core/random.js";
import { indicesWhere, range } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import { option, phrase, quoteList } from "../core/wording.js";
import { codeValues } from "../design/levels.js";
import { levelCode } from "../families/levels.js";
import type { Problem } from "../problem/problem.js";

/** The rows to fit on, and those to judge on. */
export interface Split {
  training: Int32Array;
  test: Int32Array;
}

const FOLDS = 5;
const HOLDOUT = 0.2;

/** From this many rows on, one holdout tells penalties apart as well as folds would. */
const HOLDOUT_ROWS = 50_000;

/** A row that is never held out. */
const ALWAYS_TRAINED = -1;

/** Each row's group as a number. Without groups, a row is its own. */
function unitsOf({ groups, objective }: Problem): { units: Int32Array; count: number } {
  const { rows } = objective.dataset.matrix;
  if (!groups) return { units: range(rows), count: rows };
  const { levels, codes } = codeValues(
    Array.from(groups, (group) => (group instanceof Date ? Number(group) : (group as Label))),
  );
  return { units: codes, count: levels.length };
}

/** Seeded splits in which each level is spread evenly, a group stays together, and every fit meets every level. */
export function splitsOf(problem: Problem, warnings: Warning[]): Split[] {
  const { options, objective, groups } = problem;
  const { outcomes } = objective.dataset;
  const { rows } = objective.shape;
  const { levels } = objective.family;
  const holdout =
    options.cv?.holdout ?? (options.cv?.folds === undefined && rows >= HOLDOUT_ROWS ? HOLDOUT : undefined);
  const { units, count } = unitsOf(problem);
  const folds = holdout ? 1 : (options.cv?.folds ?? Math.min(FOLDS, count));
  if (count < Math.max(folds, 2))
    refuseData(
      `Cross-validation has only ${count} ${groups ? "groups" : "rows"} for ${Math.max(folds, 2)} parts.`,
      phrase`lower ${option("cv.folds")}`,
      "give the penalty as a number",
    );

  // Units are dealt out in turn: level by level, and at random within a level. A group goes by its last row's level.
  const strata = new Int32Array(count);
  for (let i = 0; levels && i < rows; i++) strata[units[i]] = outcomes[i];
  const dealt = Array.from(shuffle(range(count), seededRandom(options.seed ?? 0))).sort(
    (a, b) => strata[a] - strata[b],
  );
  const foldOf = new Int32Array(count);
  dealt.forEach((unit, k) => {
    foldOf[unit] = !holdout
      ? k % folds
      : Math.floor((k + 1) * holdout + 0.5) > Math.floor(k * holdout + 0.5)
        ? 0
        : ALWAYS_TRAINED;
  });

  const foldsOfLevel = Array.from({ length: levels }, () => new Set<number>());
  for (let i = 0; levels && i < rows; i++) foldsOfLevel[outcomes[i]].add(foldOf[units[i]]);
  for (let i = 0; levels && i < rows; i++) if (foldsOfLevel[outcomes[i]].size === 1) foldOf[units[i]] = ALWAYS_TRAINED;
  const rare = problem.outcome.levels.filter(
    (_, index) => foldsOfLevel[levelCode(problem.outcome, index)].size < Math.max(folds, 2),
  );
  if (rare.length) {
    const message = `Too few rows have ${quoteList(rare)} to be in every fold. The model keeps every class, but cross-validation says little of these.`;
    warnings.push(warning("rare-class", message));
  }

  const splits = Array.from({ length: folds }, (_, fold) => ({
    training: indicesWhere(rows, (i) => foldOf[units[i]] !== fold),
    test: indicesWhere(rows, (i) => foldOf[units[i]] === fold),
  })).filter(({ training, test }) => training.length > 0 && test.length > 0);
  if (!splits.length) refuseData("No row can be held out without losing a class.", "give the penalty as a number");
  return splits;
}
