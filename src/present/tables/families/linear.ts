import { outcomeLabel } from "../names.js";
import { regressionTables } from "../spss/regression.js";
import { linearPredictorText } from "./common.js";
import type { FamilyWords } from "./words.js";

/** The words of least squares. */
export const linearWords: FamilyWords = {
  title: () => "Linear regression",
  equation: (summary) => `mean ${summary.outcome} = ${linearPredictorText(summary)}`,
  target: outcomeLabel,
  spssTables: regressionTables,
};
