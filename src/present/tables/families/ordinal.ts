import { groupTermText } from "../designs.js";
import { outcomeLabel, outcomeNames, shortList } from "../names.js";
import { plumTables } from "../spss/plum.js";
import { titleWithLink } from "./common.js";
import type { FamilyWords } from "./words.js";

/** The words of a cumulative link model. */
export const ordinalWords: FamilyWords = {
  title: (summary) => titleWithLink("Ordinal", summary),
  equation(summary) {
    const { outcome, link = "logit", coefficients, hasOffset, scale } = summary;
    const added = (hasOffset ? " + offset" : "") + groupTermText(summary);
    const product = coefficients.some((row) => row.outcome !== undefined) ? "b_j·x" : "b·x";
    const right = `threshold_j - ${added ? `(${product}${added})` : product}`;
    return `${link} P(${outcome} <= j) = ${scale ? `(${right}) / exp(scale·z)` : right}`;
  },
  conventions: (summary) => [["Order", shortList(outcomeNames(summary), " < ")]],
  target: (summary) => `a higher level of ${outcomeLabel(summary)}`,
  direction: ({ outcome, scaleTerms }) =>
    scaleTerms
      ? `A positive coefficient raises the latent score, of which the levels of ${outcome} are bands.`
      : `A positive coefficient makes a higher level of ${outcome} more likely.`,
  preamble: ({ outcome, scaleTerms }) =>
    scaleTerms
      ? `The levels of ${outcome} are taken as bands of a latent score, low to high.`
      : "“A higher level” means above any one cut between neighbouring levels.",
  spssTables: plumTables,
};
