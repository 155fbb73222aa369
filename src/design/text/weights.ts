// The value of a token in a row: sublinear term frequency times smoothed idf (Manning, Raghavan and Schütze 2008, 6.4).

import { log } from "../../core/elementary.js";
import type { Variable } from "../design.js";
import type { RowValues } from "../terms/term.js";

/** A learnt `text()`. */
export type Text = Variable & Required<Pick<Variable, "words" | "counts" | "documents">>;

/** A new learner has no rows to learn a scale from. This gives a row of ordinary prose a length near 1. */
const USUAL_LENGTH = 4 / 3;

/** Text needs the logarithms of the same few counts over and over. */
const knownLogs = new Float64Array(1 << 16);

function logOfCount(count: number): number {
  if (count === 1) return 0;
  if (count >= knownLogs.length || !Number.isInteger(count)) return log(count);
  knownLogs[count] ||= log(count);
  return knownLogs[count];
}

/**
 * The factor that gives the training rows a mean squared length near 1, so that a penalty means what it does for rows of
 * unit length: the root of their number of words and n-grams over the sum of their tokens' squared idf.
 */
export function unitScale({ counts, documents }: Text, totalLength: number): number {
  const highestIdf = 1 + logOfCount(1 + documents);
  let squares = 0;
  for (let token = 0; token < counts.length; token++) {
    const value = highestIdf - logOfCount(1 + counts[token]);
    squares += counts[token] * value * value;
  }
  return squares > 0 ? Math.sqrt(totalLength / squares) : 1;
}

/**
 * Writes the values of a document: its number of words and n-grams, and then its tokens' rising indices. The row is divided by the root
 * of that number. Its own length would depend on every token that it has, so that a model could drop none from its
 * vocabulary; but version 0.3.0 scaled so, and its models still do.
 */
export function writeTfIdf(variable: Text, document: ArrayLike<number>, { indices, values }: RowValues): number {
  const { counts, documents, tokenizer } = variable;
  const highestIdf = 1 + logOfCount(1 + documents);
  let length = 0;
  let squares = 0;
  for (let k = 1; k < document.length; ) {
    const token = document[k];
    let frequency = 0;
    for (; k < document.length && document[k] === token; k++) frequency++;
    const value = (1 + logOfCount(frequency)) * (highestIdf - logOfCount(1 + counts[token]));
    indices[length] = token;
    values[length++] = value;
    squares += value * value;
  }
  const scale = tokenizer
    ? (variable.scale ?? USUAL_LENGTH / highestIdf) / Math.sqrt(document[0])
    : 1 / Math.sqrt(squares);
  for (let k = 0; k < length; k++) values[k] *= scale;
  return length;
}
