// The values that --contrast, --margins and --at give to a model's columns.
import { nameFinder } from "../core/column-names.js";
import { isNumeral } from "../design/level-spelling.js";
import { columnReadings } from "../design/reading.js";
import type { Model } from "../index.js";

/**
 * The cell that some text stands for. In a numeric column any numeral is a number, `0.50` included. In another column
 * only one that JavaScript would write so is, so that a level such as `007` stays text.
 */
export function cellOf(model: Model, column: string, text: string): string | number {
  if (!isNumeral(text)) return text;
  return isNumeric(model, column) || String(Number(text)) === text ? Number(text) : text;
}

/** `cellOf`, for the text of each of some columns. */
export function cellsOf(model: Model, texts: Record<string, string>): Record<string, string | number> {
  return Object.fromEntries(Object.entries(texts).map(([column, text]) => [column, cellOf(model, column, text)]));
}

function isNumeric({ parameters: { design, levels } }: Model, column: string): boolean {
  if (!design) return true;
  const readings = columnReadings(design, levels);
  return readings.get(nameFinder([...readings.keys()])(column) ?? column)?.type === "number";
}
