import * as v from "valibot";
import { hasIntercept } from "../../present/tables/facts.js";
import { significant } from "../../present/tables/numbers.js";
import { optionalNumbers } from "./saved-forms.js";
import type { Statistic } from "./statistic.js";

/** R², its adjusted form, and the sums of squares of least squares. */
export const varianceExplained: Statistic = {
  needs: "full",
  appliesTo: ({ problem }) => problem.objective.family.isQuadratic,
  async compute({ likelihood, nullFit, cases }) {
    const empty = await nullFit();
    if (!(empty.value > 0)) return undefined;
    const residual = 2 * cases * likelihood.value;
    const total = 2 * cases * empty.value;
    const adjusted = 1 - residual / (cases - likelihood.parameters) / (total / (cases - empty.parameters));
    return {
      rSquared: 1 - residual / total,
      adjustedRSquared: cases > likelihood.parameters ? adjusted : undefined,
      sumsOfSquares: { regression: total - residual, residual, total },
    };
  },
  saved: {
    ...optionalNumbers("rSquared", "adjustedRSquared"),
    sumsOfSquares: v.object(optionalNumbers("regression", "residual", "total")),
  },
  measures(summary) {
    const kind = hasIntercept(summary) ? "" : " (uncentred)";
    return [
      [`R²${kind}`, significant(summary.rSquared)],
      [`Adjusted R²${kind}`, significant(summary.adjustedRSquared)],
      ["Residual standard error", significant(summary.sigma)],
    ];
  },
  measuresNote: ({ rSquared, hasOffset }) =>
    rSquared !== undefined && hasOffset && "R² is the share explained of what the offset leaves.",
};
