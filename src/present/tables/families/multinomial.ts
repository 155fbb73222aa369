import { hasIntercept } from "../facts.js";
import { eventName, outcomeLabel, outcomeName, spokenEvent } from "../names.js";
import { nomregTables } from "../spss/nomreg.js";
import type { FamilyWords } from "./words.js";

/** The words of a softmax. Under a penalty it has no base level. */
export const multinomialWords: FamilyWords = {
  title: () => "Multinomial logistic regression",
  equation(summary) {
    const { outcome, base } = summary;
    const predictor = `${hasIntercept(summary) ? "intercept_k + " : ""}b_k·x`;
    if (base === undefined) return `P(${outcome} = k) is proportional to exp(${predictor})`;
    return `log(P(${outcome} = k) / P(${eventName(summary, base)})) = ${predictor}`;
  },
  conventions: (summary) => [["Base outcome", summary.base !== undefined && eventName(summary, summary.base)]],
  target(summary, compared) {
    if (!compared) return outcomeLabel(summary);
    const [level, base] = compared.map((index) => summary.levels?.[index]);
    return `${spokenEvent(summary, level)} rather than ${outcomeName(summary, base)}`;
  },
  direction: (summary) =>
    summary.base === undefined
      ? "A coefficient that is higher for one outcome than for another moves the odds toward the first."
      : `A positive coefficient makes the row's outcome more likely, relative to ${outcomeName(summary, summary.base)}.`,
  spssTables: nomregTables,
};
