// What the tables and the forest plot call an effect.

import { DATE_UNIT, formatIsoDate } from "../../../core/dates.js";
import { present } from "../../../core/present.js";
import type { Change, Effect, Response, Setting } from "../../../results/effects.js";
import type { Summary } from "../../../results/summary.js";
import { confidenceLevel } from "../estimates.js";
import { wordsOf } from "../families/registry.js";
import { columnLabel, columnName, levelName, outcomeLabel, outcomeName } from "../names.js";
import { shortest } from "../numbers.js";
import { ratioWords } from "../ratios.js";

/** Whether a column holds dates, which count in days. */
export function isDate({ units }: Summary, name: string): boolean {
  return units?.[name] === DATE_UNIT;
}

/** A level under its label, a date, or a number. */
export function valueText(summary: Summary, { name, value, level }: Setting): string {
  if (level !== undefined) return levelName(summary, name, level);
  return (isDate(summary, name) && formatIsoDate(value)) || shortest(value);
}

/** As in `sex = male`. */
export function settingText(summary: Summary, setting: Setting): string {
  return `${nameWithUnit(summary, setting.name)} = ${valueText(summary, setting)}`;
}

/** A column's name. A date is shown as one, and so needs no unit. */
function nameWithUnit(summary: Summary, name: string): string {
  return (isDate(summary, name) ? columnLabel : columnName)(summary, name);
}

/** The name of what a change is of: a column, or a condition such as `age >= 65`. */
export function changedName(summary: Summary, { kind, to, doubling, step }: Change): string {
  if (kind === "condition")
    return to.name
      .replace(/^I\((.*)\)$/s, "$1")
      .replace(/^is\.na\(([^()]*)\)$/, (_, name) => `missing ${columnLabel(summary, name)}`);
  return nameWithUnit(summary, (doubling ?? step)?.column ?? to.name);
}

/** By how much a number changes: `per 10`, `per doubling`. */
function stepText(summary: Summary, { to, doubling, step }: Change): string {
  if (doubling) return "per doubling";
  const isDays = isDate(summary, step?.column ?? to.name);
  if (step) return `per ${shortest(step.size)}${isDays ? " days" : ""}`;
  return isDays ? "per day" : "per unit";
}

/** Where an effect holds, as in `sex = male, age = 50`. */
export function conditionsText(summary: Summary, { conditions }: Effect): string {
  return conditions.map((setting) => settingText(summary, setting)).join(", ");
}

/** What an effect is on, as it follows `the odds of`. */
export function targetOf(summary: Summary, { levels }: Response, cut?: number): string {
  if (cut === undefined) return wordsOf(summary).target(summary, levels);
  return `${outcomeLabel(summary)} above ${outcomeName(summary, summary.levels?.[cut])}`;
}

/** An effect's predictors, as in `age, per 10` or `sex × age (per 10)`. */
export function termText(summary: Summary, { changes }: Effect): string {
  const parts = changes.map((change) => {
    const name = changedName(summary, change);
    if (change.kind !== "unit") return name;
    return changes.length > 1 ? `${name} (${stepText(summary, change)})` : `${name}, ${stepText(summary, change)}`;
  });
  return parts.join(" × ");
}

/** An effect's levels, such as `male`. A step of a number has none. */
export function levelText(summary: Summary, { changes, cut }: Effect): string {
  const levels = changes.flatMap(({ kind, to }) => (kind === "unit" ? [] : valueText(summary, to)));
  return present([levels.join(" × "), cut !== undefined && `for ${targetOf(summary, {}, cut)}`]).join(", ");
}

/** An effect named as a coefficient would be, as in `sex[male]:age`. It says what it is against, unless the overview does. */
export function effectName(summary: Summary, { changes }: Effect): string {
  const nameOf = ({ kind, from, to }: Change): string => {
    const isIndicator = to.level === undefined && kind === "groups" && from.value === 0 && to.value === 1;
    if (kind === "unit" || kind === "condition" || isIndicator) return to.name;
    const isUsual = summary.factors?.some(({ name, reference }) => name === to.name && reference !== undefined);
    return `${to.name}[${valueText(summary, to)}${isUsual ? "" : ` vs ${valueText(summary, from)}`}]`;
  };
  return changes.map(nameOf).join(":");
}

/** What the numbers are: `Odds ratio`, say, or else `Coefficient`. */
export function measureName(summary: Summary): string {
  return ratioWords(summary)?.name ?? "Coefficient";
}

/** A heading for some effects, such as `Odds ratios for stage = II`. */
export function effectsTitle(summary: Summary, response: Response): string {
  const scale = summary.link && !summary.ratio ? ` on the ${summary.link} scale` : "";
  return `${measureName(summary)}s${scale} for ${targetOf(summary, response)}`;
}

/** Whether an effect has a confidence limit on either side. */
export function hasInterval({ numbers: { lower, upper } }: Pick<Effect, "numbers">): boolean {
  return (lower ?? upper) !== undefined;
}

/** What follows a heading over numbers that have intervals: ` (95% CI)`. */
export function intervalSuffix(summary: Summary, effects: Effect[]): string {
  return effects.some(hasInterval) ? ` (${confidenceLevel(summary)} CI)` : "";
}
