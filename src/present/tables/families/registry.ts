import type { FamilyName } from "../../../families/registry.js";
import type { Summary } from "../../../results/summary.js";
import { binaryWords } from "./binary.js";
import { linearWords } from "./linear.js";
import { multiLabelWords } from "./multilabel.js";
import { multinomialWords } from "./multinomial.js";
import { ordinalWords } from "./ordinal.js";
import { poissonWords } from "./poisson.js";
import type { FamilyWords } from "./words.js";

const FAMILY_WORDS: Record<FamilyName, FamilyWords> = {
  binary: binaryWords,
  multinomial: multinomialWords,
  ordinal: ordinalWords,
  linear: linearWords,
  poisson: poissonWords,
  multilabel: multiLabelWords,
};

/** The words of a summary's family. */
export function wordsOf({ model }: Pick<Summary, "model">): FamilyWords {
  return FAMILY_WORDS[model];
}
