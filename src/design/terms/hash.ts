// The hashing trick (Weinberger and others 2009), without signs.

import * as v from "valibot";
import type { Cell, Label } from "../../core/data.js";
import { parseIsoDate } from "../../core/dates.js";
import { refuse } from "../../core/error.js";
import { wholeFrom } from "../../core/schema.js";
import { phrase, quote } from "../../core/wording.js";
import { adviceFor, codeCells, isLabel, labelOf } from "../cells.js";
import type { Columns } from "../column-types.js";
import type { Variable } from "../design.js";
import { columnsIn } from "../expression.js";
import { numberOf } from "../level-index.js";
import { formKey, similarKey } from "../level-spelling.js";
import { itemsIn, MOST_TAGS, tagsIn } from "../lists.js";
import { cellOptions } from "../options.js";
import { refuseCell } from "../refusals.js";
import { hashToken } from "../text/privacy.js";
import { countingEncoder, type IndicesOf, sortedIndices } from "./counted.js";
import type { Term } from "./term.js";

/** A `hash()` and its number of bits. */
export type Hashed = Variable & { bits: number };

/** The largest `bits`: 4 million columns. */
export const MOST_BITS = 22;

/** `hash(ad, bits = 18)`: a factor, tags or their interaction in 2^bits columns, with no dictionary. */
export const hashTerm: Term = {
  key: "bits",
  schema: v.object({
    bits: v.pipe(wholeFrom(1), v.maxValue(MOST_BITS)),
    similarLevels: v.optional(cellOptions.similarLevels.schema),
  }),
  variation: "words",
  isUnlisted: true,
  read: (variable: Hashed, table, { fillsZeros }) => bucketsOf(variable, table, fillsZeros),
  encoder: (_, input, out) => countingEncoder(input, out),
  size: ({ bits }: Hashed) => 1 << bits,
  storedValues: () => Infinity,
  label: (_, index) => String(index + 1),
  isNewFormat: () => true,
};

/** There is no list to find a spelling in, so a label is hashed in the one form that all its spellings and types share. */
function hashOfLabel(label: Label, mergesCase: boolean): number {
  if (typeof label !== "string") return hashToken(String(Number(label)));
  const number = numberOf(label) ?? parseIsoDate(label);
  return hashToken(Number.isNaN(number) ? (mergesCase ? similarKey : formKey)(label) : String(number));
}

/** No label is empty. */
const HASH_OF_BLANK = hashToken("", 1);

/** MurmurHash3's finaliser, after which every bit depends on all. */
function mixed(hash: number): number {
  let bits = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** Makes a function that gives the hash of a row's label, those of its tags, or `null` if it is missing. */
function hashesOf(name: string, table: Columns, mergesCase: boolean): (row: number) => number[] | null {
  const { levels, codes } = codeCells(table.cells(name));
  const rowOf = new Int32Array(levels.length);
  for (let row = codes.length - 1; row >= 0; row--) rowOf[codes[row]] = row;
  const hashes = levels.map((cell: Cell, code) => {
    const label = labelOf(cell);
    if (label === null) return null;
    const items = itemsIn(cell);
    // Text such as [0,20] is a label.
    if (items && (typeof cell !== "string" || typeof items[0] !== "number")) {
      const tags = tagsIn(cell, table, name, rowOf[code]) as string[];
      return [...new Set(tags.map((tag) => hashOfLabel(tag, mergesCase)))];
    }
    if (!isLabel(label)) refuseCell(table, name, rowOf[code], adviceFor(label, "use text, a finite number or tags"));
    return [hashOfLabel(label, mergesCase)];
  });
  return (row) => hashes[codes[row]];
}

/** Each row's columns: one for each combination of its columns' labels or tags. A blank that is filled is a label. */
export function bucketsOf({ name, value, bits, similarLevels }: Hashed, table: Columns, fills: boolean): IndicesOf {
  const parts = columnsIn(value).map((column) => hashesOf(column, table, similarLevels === "merge"));
  const blank = fills ? [HASH_OF_BLANK] : null;
  return (row) => {
    let hashes = [0];
    for (const part of parts) {
      const ofColumn = part(row) ?? blank;
      if (!ofColumn) return null;
      const count = hashes.length * ofColumn.length;
      if (count > MOST_TAGS)
        refuse(
          "limit",
          phrase`${quote(name)} has ${count} combinations in ${table.locate(row)}, and the most is ${MOST_TAGS}.`,
        );
      const combined: number[] = [];
      for (const earlier of hashes)
        for (const hash of ofColumn) combined.push(mixed((Math.imul(earlier, 31) + hash) | 0));
      hashes = combined;
    }
    for (let k = 0; k < hashes.length; k++) hashes[k] >>>= 32 - bits;
    return sortedIndices(hashes);
  };
}
