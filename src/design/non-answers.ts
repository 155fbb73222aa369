// SPSS codes such as 999, "Don't know", which a file does not declare missing but which are no amount and no rank.

import type { Label } from "../core/data.js";
import { refuse } from "../core/error.js";
import type { ColumnInfo } from "../core/table.js";
import { column, phrase, quote, useOption } from "../core/wording.js";
import { labelOf } from "./cells.js";
import type { Columns } from "./column-types.js";

type ValueLabel = NonNullable<ColumnInfo["valueLabels"]>[number];

const NON_ANSWERS = [
  "(do|does|did)( not|n.?t) (know|answer|apply|remember)|(can ?not|can.?t) (choose|say)|dk|refus(ed|al)|declined",
  "no (answer|response|reply|opinion|data)|not (applicable|answered|ascertained|asked|available|known|recorded|reported|stated)",
  "prefer not|inap(plicable)?|iap|n/?a|missing|unknown|skipped",
  "wei(ß|ss) nicht|keine (angabe|antwort)|verweigert|unbekannt|trifft nicht zu|fehlend|weet niet|geen antwoord|onbekend",
  "ne sai[st] pas|nsp|refus|sans réponse|inconnu|no sabe|no contesta|no responde|ns/nc|desconocido|não (sabe|respondeu)",
  "non (so|sa|risponde)|ve[td] (ej|ikke|inte)|не знаю|затрудняюсь|нет ответа|отказ",
].join("|");
const NON_ANSWER = new RegExp(
  `(?<!\\p{L})(${NON_ANSWERS})(?!\\p{L})|不知道|不清楚|拒绝回答|拒答|不适用|缺失|未知|わからない|無回答|不明|모름|무응답`,
  "iu",
);

/** Whether a code lies farther from some values than they lie apart, or is negative where they are not. */
function isFar(code: number, lowest: number, highest: number): boolean {
  return Math.max(lowest - code, code - highest) > Math.max(highest - lowest, 1) || (code < 0 && lowest >= 0);
}

/**
 * Refuses a column, about to serve as numbers or ranks, that holds a code whose label marks a non-answer. In training, a
 * labelled code far from the unlabelled values is refused too; a few new rows would not show what is far.
 */
export function checkAnswers(table: Columns, name: string): void {
  const valueLabels = table.info?.[name]?.valueLabels;
  const missing = valueLabels && table.missingCodesOf?.(name);
  if (!valueLabels || missing?.values.length === 0) return;
  const unlabelled = new Set<Label | null>(Array.from(table.cells(name), labelOf));
  const present = valueLabels.filter(({ code, label }) => unlabelled.delete(label) || unlabelled.delete(code));
  let lowest = Infinity;
  let highest = -Infinity;
  for (const value of unlabelled) {
    if (typeof value === "number") [lowest, highest] = [Math.min(lowest, value), Math.max(highest, value)];
  }
  const checksDistance = !table.recordOf?.(name) && !missing?.isSettled && lowest <= highest;
  const isDoubtful = ({ code, label }: ValueLabel): boolean =>
    NON_ANSWER.test(label) || (checksDistance && typeof code === "number" && isFar(code, lowest, highest));
  const doubtful = present.filter(isDoubtful);
  if (doubtful.length === 0) return;
  const codes = [...(missing?.values ?? []), ...doubtful.map(({ code }) => code)];
  const listed = doubtful.map(({ code, label }) => `${quote(code)} (${quote(label)})`).join(", ");
  refuse(
    "ambiguous-file",
    phrase`Column ${column(name)} holds ${listed}, which would count as an amount or a rank, but may mean that there is no answer.`,
    useOption("missingValues", { [name]: codes }, "to make that missing"),
    useOption("missingValues", { [name]: [] }, "if it is a real value"),
  );
}
