// What the command says, once, of how it read a file.

import { foldName } from "../core/column-names.js";
import { type Warning, warning } from "../core/warning.js";
import { columnList, phrase } from "../core/wording.js";
import { columnReadings } from "../design/reading.js";
import type { Model } from "../index.js";
import type { ReadOptions } from "../io/index.js";
import { batchesFor, type Data, type Spooled } from "./input.js";

/**
 * A file's own notes, and which of a model's columns had a comma as their decimal mark. The commas go unmentioned if
 * `--decimal` was given, or if `isNewData` and the model's training file had them too.
 */
export function readingNotes(model: Model, data: Data | Spooled, options: ReadOptions, isNewData: boolean): Warning[] {
  const table = "table" in data && model.parameters.design ? batchesFor(model, data).next().value : data;
  if (!table?.info) return [];
  const { notes = [], names, info } = table as Exclude<Data, { x: unknown }>;
  const { design, levels } = model.parameters;
  const readings = new Map(
    [...(design ? columnReadings(design, levels) : [])].map(([name, how]) => [foldName(name), how]),
  );
  const withCommas = names.filter((name) => {
    const trained = readings.get(foldName(name));
    return isNewData ? trained && trained.decimal !== "," && info[name].decimal === "," : trained?.decimal === ",";
  });
  if (options.decimal || withCommas.length === 0 || notes.some(({ code }) => code === "decimal-comma"))
    return [...notes];
  return [
    ...notes,
    warning("decimal-comma", phrase`The comma in ${columnList(withCommas)} was read as the decimal mark.`),
  ];
}
