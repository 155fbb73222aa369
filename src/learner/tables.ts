// Batches that are tables: their checks, and the levels and words that they add to a design.
import type { Label, TableInput } from "../core/data.js";
import { power } from "../core/elementary.js";
import { quote } from "../core/error.js";
import { refuseData } from "../core/rows.js";
import { type Cases, labelsOf, namesOf, plainType, selectCases, sumOffsets } from "../formula/cases.js";
import { refuseFormula } from "../formula/parser.js";
import { rawBasis } from "../formula/polynomial.js";
import { isFactor } from "../formula/predictors.js";
import { specifyFor } from "../formula/reading.js";
import { LARGEST_VOCABULARY } from "../formula/vocabulary.js";
import { type Design, encoderOf, type Input, type Part, type Variable } from "../scoring/design.js";
import { evaluate } from "../scoring/expression.js";
import { keyOf, placesOf } from "../scoring/inputs.js";
import { tokensOf } from "../scoring/words.js";
import type { Batch } from "./batch.js";
import { LARGEST_VALUE, type Row } from "./descent.js";
import { sizesOf } from "./layout.js";
import type { LearnerOptions } from "./options.js";

/** A batch that is a table. Reading it has added its levels and words to the design. */
export interface TableBatch extends Batch {
  /** Takes those levels and words out again. */
  undo(): void;
  /** Reads rows under a layout. Read each once and in order, since that counts its words. */
  open(room: number[]): (row: number) => Row;
}

/** The design that a formula starts with: no levels and no words yet. Every level gets a column, as any may come first. */
export function firstDesign(formula: string, data: TableInput, options: LearnerOptions): [Design, intercept: boolean] {
  const { outcome, sources, terms, offsets, intercept } = specifyFor(formula, data, options);
  const cases = selectCases(data, outcome, [...sources, ...offsets], options);
  const variables = sources.map((source): Variable => {
    const { name, value, kind, degree = 1 } = source;
    if (kind === "poly" && !source.isRaw) {
      refuseFormula(
        `${quote(name)} needs all rows at once. Add raw = TRUE, or create the learner from a fitted model.`,
      );
    }
    if (kind === "poly") return { name, value, basis: rawBasis(degree) };
    if (kind === "text") return { name, value, words: [], counts: [], documents: 0 };
    return isFactor(source, cases, options.factors) ? { name, value, levels: [] } : { name, value };
  });
  const type = typeof labelsOf(outcome, cases)[0] as Design["outcome"]["type"];
  const design = {
    variables,
    terms: terms.map((term) => term.map((place): Part => [place, -1])),
    offsets: offsets.map(({ name, value }) => ({ name, value })),
    outcome: { name: outcome.name, value: outcome.value, type },
  };
  return [design, intercept];
}

/** Checks a table, and only then adds what is new in it to the design. */
export function readTableBatch(
  data: TableInput,
  design: Design,
  options: LearnerOptions,
  isFactorOutcome: boolean,
): TableBatch {
  const { variables, outcome } = design;
  namesOf(data);
  const cases = selectCases(data, outcome, [...variables, ...design.offsets], options);
  if (!isFactorOutcome) plainType(outcome, cases);
  const y = labelsOf(outcome, cases) as ArrayLike<Label>;
  const offsets = sumOffsets(design.offsets, cases.table);
  const numbers = variables.map((variable) =>
    variable.levels || variable.words ? undefined : evaluate(variable, cases.table),
  );
  checkProducts(design, numbers, cases);

  const sizes = sizesOf(design);
  const inputs = variables.map((variable, v): Input => {
    if (variable.words) return addWords(variable, labelsOf(variable, cases));
    return numbers[v] ?? addLevels(variable.levels as (Label | null)[], labelsOf(variable, cases));
  });
  return {
    y,
    weights: cases.weights,
    offsets,
    isFactorOutcome,
    dropped: cases.counts.dropped,
    place: cases.table.place,
    undo() {
      variables.forEach((variable, v) => {
        // New lists, because the places of the longer ones are cached.
        if (variable.levels) variable.levels = variable.levels.slice(0, sizes[v]);
        if (variable.words) variable.words = variable.words.slice(0, sizes[v]);
        variable.counts?.splice(sizes[v]);
      });
    },
    open(room) {
      const { indices, values, read } = encoderOf(design, inputs, room);
      return (row) => {
        inputs.forEach((input, v) => {
          if (typeof input === "function") countWords(variables[v], input(row) ?? []);
        });
        return { indices, values, count: read(row) };
      };
    },
  };
}

function checkProducts({ terms, variables }: Design, numbers: (Float64Array | undefined)[], { table }: Cases): void {
  for (const term of terms) {
    const degrees = term.map(([place]) => variables[place].basis?.length ?? 1);
    for (let row = 0; row < table.rows; row++) {
      let bound = 1;
      for (let k = 0; k < term.length; k++) bound *= power(Math.abs(numbers[term[k][0]]?.[row] ?? 1), degrees[k]);
      if (bound <= LARGEST_VALUE) continue;
      const name = term.map(([place]) => variables[place].name).join(":");
      refuseData(`${quote(name)} is above ${LARGEST_VALUE} in ${table.place(row)}; rescale its columns.`);
    }
  }
}

function addLevels(levels: (Label | null)[], labels: ArrayLike<Label | null>): Int32Array {
  const places = placesOf(levels);
  return Int32Array.from(labels, (label) => {
    const key = keyOf(label);
    if (!places.has(key)) {
      places.set(key, levels.push(label) - 1);
      if (typeof label === "boolean") places.set(keyOf(+label), levels.length - 1);
    }
    return places.get(key) as number;
  });
}

/** A pair gets a column once both its words have been met before, and pairs leave half of the room to words. */
function addWords(variable: Variable, texts: ArrayLike<Label | null>): Input {
  const { words, counts } = variable as Required<Variable>;
  const places = placesOf(words);
  const documents = Array.from(texts, (text) => {
    const tokens = tokensOf(String(text ?? ""));
    const wordCount = (tokens.length + 1) >> 1;
    const known = words.length;
    const found = new Int32Array(tokens.length);
    const wasKnown = (k: number): boolean => found[k] >= 0 && found[k] < known;
    tokens.forEach((token, k) => {
      found[k] = places.get(token) ?? -1;
      if (found[k] >= 0 || words.length >= LARGEST_VOCABULARY / (k < wordCount ? 1 : 2)) return;
      if (k >= wordCount && !(wasKnown(k - wordCount) && wasKnown(k - wordCount + 1))) return;
      found[k] = words.push(token) - 1;
      places.set(token, found[k]);
      counts.push(0);
    });
    return found.filter((place) => place >= 0).sort();
  });
  return (row) => documents[row];
}

function countWords(variable: Variable, places: ArrayLike<number>): void {
  const text = variable as Required<Variable>;
  text.documents++;
  for (let k = 0; k < places.length; k++) if (k === 0 || places[k] !== places[k - 1]) text.counts[places[k]]++;
}
