import type { Cell } from "../../core/data.js";
import type { Declaration } from "../../core/options.js";
import { flag } from "../../core/schema.js";
import { warning } from "../../core/warning.js";
import type { Model } from "../../index.js";
import { formatRows } from "../../io/csv-output.js";
import { formatCsv, type ReadOptions, readTable } from "../../io/index.js";
import { readOptions } from "../../io/options.js";
import { type Explanation, explainOptions } from "../../model/explain/explanation.js";
import type { ScoringInput } from "../../model/scorer.js";
import type { IntervalOptions } from "../../model/scoring-options.js";
import { counted } from "../../present/tables/numbers.js";
import type { PredictionInterval } from "../../results/questions.js";
import { type Flags, pick } from "../flags.js";
import { batchesFor, checkInputs, type Data, parseDataFor, type Rows, readModel, type Spooled } from "../input.js";
import { printNotes, printWarnings, UsageError } from "../messages.js";
import { readingNotes } from "../notes.js";
import { type Input, openInput } from "../opening.js";
import { outputOptions, predictionIntervalOptions, scoringOptions } from "../options.js";
import { checkOutputs, print, writeWhole } from "../output.js";

type NamedColumn = [name: string, values: ArrayLike<Cell>];

/** How many contributions `--explain` lists, unless `--top` says. */
const LISTED_REASONS = 3;
const MOST_REASONS = 1000;

/** The flags of `predict` that explain each row. */
export const explainFlags = {
  explain: { schema: flag, help: "Add the terms or words that move each row furthest from the average training row." },
  top: explainOptions.top,
  level: explainOptions.level,
  against: explainOptions.against,
} satisfies Record<string, Declaration>;

/** `fastlogit predict`. */
export async function runPredict(modelFile: string, file: string, flags: Flags): Promise<void> {
  const { output = "-" } = pick(outputOptions, flags);
  const [stray] = flags.explain ? [] : Object.keys(pick(explainFlags, flags)).filter((name) => name !== "explain");
  if (stray) throw new UsageError(`--${stray} needs --explain.`);
  if (flags.confidence !== undefined && !flags.interval) throw new UsageError("--confidence needs --interval.");
  checkInputs([modelFile, file]);
  if (output !== "-") checkOutputs([{ flag: "--output", path: output }], [modelFile, file]);
  const model = readModel(modelFile);
  const reading = pick(readOptions, flags);
  const input = await openInput(file, reading, flags.stream as boolean | undefined);
  const data = await parseDataFor(model, input, reading);
  const inputsOf = await asWritten(data, input, reading);
  let blanks = 0;

  function* csv(): Generator<string> {
    let batch = 0;
    for (const rows of batchesFor(model, data)) {
      const [inputs, results] = [inputsOf(batch), resultsOf(model, rows, flags)];
      blanks += Array.from(results[0][1]).filter((value) => value === null || Number.isNaN(value)).length;
      const names = inputs.map(([name]) => name);
      for (const [name] of results) names.push(unusedName(name, names));
      const columns = [...inputs, ...results].map(([, values]) => values);
      yield* batch++ === 0 ? formatCsv(names, columns) : formatRows(columns);
    }
  }
  if (output === "-") print(csv());
  else await writeWhole(output, csv());

  printNotes(readingNotes(model, data, reading, true));
  const cause = `a missing predictor${skipsUnseenLevels(model, flags) ? " or an unseen level" : ""}`;
  if (blanks > 0)
    printWarnings([warning("missing-value", `No prediction for ${counted(blanks, "row")} with ${cause}.`)]);
}

/** Whether a level that the fit never saw leaves its row without a prediction, by the flag or by the model's default. */
function skipsUnseenLevels({ parameters: { design } }: Model, flags: Flags): boolean {
  return !!design?.variables.some(
    ({ levels, unseenLevels }) => levels && (flags.unseenLevels ?? unseenLevels) === "missing",
  );
}

/** The predictions, and then each level's probabilities. */
function resultsOf(model: Model, shaped: Rows, flags: Flags): NamedColumn[] {
  const rows = "x" in shaped ? shaped.x : shaped;
  const { threshold, ...scoring } = pick(scoringOptions, flags);
  const predictions = model
    .predict(rows, { ...scoring, threshold })
    .map((each) => (Array.isArray(each) ? JSON.stringify(each) : each));
  const { levels } = model.parameters;
  const flat = levels.length > 0 ? model.predictProba(rows, { ...scoring, flat: true }) : [];
  const probabilities = levels.map(
    (level, at): NamedColumn => [
      `probability_${level}`,
      Float64Array.from(predictions, (_, row) => flat[row * levels.length + at]),
    ],
  );
  const { interval, confidence } = pick(predictionIntervalOptions, flags);
  const intervals = interval ? intervalColumns(model, rows, { ...scoring, confidence }) : [];
  return [
    ["prediction", predictions],
    ...probabilities,
    ...intervals,
    ...(flags.explain ? reasonsOf(model, rows, flags) : []),
  ];
}

/** The base, the largest contributions, and the sum of the others. */
function reasonsOf(model: Model, rows: ScoringInput, flags: Flags): NamedColumn[] {
  const { threshold: _, ...scoring } = pick(scoringOptions, flags);
  const { top = LISTED_REASONS, level, against } = pick(explainFlags, flags);
  if (top > MOST_REASONS) throw new UsageError(`--top is at most ${MOST_REASONS}.`);
  const explanations = model.explainRows(rows, { ...scoring, top, level, against });
  const column = (name: string, cellOf: (explanation: Explanation) => Cell): NamedColumn => [
    name,
    explanations.map(cellOf),
  ];
  const reasons = Array.from({ length: top }, (_, k) =>
    (["term", "value", "contribution"] as const).map((key) =>
      column(`${key}_${k + 1}`, ({ contributions }) => contributions[k]?.[key]),
    ),
  );
  return [
    // The prediction is a set, and does not say which of its labels is explained.
    ...(model.parameters.family.isMultiLabel ? [column("explained", ({ level }) => level)] : []),
    column("base", ({ base }) => base),
    ...reasons.flat(),
    column("other_terms", ({ contributions }) => contributions[top]?.contribution ?? 0),
  ];
}

/** The standard error and the limits of the mean, of the event's probability, or of each level's. */
function intervalColumns(model: Model, rows: ScoringInput, options: IntervalOptions): NamedColumn[] {
  const { levels, event } = model.parameters;
  const intervals = model.predictInterval<PredictionInterval | PredictionInterval[]>(rows, options);
  const suffixes =
    levels.length > 0 ? (event === undefined ? levels : [levels[event]]).map((level) => `_${level}`) : [""];
  return suffixes.flatMap((suffix, at) =>
    (["se", "lower", "upper"] as const).map(
      (key): NamedColumn => [
        `${key}${suffix}`,
        Float64Array.from(intervals, (row) => (Array.isArray(row) ? row[at] : row)[key]),
      ],
    ),
  );
}

/** Each batch's columns with their cells as text, so that `007` and `31/01/2024` come out as they went in. */
async function asWritten(
  data: Data | Spooled,
  input: Input,
  reading: ReadOptions,
): Promise<(batch: number) => NamedColumn[]> {
  if ("x" in data) return () => [["y", data.y]];
  if ("table" in data) return (batch) => data.table.names.map((name) => [name, data.table.asWritten(name, batch)]);
  const texts = await readTable(input as Uint8Array, { ...reading, types: "text" });
  return () => data.names.map((name, at) => [name, texts.columns[texts.names[at]]]);
}

function unusedName(name: string, taken: readonly string[]): string {
  let candidate = name;
  for (let copy = 2; taken.includes(candidate); copy++) candidate = `${name}_${copy}`;
  return candidate;
}
