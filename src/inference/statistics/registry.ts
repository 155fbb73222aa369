import { brant } from "./brant.js";
import { classification } from "./classification.js";
import { dispersion } from "./dispersion.js";
import { effectiveDoses } from "./effective-doses.js";
import { fewEvents } from "./few-events.js";
import { goodnessOfFit } from "./goodness-of-fit.js";
import { groupedLikelihood, groups } from "./groups.js";
import { hosmerLemeshow } from "./hosmer-lemeshow.js";
import { interceptTest } from "./intercept-test.js";
import { logLikelihood, modelLikelihood } from "./likelihood.js";
import { marginalEffects } from "./marginal-effects.js";
import { nonlinearity } from "./nonlinearity.js";
import { parallelLines } from "./parallel-lines.js";
import { scoreTests } from "./score-tests.js";
import type { Statistic } from "./statistic.js";
import { termTests } from "./term-tests.js";
import { varianceExplained } from "./variance-explained.js";
import { varianceInflation } from "./variance-inflation.js";
import { waldTests } from "./wald-tests.js";

/** Every statistic, in the order in which they are computed and printed. */
export const STATISTICS: readonly Statistic[] = [
  groups,
  fewEvents,
  varianceExplained,
  logLikelihood,
  modelLikelihood,
  dispersion,
  classification,
  goodnessOfFit,
  hosmerLemeshow,
  parallelLines,
  termTests,
  interceptTest,
  scoreTests,
  waldTests,
  nonlinearity,
  effectiveDoses,
  brant,
  marginalEffects,
  varianceInflation,
];

/** Those that hold for matched sets and for a random intercept. The others take the rows to be independent. */
export const GROUPED_STATISTICS: readonly Statistic[] = [
  groups,
  fewEvents,
  logLikelihood,
  groupedLikelihood,
  termTests,
  waldTests,
  varianceInflation,
];
