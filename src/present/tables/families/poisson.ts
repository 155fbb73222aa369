import { outcomeLabel } from "../names.js";
import { linearPredictorText } from "./common.js";
import type { FamilyWords } from "./words.js";

/** The words of Poisson regression. */
export const poissonWords: FamilyWords = {
  title: ({ ratio }) => (ratio === "riskRatio" ? "Poisson regression for risk ratios" : "Poisson regression"),
  equation: (summary) => `log mean ${summary.outcome} = ${linearPredictorText(summary)}`,
  target: outcomeLabel,
};
