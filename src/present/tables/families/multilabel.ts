import { hasIntercept } from "../facts.js";
import { outcomeName } from "../names.js";
import type { FamilyWords } from "./words.js";

/** The words of one binary model for each label. */
export const multiLabelWords: FamilyWords = {
  title: () => "Multi-label logistic regression",
  equation: (summary) => `logit P(${summary.outcome} has k) = ${hasIntercept(summary) ? "intercept_k + " : ""}b_k·x`,
  target: (summary, compared) => (compared ? outcomeName(summary, summary.levels?.[compared[0]]) : summary.outcome),
  direction: () => "A positive coefficient makes its label more likely. Each label has a model of its own.",
};
