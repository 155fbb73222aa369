// How the table for a paper and the forest plot list effects: each variable's name, with its levels or subgroups beneath.

import { group } from "d3-array";
import { type Effect, groupOf, type Setting } from "../../../results/effects.js";
import type { Summary } from "../../../results/summary.js";
import { conditionsText, levelText, termText } from "./labels.js";

/** One variable, or one interaction. */
export interface OutlineEntry {
  name: string;
  /** What stands beneath the name. An entry without rows has its one effect beside its name. */
  rows: { name: string; effect: Effect }[];
  effects: Effect[];
}

/** The entries of some effects, in their order. A number's effects in all subgroups share one. */
export function outlineOf(summary: Summary, all: readonly Effect[]): OutlineEntry[] {
  const isBySubgroup = ({ changes, cut }: Effect): boolean =>
    changes.length === 1 && changes[0].kind === "unit" && cut === undefined;
  const keyOf = (effect: Effect): string => groupOf(isBySubgroup(effect) ? { ...effect, conditions: [] } : effect);
  return [...group(all, keyOf).values()].map((effects) => {
    const [first] = effects;
    const where = !isBySubgroup(first) && conditionsText(summary, first);
    const rows = effects.map((effect) => ({
      name: (isBySubgroup(effect) ? conditionsText : levelText)(summary, effect),
      effect,
    }));
    const isInteraction = first.changes.length > 1;
    const name = (isInteraction ? "Interaction: " : "") + termText(summary, first) + (where ? `, where ${where}` : "");
    const isWhole = isInteraction && effects.length === 1 && first.changes.every(({ to }) => hasTwoValues(summary, to));
    return { name, rows: isWhole ? [] : rows.filter((row) => row.name !== ""), effects };
  });
}

/** Whether a predictor has just one comparison, whose levels then need no naming. */
function hasTwoValues({ factors = [] }: Summary, { name }: Setting): boolean {
  return !factors.some((factor) => factor.name === name && factor.levels.length > 2);
}
