import type { Summary } from "../../../results/summary.js";
import type { Section } from "../section.js";
import { chiSquareTable, openingTables, withConstant } from "./common.js";
import { parameterTables } from "./parameters.js";

const LINK_NAMES = {
  logit: "Logit",
  probit: "Probit",
  cloglog: "Complementary Log-log",
  loglog: "Negative Log-log",
  cauchit: "Cauchit",
};

/** The tables of SPSS's ordinal regression, and then the odds ratios, which it leaves to the reader. */
export function plumTables(summary: Summary): Section[] {
  const link = `Link function: ${LINK_NAMES[summary.link ?? "logit"]}.`;
  const general = summary.tests?.parallelLines;
  const [estimates, ...odds] = parameterTables(summary, "Parameter Estimates", link);
  return [
    ...openingTables(summary, link),
    estimates,
    ...chiSquareTable(
      "Test of Parallel Lines",
      "Model",
      [
        ["Null Hypothesis", undefined, withConstant(summary, summary.logLik)],
        ["General", general, withConstant(summary, general?.logLik)],
      ],
      ["The null hypothesis is that each slope is the same at every threshold."],
    ),
    ...odds,
  ];
}
