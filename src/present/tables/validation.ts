import type { Performance, Validation } from "../../results/validation.js";
import { MEASURES } from "./evaluation.js";
import { counted, significant } from "./numbers.js";
import { type Section, tableOf } from "./section.js";

const NAMES: Record<keyof Performance, string> = { ...MEASURES, calibrationSlope: "Calibration slope" };

/** The table of `validate`. */
export function validationSections({ resamples, apparent, optimism, corrected }: Validation): Section[] {
  return tableOf(
    "Internal validation",
    ["Measure", "Apparent", "Optimism", "Corrected"],
    (Object.keys(apparent) as (keyof Performance)[]).map((key) => [
      NAMES[key],
      ...[apparent, optimism, corrected].map((measures) => significant(measures[key])),
    ]),
    [`From ${counted(resamples, "bootstrap sample")}, with every step of the fit repeated in each.`],
  );
}
