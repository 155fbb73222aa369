// A learner's design grows. Its columns are laid out with spare room, so that a new level or word seldom moves them.
import { componentWidth, type Design, termStarts, widthOf } from "../design/design.js";
import { scalingOf, sizeOf } from "../design/terms/registry.js";
import type { Term } from "../design/terms/term.js";
import type { LearnerOptions } from "./options.js";
import { type ColumnTreatments, Treatment } from "./schedule.js";
import { type LearnerState, MOMENTS, RecordLayout } from "./state.js";

/** The levels, words or columns that each variable has now. A learner of arrays has no variables. */
export function sizesOf(design: Design | undefined): number[] {
  return design?.variables.map(sizeOf) ?? [];
}

/** The room for each variable: as it was if that suffices, and otherwise half as much again as it needs. */
export function roomFor(sizes: number[], room: number[]): number[] {
  return sizes.map((size, v) => (size <= room[v] ? room[v] : Math.ceil(1.5 * size)));
}

/**
 * For each column under the sizes `from`, its index under the sizes `to`, or -1 if it has none. In a variable that
 * `isPooled`, the last level under `to` takes all from there on.
 */
export function indicesUnder({ terms }: Design, from: number[], to: number[], isPooled: boolean[] = []): Int32Array {
  const indices = new Int32Array(widthOf(terms, from));
  let column = 0;
  let start = 0;
  for (const term of terms) {
    for (let cell = 0, cells = widthOf([term], from); cell < cells; cell++) {
      let index = start;
      let rest = cell;
      let stride = 1;
      for (const component of term) {
        const before = componentWidth(component, from);
        const after = componentWidth(component, to);
        const level = isPooled[component[0]] ? Math.min(rest % before, after - 1) : rest % before;
        index += level < after ? level * stride : -Infinity;
        rest = Math.floor(rest / before);
        stride *= after;
      }
      indices[column++] = Math.max(index, -1);
    }
    start += widthOf([term], to);
  }
  return indices;
}

/** Calls a function with each term's variables, and the range of its columns. */
function forEachTerm(
  { terms, variables }: Design,
  room: number[],
  visit: (term: { variations: Term["variation"][]; indices: number[]; start: number; end: number }) => void,
): void {
  const starts = termStarts(terms, room);
  for (const [t, term] of terms.entries()) {
    const indices = term.map(([index]) => index);
    const variations = indices.map((index) => scalingOf(variables[index]));
    visit({ variations, indices, start: starts[t], end: starts[t + 1] });
  }
}

/** How each column is learnt. `firstBlanks` are the variables that the learner's first row has no value for. */
export function treatmentsOf(design: Design, room: number[], firstBlanks: number[] = []): ColumnTreatments {
  const table: ColumnTreatments = {
    treatments: new Uint8Array(widthOf(design.terms, room)),
    numbers: 0,
    firstNumbers: [],
  };
  forEachTerm(design, room, ({ variations, indices, start, end }) => {
    if (variations.includes("words")) return;
    const isNumber = variations.every((variation) => variation === "numeric");
    table.treatments.fill(isNumber ? Treatment.Centred : Treatment.Joint, start, end);
    if (!isNumber) return;
    table.numbers += end - start;
    if (!indices.some((index) => firstBlanks.includes(index)))
      for (let j = start; j < end; j++) table.firstNumbers.push(j);
  });
  return table;
}

/** Marks the columns that the penalty standardises: as in a fit, never words, and with `"numeric"` no plain levels. */
export function markStandardized(
  state: LearnerState,
  design: Design | undefined,
  room: number[],
  standardize: LearnerOptions["standardize"],
): void {
  if (!state.standardizes) return;
  const { length } = RecordLayout.of(state);
  const mark = (start: number, end: number, isStandardized: boolean): void => {
    for (let j = start; j < end; j++) state.records[j * length + MOMENTS.isStandardized] = Number(isStandardized);
  };
  if (!design) mark(0, state.columns, true);
  else {
    forEachTerm(design, room, ({ variations, start, end }) =>
      mark(start, end, !variations.includes("words") && (standardize === true || variations.includes("numeric"))),
    );
  }
}
