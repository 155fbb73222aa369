// An outcome that is an array of labels in each row.

import { refuse, refuseData } from "../core/error.js";
import { isList } from "../core/rows.js";
import { column, type Mention, phrase, quote, rowAt } from "../core/wording.js";
import { type Coded, codeValues } from "../design/codes.js";
import { sortCoded } from "../design/levels.js";
import type { SimilarLevels } from "../design/options.js";
import { mergeSpellings } from "../design/similar-levels.js";

/** The most labels of a multi-label outcome. */
const MOST_LABELS = 2000;

/** Refuses a row's outcome unless it is an array of texts that are not blank. */
export function checkLabelSet(value: unknown, name: string, place: Mention): asserts value is readonly string[] {
  if (!isList(value))
    refuseData(
      phrase`${column(name)} in ${place} is ${quote(value)}, but a multi-label outcome has an array in every row.`,
      "write one label as an array of one, and none as []",
    );
  for (let k = 0; k < value.length; k++) {
    const label = value[k];
    if (typeof label !== "string" || !label.trim())
      refuseData(
        phrase`${column(name)} in ${place} has the label ${quote(label)}.`,
        'list the names of the labels that the row has, as in ["news", "sport"]',
      );
  }
}

/** A multi-label outcome, coded. */
export interface CodedLabelSets {
  labels: string[];
  /** The different sets, each with the rising indices of its labels. */
  labelSets: Int32Array[];
  /** Each row's index in `labelSets`. */
  outcomes: Int32Array;
}

/** Codes the outcomes of the usable rows. `rowIndices` has their indices in the data. */
export function codeLabelSets(
  y: ArrayLike<unknown>,
  name: string,
  { rowIndices, similarLevels }: { rowIndices?: Int32Array | undefined; similarLevels?: SimilarLevels | undefined },
): CodedLabelSets {
  const mentions: string[] = [];
  const lengths = Array.from(y, (set, row) => {
    checkLabelSet(set, name, rowAt(rowIndices?.[row] ?? row));
    for (const label of set) mentions.push(label);
    return set.length;
  });
  const spellings = codeValues(mentions, MOST_LABELS);
  if (spellings.levels.length > MOST_LABELS)
    refuse("limit", phrase`The outcome ${column(name)} has over ${MOST_LABELS} labels.`, "keep the commonest");
  if (mentions.length === 0) refuseData(phrase`No usable row has a label in ${column(name)}.`);
  const { levels, codes } = sortCoded(
    mergeSpellings(spellings as Coded, phrase`The outcome ${column(name)}`, similarLevels),
  );

  const labelSets: Int32Array[] = [];
  const indices = new Map<string, number>();
  let end = 0;
  const outcomes = Int32Array.from(lengths, (length) => {
    end += length;
    const sorted = (codes as Int32Array).subarray(end - length, end).sort();
    const key = String.fromCharCode(...new Set(sorted));
    if (!indices.has(key)) indices.set(key, labelSets.push(Int32Array.from(key, (code) => code.charCodeAt(0))) - 1);
    return indices.get(key) as number;
  });
  const constant = labelSets[0].find((label) => labelSets.every((set) => set.includes(label)));
  if (constant !== undefined)
    refuseData(
      phrase`Every usable row has ${quote(levels[constant])} in ${column(name)}. A label needs rows with it and rows without.`,
      "remove that label",
    );
  return { labels: levels as string[], labelSets, outcomes };
}
