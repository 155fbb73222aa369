import { eventName, nonEventName, spokenEvent } from "../names.js";
import { logisticTables } from "../spss/logistic.js";
import { linearPredictorText, titleWithLink } from "./common.js";
import type { FamilyWords } from "./words.js";

/** The words of a model of one event. */
export const binaryWords: FamilyWords = {
  title: (summary) => titleWithLink("Binary", summary),
  equation: (summary) => `${summary.link ?? "logit"} P(${eventName(summary)}) = ${linearPredictorText(summary)}`,
  conventions: (summary) => [
    [
      "Event",
      `${eventName(summary)}, against ${summary.trials === undefined ? nonEventName(summary) : "the other trials"}`,
    ],
  ],
  target: (summary) => spokenEvent(summary),
  direction: (summary) => `A positive coefficient makes ${eventName(summary)} more likely.`,
  spssTables: logisticTables,
};
