// What the tables and the forest plot call an effect.

import { DATE_UNIT, formatIsoDate } from "../../../core/dates.js";
import { present } from "../../../core/present.js";
import type { Change, Effect, Response, Setting } from "../../../results/effects.js";
import type { Summary } from "../../../results/summary.js";
import { confidenceLevel } from "../estimates.js";
import { wordsOf } from "../families/registry.js";
import { columnName, levelName, outcomeName } from "../names.js";
import { ratioWords } from "../ratios.js";

/** Whether a column holds dates, which count in days. */
export function isDate({ units }: Summary, name: string): boolean {
  return units?.[name] === DATE_UNIT;
}

/** A level under its label, a date, or a number without the digits that are rounding error. */
export function valueText(summary: Summary, { name, value, level }: Setting): string {
  if (level !== undefined) return levelName(summary, name, level);
  return (isDate(summary, name) && formatIsoDate(value)) || String(Number(value.toPrecision(14)));
}

/** As in `sex = male`. */
export function settingText(summary: Summary, setting: Setting): string {
  const name =
    setting.level === undefined && !isDate(summary, setting.name) ? columnName(summary, setting.name) : setting.name;
  return `${name} = ${valueText(summary, setting)}`;
}

/** Where an effect holds, as in `sex = male, age = 50`. */
export function conditionsText(summary: Summary, { conditions }: Effect): string {
  return conditions.map((setting) => settingText(summary, setting)).join(", ");
}

/** What an effect is on, as it follows `the odds of`. */
export function targetOf(summary: Summary, { levels }: Response, cut?: number): string {
  if (cut === undefined) return wordsOf(summary).target(summary, levels);
  return `${summary.outcome} above ${outcomeName(summary, summary.levels?.[cut])}`;
}

/** An effect's predictors, such as `sex × age`, and its levels, such as `male`. One more unit of a number has none. */
export function effectLabel(summary: Summary, effect: Effect): { term: string; level: string } {
  const { changes, conditions, cut } = effect;
  const levels = changes.flatMap(({ kind, to }) => (kind === "unit" ? [] : valueText(summary, to)));
  const term = changes.map(({ to }) => columnName(summary, to.name)).join(" × ");
  return {
    term: conditions.length > 0 ? `${term}, where ${conditionsText(summary, effect)}` : term,
    level: present([levels.join(" × "), cut !== undefined && `for ${targetOf(summary, {}, cut)}`]).join(", "),
  };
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
