// A learner's design grows. Its columns are laid out with spare room, so that a new level or word seldom moves them.
import { type Design, sizeOf, widthOf } from "../scoring/design.js";

/** The levels, words or columns that each variable has now. A learner of arrays has no variables. */
export function sizesOf(design: Design | undefined): number[] {
  return design?.variables.map(sizeOf) ?? [];
}

/** The room for each variable: as it was if that suffices, and otherwise half as much again as it needs. */
export function roomFor(design: Design, room: number[]): number[] {
  return sizesOf(design).map((size, v) => (size <= room[v] ? room[v] : Math.ceil(1.5 * size)));
}

/** For each column under the sizes `from`, its place under the sizes `to`, or -1 if it has none. */
export function placesUnder({ terms }: Design, from: number[], to: number[]): Int32Array {
  const places = new Int32Array(widthOf(terms, from));
  let column = 0;
  let start = 0;
  for (const term of terms) {
    for (let cell = 0, cells = widthOf([term], from); cell < cells; cell++) {
      let place = start;
      let rest = cell;
      let stride = 1;
      for (const [variable, omitted] of term) {
        const before = from[variable] - +(omitted >= 0);
        const after = to[variable] - +(omitted >= 0);
        place += rest % before < after ? (rest % before) * stride : -Infinity;
        rest = Math.floor(rest / before);
        stride *= after;
      }
      places[column++] = Math.max(place, -1);
    }
    start += widthOf([term], to);
  }
  return places;
}

/** Marks the columns of the terms that hold a variable with `levels` or `words`, as `has` picks. */
export function markColumns({ terms, variables }: Design, room: number[], has: ("levels" | "words")[]): Uint8Array {
  const marks = new Uint8Array(widthOf(terms, room));
  let start = 0;
  for (const term of terms) {
    const end = start + widthOf([term], room);
    if (term.some(([place]) => has.some((key) => variables[place][key]))) marks.fill(1, start, end);
    start = end;
  }
  return marks;
}
