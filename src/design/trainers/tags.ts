import { column, phrase } from "../../core/wording.js";
import type { Cases } from "../cases.js";
import { type Coded, codeValues } from "../codes.js";
import type { Variable } from "../design.js";
import { sortCoded } from "../levels.js";
import type { DesignOptions } from "../options.js";
import { OTHER_LEVEL } from "../rare-levels.js";
import { mergeSpellings } from "../similar-levels.js";
import { countingEncoder, patternCodes, sortedIndices } from "../terms/counted.js";
import { indexOfTag, type Tags, tagsOfRows, tagsTerm } from "../terms/tags.js";
import type { Extension, LearntVariable, TermTrainer, TrainingRows, VariableData, VariableSpec } from "./trainer.js";
import { allRowsOf } from "./trainer.js";

/** Learns which tags a column has. */
export const tagsTrainer: TermTrainer = {
  term: tagsTerm,
  functions: [],
  open,
  needsAllRows: ({ name }) => ({ advice: [`write hash(${name})`] }),
  start: (spec, _, options) => ({ ...settingsOf(spec, options), tags: [] }),
  extend,
};

function settingsOf({ name, value }: VariableSpec, { unseenLevels, similarLevels }: DesignOptions): Variable {
  return { name, value, ...(unseenLevels && { unseenLevels }), ...(similarLevels && { similarLevels }) };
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
    const { input } = learn(allRowsOf(cases));
    return patternCodes(codesOf.length, (out) => countingEncoder(input, out, 1));
  };
  return { warnings: [], learn, codes };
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
