import type { Summary } from "../../../results/summary.js";
import type { Explanation } from "../ratios.js";
import type { Note, Section } from "../section.js";

/** How a family is spoken of. All else in the tables, the sentences and the plots follows from its traits and its ratio. */
export interface FamilyWords {
  /** As in `Binary logistic regression`. */
  title(summary: Summary): string;
  /** The model in one line. `linearPredictorText` gives the usual right side. */
  equation(summary: Summary): string;
  /** Rows of the overview for the levels that fix the coefficients' signs. */
  conventions?(summary: Summary): [name: string, value: Note][];
  /**
   * What a positive coefficient raises, as it follows `the odds of`, `the rate of` or `the mean of`. Where each level has
   * its own coefficients, `levels` has the indices of the two that are compared.
   */
  target(summary: Summary, levels?: readonly [level: number, base: number]): string;
  /** Which way the coefficients point, where the equation leaves room for doubt. */
  direction?(summary: Summary): Note;
  /** What a reader of the sentences must be told first. */
  preamble?(summary: Summary): Note;
  /** The tables of its procedure in SPSS. Without them the plain tables serve. */
  spssTables?(summary: Summary, explanation: Explanation): Section[];
}
