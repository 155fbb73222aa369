// How the help orders the flags of `fit`, and its examples.

import type { Declaration } from "../core/options.js";
import type { FitOptions } from "../problem/options.js";
import type { resultOptions } from "./options.js";

/** The heading of the flags that say what a command prints and writes. */
export const RESULTS = "Results:";

const FIT_GROUPS: Record<string, (keyof FitOptions | keyof typeof resultOptions)[]> = {
  [RESULTS]: ["json", "style", "report", "title", "crude", "at"],
  "The model:": ["model", "link", "positive", "order", "intercept", "scale", "nominal"],
  "Rows and missing values:": ["subset", "missing", "missingValues"],
  "Factors and labels:": [
    "factors",
    "reference",
    "labels",
    "variableLabels",
    "rareLevels",
    "similarLevels",
    "unseenLevels",
  ],
  "Weights and sampling design:": ["weights", "weightKind", "cluster", "surveyStrata", "classWeights"],
  "Standard errors and tests:": [
    "confidence",
    "interval",
    "covariance",
    "information",
    "firth",
    "marginalEffects",
    "inference",
  ],
  "Penalties:": ["l1", "l2", "standardize", "cv"],
  "Validation:": ["test", "curves", "repeat", "validate", "seed"],
  "Saving the model:": ["save", "threshold", "compact"],
};

/** What the help calls a flag's value, where its type says too little. */
export const VALUE_NAMES: Record<string, string> = {
  by: "column",
  cluster: "column",
  surveyStrata: "column",
  weights: "column",
  positive: "level",
  subset: "condition",
  scale: "terms",
  nominal: "terms",
  test: "file|share",
};

/** The flags of `fit` under their headings. Those that no group names are the solver's, and come last. */
export function groupedFlags(all: Record<string, Declaration>): [heading: string, Record<string, Declaration>][] {
  const grouped = new Set<string>(Object.values(FIT_GROUPS).flat());
  const groups = { ...FIT_GROUPS, "The solver:": Object.keys(all).filter((name) => !grouped.has(name)) };
  return Object.entries(groups).map(([heading, names]) => [
    heading,
    Object.fromEntries(names.map((name) => [name, all[name]])),
  ]);
}

/** What follows `fastlogit` in the examples of the program, and of each command. */
export const EXAMPLES: Record<string, string[]> = {
  fastlogit: [
    "describe patients.csv --by treatment",
    'fit patients.csv "death ~ treatment + age" --report death.html',
    'fit tickets.csv "queue ~ text(body)" --l2 auto --test 0.2 --save model.json',
    "predict model.json new-tickets.csv --output predictions.csv",
  ],
  fit: [
    'fit cohort.csv "death ~ statin * diabetes + ns(bmi, 3)" --report death.docx',
    'fit stage.csv "stage ~ sex + income" --model ordinal --order I,II,III,IV',
    'fit matched.csv "status ~ solvent + strata(set)"',
    'fit hospitals.csv "complication ~ surgery + (1 | hospital)"',
    'fit doses.csv "cbind(dead, alive) ~ log2(dose)" --plot effect=doses.svg',
  ],
  predict: ["predict model.json new.csv --interval --output predictions.csv"],
  evaluate: ["evaluate model.json new.csv --report test.html --plot calibration=calibration.svg"],
  describe: ["describe cohort.csv --by statin --columns age,sex,bmi --report table1.docx"],
  compare: ["compare small.json large.json"],
};
