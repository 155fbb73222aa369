import type { Label } from "../../core/data.js";
import type { Summary } from "../../results/summary.js";

/** A column's level under its label, if the `labels` option gives one. */
export function levelName({ labels = {} }: Summary, column: string, level: Label | undefined): string {
  const name = column.replace(/^factor\((.*)\)$/, "$1").replace(/^`(.*)`$/, "$1");
  const code = String(level);
  return Object.hasOwn(labels, name) && Object.hasOwn(labels[name], code) ? labels[name][code] : code;
}

/** A level of the outcome under its label. */
export function outcomeName(summary: Summary, level: Label | undefined): string {
  return levelName(summary, summary.outcome, level);
}

/** The outcome at one level, by default a binary model's event, as in `stage = late`. */
export function eventName(summary: Summary, level = summary.positive): string {
  return `${summary.outcome} = ${outcomeName(summary, level)}`;
}

/** The level of a binary model's outcome that is not the event, under its label. */
export function nonEventName(summary: Summary): string {
  return outcomeName(
    summary,
    summary.levels?.find((level) => level !== summary.positive),
  );
}

/** The outcome's levels under their labels. */
export function outcomeNames(summary: Summary): string[] {
  return (summary.levels ?? []).map((level) => outcomeName(summary, level));
}

/** A level of the outcome, or a threshold such as `1|2`, under the labels. */
export function splitName(summary: Summary, name: string): string {
  const j = summary.thresholds?.findIndex(({ term }) => term === name) ?? -1;
  return j < 0
    ? outcomeName(summary, name)
    : outcomeNames(summary)
        .slice(j, j + 2)
        .join("|");
}

/** Rewrites each `column[level]` of a coefficient's name, with the level under its label. */
export function termName(
  summary: Summary,
  term: string,
  write = (column: string, level: string): string => `${column}[${level}]`,
): string {
  return term.replace(/([^:[]+)\[(.*?)\](?=:|$)/g, (_, column, level) =>
    write(column, levelName(summary, column, level)),
  );
}

/** The first few of some names. */
export function shortList(names: readonly string[], separator = ", "): string {
  const most = 20;
  return names.slice(0, most).join(separator) + (names.length > most ? ` and ${names.length - most} more` : "");
}
