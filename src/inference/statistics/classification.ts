import * as v from "valibot";
import { auc, confusion, likeliest } from "../../core/metrics.js";
import { warning } from "../../core/warning.js";
import { levelCode } from "../../families/levels.js";
import { confusionTable } from "../../present/tables/counts.js";
import { outcomeNames } from "../../present/tables/names.js";
import { significant } from "../../present/tables/numbers.js";
import { hasCrossingLines } from "./context.js";
import type { Statistic } from "./statistic.js";

/** How a classifier does on the rows that it was fitted to: its confusion matrix and, with an event, its AUC. */
export const classification: Statistic = {
  needs: "full",
  appliesTo: ({ problem }) => problem.outcome.levels.length > 0,
  async compute(context) {
    if (await hasCrossingLines(context)) {
      const problem = "Nominal terms give some rows a negative probability, so goodness of fit is left out.";
      context.warn(warning("crossing-lines", problem, "merge levels", "use fewer nominal terms"));
      return undefined;
    }
    const { outcome } = context.problem;
    const { levels } = outcome;
    const rows = await context.fittedRows();
    const counts = confusion(rows, levels.length, (i) => likeliest(rows.means, levels.length, i));
    return {
      classification: levels.map((_, actual) =>
        levels.map((_, predicted) => counts[levelCode(outcome, actual)][levelCode(outcome, predicted)]),
      ),
      auc: outcome.event === undefined ? undefined : auc(rows, 1, rows.linearPredictors, rows.byRisk()),
    };
  },
  saved: { classification: v.array(v.array(v.number())), auc: v.number() },
  measures: (summary) => [["AUC", significant(summary.auc)]],
  placement: "fit",
  tables: (summary) =>
    confusionTable("Classification of the fitted rows", outcomeNames(summary), summary.classification),
};
