import * as v from "valibot";
import { forEachTie, type Observed } from "../../core/metrics.js";
import { sum } from "../../core/vectors.js";
import { leftOut } from "../../core/warning.js";
import type { FittedValues } from "../../objectives/likelihood.js";
import type { RiskGroup } from "../../results/summary.js";
import { chiSquareTest } from "../tests.js";
import { pearsonTerm } from "./goodness-of-fit.js";
import { testSchema } from "./saved-forms.js";
import type { Statistic } from "./statistic.js";

const pair = v.strictTuple([v.number(), v.number()]);

/** Hosmer and Lemeshow's (1980) test of a binary model: Pearson's statistic over ten groups of rising risk. */
export const hosmerLemeshow: Statistic = {
  needs: "full",
  appliesTo: ({ problem, hasLikelihood }) => hasLikelihood && problem.outcome.event !== undefined,
  async compute({ fittedRows, warn }) {
    const groups = riskGroups(await fittedRows());
    const statistic = sum(
      groups.flatMap(({ observed, expected }) => observed.map((count, c) => pearsonTerm(count, expected[c]))),
    );
    if (groups.length >= 3 && Number.isFinite(statistic)) {
      return { tests: { hosmerLemeshow: { ...chiSquareTest(statistic, groups.length - 2), groups } } };
    }
    const reason =
      groups.length < 3
        ? "the fitted values make fewer than three groups"
        : "a group expects no cases of an outcome that occurs";
    warn(leftOut("The Hosmer-Lemeshow test", reason));
    return undefined;
  },
  savedTests: { hosmerLemeshow: testSchema({ groups: v.array(v.object({ observed: pair, expected: pair })) }) },
  modelTests: ({ tests }) => [["Goodness of fit, Hosmer-Lemeshow", tests?.hosmerLemeshow]],
};

/** Ten groups of equal weight by rising risk. Tied rows stay together. */
function riskGroups(rows: Observed & FittedValues): RiskGroup[] {
  const { weights, linearPredictors, means } = rows;
  const total = weights ? sum(weights) : linearPredictors.length;
  const tenths: RiskGroup[] = [];
  let passed = 0;
  forEachTie(rows, 1, linearPredictors, (row, others, events) => {
    const tenth = Math.floor((10 * passed) / total);
    tenths[tenth] ??= { observed: [0, 0], expected: [0, 0] };
    for (const c of [0, 1]) {
      tenths[tenth].observed[c] += c ? events : others;
      tenths[tenth].expected[c] += (others + events) * means[2 * row + c];
    }
    passed += others + events;
  });
  return tenths.filter(Boolean);
}
