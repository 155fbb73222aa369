// Batches that are tables: their checks, and the levels and words that they add to a design.
import type { Label } from "../core/data.js";
import { power } from "../core/elementary.js";
import type { TableInput } from "../core/table.js";
import { indicesWhere } from "../core/vectors.js";
import { quote } from "../core/wording.js";
import { labelsOf, namesOf, plainType, selectCases, sumOffsets } from "../design/cases.js";
import { type Design, encoderOf, type Input, type Part, type Variable, widthOf } from "../design/design.js";
import { evaluate } from "../design/expression.js";
import { specifyFor } from "../design/formula/binding.js";
import { refuseFormula } from "../design/formula/parser.js";
import { keyOf, placesOf } from "../design/inputs.js";
import { isFactor } from "../design/predictors.js";
import { rawBasis } from "../design/terms/polynomial.js";
import { LARGEST_VOCABULARY } from "../design/text/vocabulary.js";
import { tokensOf } from "../design/text/words.js";
import { type Batch, checkSizes } from "./batch.js";
import { markColumns, sizesOf } from "./layout.js";
import type { LearnerOptions } from "./options.js";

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
): Batch {
  const { variables, terms, outcome } = design;
  // This refuses what is not a table.
  namesOf(data);
  const cases = selectCases(data, outcome, [...variables, ...design.offsets], options);
  const { table } = cases;
  if (!isFactorOutcome) plainType(outcome, cases);
  const y = labelsOf(outcome, cases) as ArrayLike<Label>;
  const offsets = sumOffsets(design.offsets, table);
  const numbers = variables.map((variable) =>
    variable.levels || variable.words ? undefined : evaluate(variable, table),
  );
  for (const term of terms) {
    // Levels and words give values of at most 1.
    const bounds = new Float64Array(table.rows).fill(1);
    for (const [v] of term) {
      const degree = variables[v].basis?.length ?? 1;
      numbers[v]?.forEach((value, row) => {
        bounds[row] *= power(Math.abs(value), degree);
      });
    }
    checkSizes(quote(term.map(([v]) => variables[v].name).join(":")), table.place, bounds);
  }

  const sizes = sizesOf(design);
  const inputs = variables.map(
    (variable, v): Input =>
      numbers[v] ?? (variable.words ? addWords : addLevels)(variable as Required<Variable>, labelsOf(variable, cases)),
  );
  return {
    y,
    weights: cases.weights,
    offsets,
    dropped: cases.counts.dropped,
    columns: widthOf(terms, sizesOf(design)),
    place: table.place,
    open(descent, room) {
      if (!descent.state.rows) {
        const isSparse = markColumns(design, room, (v) => !numbers[v]);
        descent.begin([...indicesWhere(isSparse.length, (column) => !isSparse[column])]);
      }
      const { indices, values, read } = encoderOf(design, inputs, room);
      return (row) => {
        inputs.forEach((input, v) => {
          if (typeof input === "function") countWords(variables[v] as Required<Variable>, input(row) ?? []);
        });
        return { indices, values, count: read(row) };
      };
    },
    design,
    undo() {
      variables.forEach((variable, v) => {
        // New lists, because the places of the longer ones are cached.
        if (variable.levels) variable.levels = variable.levels.slice(0, sizes[v]);
        if (variable.words) variable.words = variable.words.slice(0, sizes[v]);
        variable.counts?.splice(sizes[v]);
      });
    },
    isFactorOutcome,
  };
}

function addLevels({ levels }: Required<Variable>, labels: ArrayLike<Label | null>): Int32Array {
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
function addWords({ words, counts }: Required<Variable>, texts: ArrayLike<Label | null>): Input {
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

function countWords(text: Required<Variable>, places: ArrayLike<number>): void {
  text.documents++;
  for (let k = 0; k < places.length; k++) if (places[k] !== places[k - 1]) text.counts[places[k]]++;
}
