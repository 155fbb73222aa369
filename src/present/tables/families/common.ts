// What the families' words share.

import { INTERCEPT } from "../../../families/levels.js";
import type { Summary } from "../../../results/summary.js";
import { groupTermText } from "../designs.js";
import { hasIntercept } from "../facts.js";
import { termName } from "../names.js";
import { significant } from "../numbers.js";

/** A linear predictor is written out in numbers only if it fits on a line. */
const WRITTEN_OUT = { coefficients: 9, characters: 60 };

/** The title of a model with a choice of link, from a word such as `Binary`. */
export function titleWithLink(kind: string, { link = "logit" }: Summary): string {
  return link === "logit" ? `${kind} logistic regression` : `${kind} regression, ${link} link`;
}

/** One linear predictor with its intercept and any offset, as in `-1.2 + 0.3 age`, or `intercept + b·x`. */
export function linearPredictorText(summary: Summary): string {
  const symbolic = hasIntercept(summary) ? "intercept + b·x" : "b·x";
  return (writtenOut(summary) ?? symbolic) + (summary.hasOffset ? " + offset" : "") + groupTermText(summary);
}

function writtenOut(summary: Summary): string | undefined {
  if (summary.slopes.total > WRITTEN_OUT.coefficients || summary.status === "separated") return undefined;
  const parts = summary.coefficients.map(({ term, estimate }) =>
    term === INTERCEPT ? significant(estimate) : `${significant(estimate)} ${termName(summary, term)}`,
  );
  const text = parts.join(" + ").replaceAll(" + -", " - ");
  return text && text.length <= WRITTEN_OUT.characters ? text : undefined;
}
