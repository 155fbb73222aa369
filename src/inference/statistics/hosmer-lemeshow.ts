import * as v from "valibot";
import { forEachTie } from "../../core/metrics.js";
import { sum } from "../../core/vectors.js";
import { leftOut } from "../../core/warning.js";
import type { RiskGroup } from "../../results/summary.js";
import { chiSquareTest } from "../tests.js";
import { pearsonTerm } from "./goodness-of-fit.js";
import { testSchema } from "./saved-forms.js";
import type { FittedRows, Statistic } from "./statistic.js";

const pair = v.strictTuple([v.number(), v.number()]);

/** Hosmer and Lemeshow's (1980) test of a binary model: Pearson's statistic over about ten groups of rising risk. */
export const hosmerLemeshow: Statistic = {
  needs: "full",
  appliesTo: ({ problem, trustsLikelihood }) => trustsLikelihood && problem.outcome.event !== undefined,
  async compute({ fittedRows, note }) {
    const groups = riskGroups(await fittedRows());
    const statistic = sum(
      groups.flatMap(({ observed, expected }) => observed.map((count, c) => pearsonTerm(count, expected[c]))),
    );
    if (groups.length >= 3 && Number.isFinite(statistic)) {
      return { tests: { hosmerLemeshow: { ...chiSquareTest(statistic, groups.length - 2), groups } } };
    }
    if (groups.length >= 3)
      note(leftOut("The Hosmer-Lemeshow test", "a group expects no cases of an outcome that occurs"));
    return undefined;
  },
  savedTests: { hosmerLemeshow: testSchema({ groups: v.array(v.object({ observed: pair, expected: pair })) }) },
  modelTests: ({ tests }) => [["Goodness of fit, Hosmer-Lemeshow", tests?.hosmerLemeshow]],
};

/**
 * The grouping of SAS's LOGISTIC procedure. A group's target is a tenth of the cases, rounded. Tied rows form a block, which
 * joins the present group if that is short of its target and has room for half of the block. A last group of no more than a
 * twentieth of the cases joins the one before.
 */
function riskGroups(rows: FittedRows): RiskGroup[] {
  const { weights, linearPredictors, means } = rows;
  const total = weights ? sum(weights) : linearPredictors.length;
  const target = Math.floor(total / 10 + 0.5);
  const groups: RiskGroup[] = [];
  const addToLast = (others: number, events: number, expectedOthers: number, expectedEvents: number): void => {
    const { observed, expected } = groups[groups.length - 1];
    observed[0] += others;
    observed[1] += events;
    expected[0] += expectedOthers;
    expected[1] += expectedEvents;
  };
  let size = Infinity;
  const addTie = (row: number, others: number, events: number): void => {
    const cases = others + events;
    if (!(size < target && size + Math.floor(cases / 2) <= target)) {
      groups.push({ observed: [0, 0], expected: [0, 0] });
      size = 0;
    }
    addToLast(others, events, cases * means[2 * row], cases * means[2 * row + 1]);
    size += cases;
  };
  forEachTie(rows, 1, linearPredictors, addTie, rows.byRisk());
  if (groups.length > 1 && size <= Math.floor(total / 20)) {
    const { observed, expected } = groups.pop() as RiskGroup;
    addToLast(observed[0], observed[1], expected[0], expected[1]);
  }
  return groups;
}
