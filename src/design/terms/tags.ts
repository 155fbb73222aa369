import * as v from "valibot";
import { refuse } from "../../core/error.js";
import { column, phrase, quote, useOption } from "../../core/wording.js";
import type { Columns } from "../column-types.js";
import type { Variable } from "../design.js";
import { findLevel, findSimilarLevel } from "../level-index.js";
import { tagsIn } from "../lists.js";
import { cellOptions } from "../options.js";
import { OTHER_LEVEL } from "../rare-levels.js";
import { refuseSimilarLabel } from "../similar-levels.js";
import { countingEncoder, sortedIndices } from "./counted.js";
import type { ReadPolicy, Term } from "./term.js";

/** A learnt column of tags. */
export type Tags = Variable & { value: string; tags: string[] };

/** A column whose cells are arrays of strings. Each tag has a column, which is 1 where a row has it. */
export const tagsTerm: Term = {
  key: "tags",
  schema: v.pipe(
    v.object({
      value: v.string(),
      tags: v.array(v.string()),
      isPooled: v.optional(v.literal(true)),
      unseenLevels: v.optional(cellOptions.unseenLevels.schema),
      similarLevels: v.optional(cellOptions.similarLevels.schema),
    }),
    v.check(({ tags, isPooled }) => !isPooled || tags.includes(OTHER_LEVEL), "a tag for the pooled ones"),
  ),
  variation: "words",
  read,
  encoder: (_, input, out) => countingEncoder(input, out, 1),
  size: ({ tags }: Tags) => tags.length,
  storedValues: () => Infinity,
  label: ({ tags }: Tags, index) => tags[index],
  isNewFormat: () => true,
};

/** Each row's checked tags, or `null` if it is missing. */
export function tagsOfRows(name: string, table: Columns): (string[] | null)[] {
  return Array.from(table.cells(name), (cell, row) => tagsIn(cell, table, name, row));
}

/** The index of a tag, which for an unknown one is that of the pooled tags, or -1. */
export function indexOfTag(
  variable: Tags,
  tag: string,
  table: Columns,
  row: number,
  similar = variable.similarLevels,
): number {
  const { name, tags, isPooled } = variable;
  const index = findLevel(tags, tag);
  if (index >= 0) return index;
  const alike = similar === "keep" ? -1 : findSimilarLevel(tags, tag);
  if (alike >= 0 && !similar) refuseSimilarLabel(name, tags, tag, table.locate(row));
  return alike < 0 && isPooled ? findLevel(tags, OTHER_LEVEL) : alike;
}

/** Like a new word, a new tag has no effect, unless `unseenLevels` says otherwise. */
function read(variable: Tags, table: Columns, policy: ReadPolicy): (row: number) => number[] | null {
  const { fillsZeros, unseenLevels = variable.unseenLevels, similarLevels } = policy;
  const found = tagsOfRows(variable.value, table).map((tags, row) => {
    if (!tags) return fillsZeros ? [] : null;
    const indices = tags.map((tag) => indexOfTag(variable, tag, table, row, similarLevels));
    const unseen = indices.indexOf(-1);
    if (unseen >= 0 && unseenLevels === "missing") return null;
    if (unseen >= 0 && unseenLevels === "error") {
      refuse(
        "unseen-level",
        phrase`Column ${column(variable.name)} has the tag ${quote(tags[unseen])} in ${table.locate(row)}, which the model never saw.`,
        useOption("unseenLevels", "average", "to pass over it"),
      );
    }
    return sortedIndices(indices.filter((index) => index >= 0));
  });
  return (row) => found[row];
}
