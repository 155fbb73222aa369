import { present } from "../../core/present.js";
import { INTERCEPT } from "../../families/levels.js";
import type { Summary } from "../../results/summary.js";
import { wordsOf } from "./families/registry.js";
import { ratioWords } from "./ratios.js";
import type { Note } from "./section.js";

/** Says which way the coefficients point. */
export function readingOf(summary: Summary): Note {
  if (summary.coefficients.every(({ term }) => term === INTERCEPT)) return false;
  const words = wordsOf(summary);
  const ratio = ratioWords(summary);
  return present([
    words.direction?.(summary),
    ratio && !words.direction && `A positive coefficient raises the ${ratio.quantity} of ${words.target(summary)}.`,
  ]).join(" ");
}
