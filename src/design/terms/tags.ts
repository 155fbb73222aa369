import * as v from "valibot";
import { refuse } from "../../core/error.js";
import { column, phrase, quote, useOption } from "../../core/wording.js";
import type { Cases } from "../cases.js";
import { type Coded, codeValues } from "../codes.js";
import type { Columns } from "../columns.js";
import type { Variable } from "../design.js";
import { findLevel, findSimilarLevel } from "../level-index.js";
import { sortCoded } from "../levels.js";
import { tagsIn } from "../lists.js";
import { cellOptions, type DesignOptions } from "../options.js";
import { OTHER_LEVEL } from "../rare-levels.js";
import { mergeSpellings, refuseSimilarLabel } from "../similar-levels.js";
import { countingEncoder, patternCodes, sortedIndices } from "./counted.js";
import type { Extension, LearntVariable, ReadPolicy, Term, TrainingRows, VariableData, VariableSpec } from "./term.js";

type Tags = Variable & { value: string; tags: string[] };

/** A column whose cells are arrays of strings. Each tag has a column, which is 1 where a row has it. */
export const tagsTerm: Term = {
  functions: [],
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
  open,
  needsAllRows: ({ name }) => ({ advice: [`write hash(${name})`] }),
  start: (spec, _, options) => ({ ...settingsOf(spec, options), tags: [] }),
  extend,
  read,
  encoder: (_, input, out) => countingEncoder(input, out, 1),
  size: ({ tags }: Tags) => tags.length,
  storedValues: () => Infinity,
  labels: ({ tags }: Tags) => tags,
  isNewFormat: () => true,
};

function settingsOf({ name, value }: VariableSpec, { unseenLevels, similarLevels }: DesignOptions): Variable {
  return { name, value, ...(unseenLevels && { unseenLevels }), ...(similarLevels && { similarLevels }) };
}

function tagsOfRows(name: string, table: Columns): (string[] | null)[] {
  return Array.from(table.cells(name), (cell, row) => tagsIn(cell, table, name, row));
}

/** The sorted tags of the usable rows, and each row's rising codes without repeats. */
function codedTags(
  spec: VariableSpec,
  { table, weights }: Cases,
  options: DesignOptions,
): [Coded["levels"], number[][]] {
  const lists = tagsOfRows(spec.value as string, table).map((tags) => tags ?? []);
  const weightOfEach = weights && Float64Array.from(lists.flatMap((tags, row) => tags.map(() => weights[row])));
  const owner = phrase`Column ${column(spec.name)}`;
  const { levels, codes } = sortCoded(
    mergeSpellings(codeValues(lists.flat()), owner, options.similarLevels, weightOfEach),
  );
  let next = 0;
  return [levels, lists.map((tags) => sortedIndices([...new Set(tags.map(() => codes[next++]))]))];
}

function open(spec: VariableSpec, cases: Cases, options: DesignOptions): VariableData {
  const [levels, codesOf] = codedTags(spec, cases, options);
  const { rareLevels } = options;
  const learn = ({ rows, frequencies }: TrainingRows): LearntVariable => {
    const counts = new Float64Array(levels.length);
    for (let k = 0; k < (rows ?? codesOf).length; k++)
      for (const code of codesOf[rows ? rows[k] : k]) counts[code] += frequencies ? frequencies[k] : 1;
    const isKept = (code: number): boolean =>
      rareLevels ? counts[code] >= rareLevels && levels[code] !== OTHER_LEVEL : counts[code] > 0;
    const tags = levels.filter((_, code) => isKept(code)) as string[];
    const isPooled = counts.some((count, code) => count > 0 && !isKept(code));
    const other = isPooled ? tags.push(OTHER_LEVEL) - 1 : -1;
    let kept = 0;
    const indices = Int32Array.from(levels, (_, code) => (isKept(code) ? kept++ : other));
    return {
      variable: { ...settingsOf(spec, options), ...(isPooled && { isPooled }), tags },
      input: (row) => sortedIndices(codesOf[row].map((code) => indices[code]).filter((index) => index >= 0)),
    };
  };
  const codes = (): Int32Array => {
    const { input } = learn({ rows: undefined, weights: cases.weights, frequencies: cases.frequencies });
    return patternCodes(codesOf.length, (out) => countingEncoder(input, out, 1));
  };
  return { warnings: [], learn, codes };
}

/** The index of a tag, which for an unknown one is that of the pooled tags, or -1. */
function indexOfTag(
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

function extend(variable: Tags, { table }: Cases): Extension {
  const before = variable.tags.length;
  const undo = (): void => {
    // A new list, because the index of the longer one is cached.
    if (variable.tags.length > before) variable.tags = variable.tags.slice(0, before);
  };
  const indexOrAdd = (tag: string, row: number): number => {
    const index = indexOfTag(variable, tag, table, row);
    return index < 0 ? variable.tags.push(tag) - 1 : index;
  };
  try {
    const found = tagsOfRows(variable.value, table).map((tags, row) =>
      sortedIndices(tags?.map((tag) => indexOrAdd(tag, row)) ?? []),
    );
    return { input: (row) => found[row], undo };
  } catch (error) {
    undo();
    throw error;
  }
}
