// The tables that both styles print in the same form: Wald and Brant tests by term, inflation and marginal effects.
import type { Summary } from "../../results/summary.js";
import { estimateTable, testTable } from "./common.js";
import { eventName } from "./names.js";
import { count, significant } from "./numbers.js";
import { type Section, tableOf } from "./section.js";

/** What follows a style's own tables. */
export function extraTables(summary: Summary): Section[] {
  const { model, outcome, tests, vif = [] } = summary;
  const brant = tests?.brant;
  const target =
    model === "linear" ? outcome : `the probability of ${model === "binary" ? eventName(summary) : "each level"}`;
  const needsWald = summary.covariance !== "model" || (summary.firth && !summary.termTests);
  return [
    ...testTable("Wald tests of terms", needsWald ? summary.waldTests : []),
    ...testTable("Brant test of parallel lines", brant && [{ ...brant, term: "(All)" }, ...brant.terms], [
      "A small p says that the slopes differ between thresholds.",
    ]),
    ...estimateTable(summary, "Average marginal effects", summary.marginalEffects, [
      `The change in ${target} for each unit of a number, or from a factor's reference level.`,
      summary.interval && "These limits are Wald limits.",
    ]),
    ...tableOf(
      "Variance inflation",
      vif.some((row) => row.df > 1) ? ["Term", "GVIF", "df", "GVIF^(1/(2 df))"] : ["Term", "VIF"],
      vif.map((row) => [row.term, significant(row.vif), count(row.df), significant(row.adjusted)]),
    ),
  ];
}
