import type { Cell } from "../../core/data.js";
import { type FileTable, formatCsv, type ReadOptions, readTable } from "../../io/index.js";
import { readOptions } from "../../io/options.js";
import { counted } from "../../tables/numbers.js";
import { type Flags, pick } from "../flags.js";
import { checkInputs, parseDataFor, readInput, readModel, shapedFor } from "../input.js";
import { printWarnings } from "../messages.js";
import { outputOptions, scoringOptions } from "../options.js";
import { checkOutputs, print, writeWhole } from "../output.js";

type NamedColumn = [name: string, values: ArrayLike<Cell>];

/** `fastlogit predict`. */
export async function runPredict(modelFile: string, file: string, flags: Flags): Promise<void> {
  const { output = "-" } = pick(outputOptions, flags);
  checkInputs([modelFile, file]);
  if (output !== "-") checkOutputs([{ flag: "--output", path: output }], [modelFile, file]);
  const model = await readModel(modelFile);
  const bytes = await readInput(file);
  const reading = pick(readOptions, flags);
  const data = await parseDataFor(model, bytes, reading);
  const shaped = shapedFor(model, data);
  const rows = "x" in shaped ? shaped.x : shaped;

  const scoring = pick(scoringOptions, flags);
  const predictions: ArrayLike<Cell> = model.predict(rows, scoring);
  const results: NamedColumn[] = [["prediction", predictions]];
  const { levels } = model.parameters;
  if (levels.length > 0) {
    const flat = model.predictProba(rows, { unseenLevels: scoring.unseenLevels, flat: true });
    levels.forEach((level, at) => {
      results.push([
        `probability_${level}`,
        Float64Array.from(predictions, (_, row) => flat[row * levels.length + at]),
      ]);
    });
  }

  const inputs: NamedColumn[] = "x" in data ? [["y", data.y]] : await asWritten(data, bytes, reading);
  const names = inputs.map(([name]) => name);
  for (const [name] of results) names.push(unusedName(name, names));
  const csv = formatCsv(
    names,
    [...inputs, ...results].map(([, values]) => values),
  );
  if (output === "-") await print(csv);
  else writeWhole(output, csv);

  const blanks = Array.from(predictions).filter((value) => value === null || Number.isNaN(value)).length;
  const message = `No prediction for ${counted(blanks, "row")} with a missing predictor.`;
  if (blanks > 0) printWarnings([{ code: "missing-value", message }]);
}

/** A table's columns with their cells as text, so that `007` and `31/01/2024` come out as they went in. */
async function asWritten(table: FileTable, bytes: Uint8Array, reading: ReadOptions): Promise<NamedColumn[]> {
  const texts = await readTable(bytes, { ...reading, types: "text" });
  return table.names.map((name, at) => [name, texts.columns[texts.names[at]]]);
}

function unusedName(name: string, taken: readonly string[]): string {
  let candidate = name;
  for (let copy = 2; taken.includes(candidate); copy++) candidate = `${name}_${copy}`;
  return candidate;
}
