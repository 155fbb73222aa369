import type { Label } from "../../core/data.js";
import type { Summary } from "../../results/summary.js";

/** What any model or learner has. */
type Named = Pick<Summary, "outcome">;

type Labelled = Named & { variableLabels?: Record<string, string> | undefined };

/** What names the levels of a model's outcome and factors. */
type Levelled = Labelled & Pick<Summary, "labels" | "levels" | "factors" | "positive" | "trials">;

const MOST_JUDGED_LEVELS = 100;

/** Levels that say that a thing is there, and that it is not. */
export const PRESENT = /^(?:yes|true|present)$/i;
export const ABSENT = /^(?:no|false|absent)$/i;

/** The event of a case-control study. */
export const CASE = /^case$/i;

/** Words that say nothing of what they are a level of. */
const VAGUE =
  /^(?:very |not |non-?)?(?:yes|true|false|low(?:er)?|high(?:er)?|mid(?:dle)?|medium|moderate|mild|severe|none|some|many|few|other|all|any|never|ever|always|often|sometimes|rarely|former|current|positive|negative|pos|neg|present|absent|normal|abnormal|good|bad|poor|fair|small|large|big|short|long|early|late|old|new|young|before|after|first|second|third|one|two|three|unknown|missing|[ivx]+)$/i;

/** A column's label, or else its name. */
export function columnLabel({ variableLabels = {} }: Labelled, name: string): string {
  return Object.hasOwn(variableLabels, name) ? variableLabels[name] : name;
}

/** A column's label; or its name, with its unit if it has one. */
export function columnName(facts: Pick<Summary, "units"> & Labelled, name: string): string {
  const { units = {} } = facts;
  const label = columnLabel(facts, name);
  return label === name && Object.hasOwn(units, name) ? `${name} (${units[name]})` : label;
}

/** The outcome's label, or else its name. */
export function outcomeLabel(facts: Labelled): string {
  return columnLabel(facts, facts.outcome);
}

/** Some names as `a, b and c`. */
export function listed(texts: readonly string[]): string {
  return texts.length > 1 ? `${texts.slice(0, -1).join(", ")} and ${texts.at(-1)}` : texts[0];
}

/** Whether a sentence can do without the name of a factor or of the outcome: its levels are telling words, and its alone. */
export function isSelfExplaining(summary: Levelled, name: string): boolean {
  const { outcome, levels = [], factors = [] } = summary;
  const all = [{ name: outcome, levels }, ...factors];
  const textsOf = (factor: (typeof all)[number]): string[] =>
    factor.levels.slice(0, MOST_JUDGED_LEVELS).map((level) => levelName(summary, factor.name, level));
  const others = new Set(all.filter((factor) => factor.name !== name).flatMap(textsOf));
  const factor = all.find((one) => one.name === name);
  const isTelling = (text: string): boolean =>
    /^\p{L}{3}[\p{L} '-]*$/u.test(text) && !VAGUE.test(text) && !others.has(text);
  return !!factor && factor.levels.length <= MOST_JUDGED_LEVELS && textsOf(factor).every(isTelling);
}

/** A column's level under its label, if the `labels` option gives one. */
export function levelName(
  { labels = {} }: { labels?: Summary["labels"] | undefined } & Partial<Named>,
  column: string,
  level: Label | undefined,
): string {
  const name = column.replace(/^factor\((.*)\)$/, "$1").replace(/^`(.*)`$/, "$1");
  const code = String(level);
  return Object.hasOwn(labels, name) && Object.hasOwn(labels[name], code) ? labels[name][code] : code;
}

/** A level of the outcome under its label. */
export function outcomeName(summary: Levelled, level: Label | undefined): string {
  return levelName(summary, summary.outcome, level);
}

/** Whether a level is the event of `cbind(events, others)`, which its column names. */
function isCountedEvent({ trials, positive }: Levelled, level: Label | undefined): boolean {
  return trials !== undefined && level === positive;
}

/** The outcome at one level, by default a binary model's event, as in `stage = late`. */
export function eventName(summary: Summary, level = summary.positive): string {
  return isCountedEvent(summary, level) ? summary.outcome : `${summary.outcome} = ${outcomeName(summary, level)}`;
}

/** A level of the outcome as a sentence has it: `Dead`, `diabetes` for its level `yes`, or `stage = II`. */
export function spokenEvent(summary: Levelled, level = summary.positive): string {
  const [name, label] = [outcomeName(summary, level), outcomeLabel(summary)];
  if (isCountedEvent(summary, level)) return label;
  if (CASE.test(name)) return "being a case";
  if (isSelfExplaining(summary, summary.outcome)) return name;
  const isPresence = PRESENT.test(name) || (name === "1" && label !== summary.outcome && !!summary.levels?.includes(0));
  return isPresence && summary.positive !== undefined ? label : `${label} = ${name}`;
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
