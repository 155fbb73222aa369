import type { SparseMatrix } from "../core/data.js";
import { refuse } from "../core/error.js";
import { phrase, quote } from "../core/wording.js";
import { readPlainNumber } from "./cells/numbers.js";
import { GrowingArray } from "./growing-array.js";
import { checkLimit } from "./limits.js";
import { refuseEmpty } from "./refusals.js";

const NEWLINE = 10;
const CARRIAGE_RETURN = 13;
const SPACE = 32;
const HASH = 35;
const COLON = 58;
/** How many bytes show whether a file is in this format. */
const SAMPLE_LENGTH = 65_536;

const LABEL_REMEDY = "start each line with one number, its label";
const PAIR_REMEDY = "write index:value, with a whole index from 1 and a finite value";
// Guessing the base for each file would shift the columns of a test file that happens to lack index 0.
const ZERO_REMEDY = "add 1 to each index so that they count from 1, or save with zero_based=False in scikit-learn";

const lenientDecoder = new TextDecoder();

/** Whether a file begins like LIBSVM text: lines of `index:value` pairs, each perhaps after a label. */
export function isLibsvm(bytes: Uint8Array): boolean {
  const lines = sampleLines(bytes);
  const isPair = (token: string): boolean => /^(?:\d+|qid):[^:,;]+$/.test(token);
  if (startsWithoutLabel(lines)) {
    const tokens = lines.flatMap((line) => line.slice(isPair(line[0]) ? 0 : 1));
    const isTime = (token: string): boolean => /^\d+:[0-5]\d(?:\.\d+|[ap]m)?$/i.test(token);
    return isPair(lines[0][0]) && tokens.every(isPair) && !tokens.every(isTime);
  }
  const first = lines.findIndex((tokens) => tokens.length > 1);
  if (first < 0) return false;
  // A list of labels counts too, so that `readLibsvm` can say what is wrong with it.
  const hasLabel = ([label]: string[]): boolean => /^[+-]?[\d.][\d.,]*(?:e[+-]?\d+)?$/i.test(label);
  return lines.slice(0, first + 1).every(hasLabel) && lines[first].slice(1).every(isPair);
}

/** The words of the first lines that have any. */
function sampleLines(bytes: Uint8Array): string[][] {
  const lines = lenientDecoder
    .decode(bytes.subarray(0, SAMPLE_LENGTH))
    .split(/[\r\n]+/, 1000)
    .map((line) => line.split("#", 1)[0].trim().split(/\s+/));
  // The sample may end within a pair.
  if (bytes.length > SAMPLE_LENGTH) lines.at(-1)?.pop();
  return lines.filter(([first]) => first);
}

function startsWithoutLabel(lines: string[][]): boolean {
  return lines.length > 0 && lines[0][0].includes(":");
}

/**
 * Reads LIBSVM text. Index k is column k - 1, and there are as many columns as the largest index.
 * A row without a label gets `NaN`.
 */
export function readLibsvm(bytes: Uint8Array): { x: SparseMatrix; y: Float64Array } {
  checkLimit("bytes in a file", bytes.length);
  const labels = new GrowingArray(Float64Array);
  const data = new GrowingArray(Float64Array);
  const indices = new GrowingArray(Int32Array);
  const indptr = new GrowingArray(Int32Array);
  let columns = 0;
  let line = 1;
  let hasRow = false;
  let hasComment = false;
  // Without labels, a row of zeros is an empty line. Skipping it would shift the predictions of all later rows.
  const keepsEmptyLines = startsWithoutLabel(sampleLines(bytes));
  const startRow = (label: number): void => {
    checkLimit("rows", labels.length + 1);
    labels.push(label);
    indptr.push(data.length);
    hasRow = true;
  };
  let at = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  while (at < bytes.length) {
    const byte = bytes[at];
    if (byte === HASH) {
      hasComment = true;
      while (at < bytes.length && bytes[at] !== NEWLINE && bytes[at] !== CARRIAGE_RETURN) at++;
    } else if (byte <= SPACE) {
      at++;
      if (byte === NEWLINE || (byte === CARRIAGE_RETURN && bytes[at] !== NEWLINE)) {
        if (keepsEmptyLines && !hasRow && !hasComment) startRow(Number.NaN);
        line++;
        hasRow = false;
        hasComment = false;
      }
    } else {
      const start = at;
      let colon = start;
      while (at < bytes.length && bytes[at] > SPACE && bytes[at] !== HASH) {
        if (bytes[at] === COLON) colon = at;
        at++;
      }
      if (!hasRow && colon > start) startRow(Number.NaN);
      if (!hasRow) {
        const label = readNumber(bytes, start, at);
        if (Number.isNaN(label)) refuseToken(bytes.subarray(start, at), line, LABEL_REMEDY);
        startRow(label);
        continue;
      }
      const index = readNumber(bytes, start, colon);
      const value = readNumber(bytes, colon + 1, at);
      if (!Number.isInteger(index) || index < 1 || Number.isNaN(value)) {
        if (lenientDecoder.decode(bytes.subarray(start, colon)) === "qid") continue;
        refuseToken(bytes.subarray(start, at), line, index === 0 ? ZERO_REMEDY : PAIR_REMEDY);
      }
      if (index > columns) {
        checkLimit("LIBSVM columns", index);
        columns = index;
      }
      indices.push(index - 1);
      data.push(value);
    }
  }
  if (labels.length === 0) refuseEmpty();
  indptr.push(data.length);
  const x = { data: data.view(), indices: indices.view(), indptr: indptr.view(), rows: labels.length, columns };
  return { x, y: labels.view() };
}

function readNumber(bytes: Uint8Array, start: number, end: number): number {
  // No double needs more characters, and the bound keeps a binary file from building one huge string.
  if (end - start > 400) return Number.NaN;
  let text = "";
  for (let at = start; at < end; at++) text += String.fromCharCode(bytes[at]);
  return readPlainNumber(text, ".");
}

function refuseToken(token: Uint8Array, line: number, remedy: string): never {
  const text = quote(lenientDecoder.decode(token.subarray(0, 100)));
  refuse("invalid-file", phrase`The LIBSVM file has ${text} in ${{ line }}.`, remedy);
}
