// A formula's variables on the usable rows, and what each learns from some of those rows.

import { refuseOption } from "../core/error.js";
import { pick } from "../core/vectors.js";
import type { Warning } from "../core/warning.js";
import { quote, quoteList } from "../core/wording.js";
import { type Cases, labelsOf, plainType } from "./cases.js";
import type { Input, Variable } from "./design.js";
import { evaluate } from "./expression.js";
import type { Source } from "./formula/variables.js";
import { type FrameOptions, refersToLast } from "./frame-options.js";
import { type Coded, codeValues, countLevels, sortCoded } from "./levels.js";
import { levelName } from "./names.js";
import { factorWarnings, numberWarnings, refuseIdentifiers } from "./suspicions.js";
import { orthogonalBasis, rawBasis } from "./terms/polynomial.js";
import { tokensOfColumn } from "./text/tokens.js";
import { vocabularyOf } from "./text/vocabulary.js";

/** A variable as some rows define it, and its data in all rows. */
export interface Learnt {
  variable: Variable;
  input: Input;
  /** A factor's reference level, and the weight at each level. */
  reference?: number;
  counts?: number[];
}

/** One variable of a formula. */
export interface Predictor {
  source: Source;
  /** A factor's levels over all rows. */
  coded?: Coded;
  warnings: Warning[];
  learn(rows?: Int32Array): Learnt;
}

/** Whether `factor()` or the option `factors` makes a variable a factor. */
export function isDeclaredFactor({ kind, name, value }: Source, factors: readonly string[] = []): boolean {
  return kind === "factor" || (kind === "plain" && name === value && factors.includes(name));
}

/** Whether a variable is a factor, by declaration or because it holds text or booleans. */
export function isFactor(source: Source, cases: Cases, factors?: readonly string[]): boolean {
  if (isDeclaredFactor(source, factors)) return true;
  return source.kind === "plain" && ["string", "boolean"].includes(plainType(source, cases));
}

/** Reads and checks one variable. */
export function predictorOf(source: Source, cases: Cases, options: FrameOptions): Predictor {
  const { name, value, kind, degree = 1 } = source;
  if (isFactor(source, cases, options.factors)) return factorOf(source, cases, options);
  if (kind === "text") {
    const tokens = tokensOfColumn(labelsOf(source, cases));
    const learn = (rows?: Int32Array): Learnt => {
      const { placesIn, ...vocabulary } = vocabularyOf(tokens, rows);
      return { variable: { name, value, ...vocabulary }, input: placesIn };
    };
    return { source, warnings: [], learn };
  }
  const input = evaluate(source, cases.table);
  const learn = (rows?: Int32Array): Learnt => {
    const variable: Variable = { name, value };
    if (kind === "poly")
      variable.basis = source.isRaw
        ? rawBasis(degree)
        : orthogonalBasis(name, rows ? pick(input, rows) : input, degree);
    return { variable, input };
  };
  return { source, warnings: name === value ? numberWarnings(name, input, cases.counts.dropped) : [], learn };
}

function factorOf(source: Source, cases: Cases, options: FrameOptions): Predictor {
  const { factors, reference } = options;
  const { name, value } = source;
  const isDeclared = isDeclaredFactor(source, factors);
  const order = cases.table.info?.[name]?.order;
  const unsorted = codeValues(labelsOf(source, cases));
  if (!isDeclared && !order) refuseIdentifiers(name, unsorted);
  const coded = sortCoded(unsorted, order);
  const { codes } = coded;
  const isNamed = typeof reference === "object" && Object.hasOwn(reference, name);
  const chosen = isNamed ? coded.levels.map(levelName).indexOf(String(reference[name])) : -1;
  if (isNamed && chosen < 0) {
    refuseOption(
      `The reference ${quote(reference[name])} is not a level of ${quote(name)} in the used rows; use one of ${quoteList(coded.levels)}.`,
    );
  }

  const learn = (rows?: Int32Array): Learnt => {
    const counts = countLevels(coded, cases.weights, rows);
    let seen = 0;
    const places = counts.map((count) => (count ? seen++ : -1));
    const levels = coded.levels.filter((_, code) => counts[code]);
    // Blanks are no natural baseline, though their level comes last.
    const usual = refersToLast(options) && seen > 1 ? seen - 1 - +levels.includes(null) : 0;
    return {
      variable: { name, value, levels },
      input: seen === counts.length ? codes : codes.map((code) => places[code]),
      reference: counts[chosen] ? places[chosen] : usual,
      counts: counts.filter((count) => count),
    };
  };
  return { source, coded, warnings: factorWarnings(name, coded, isDeclared), learn };
}
