// A learner's design grows. Its columns are laid out with spare room, so that a new level or word seldom moves them.
import { type Design, sizeOf, widthOf } from "../design/design.js";

/** The levels, words or columns that each variable has now. A learner of arrays has no variables. */
export function sizesOf(design: Design | undefined): number[] {
  return design?.variables.map(sizeOf) ?? [];
}

/** The room for each variable: as it was if that suffices, and otherwise half as much again as it needs. */
export function roomFor(sizes: number[], room: number[]): number[] {
  return sizes.map((size, v) => (size <= room[v] ? room[v] : Math.ceil(1.5 * size)));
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

/** For each column, whether its term has a variable that passes a test. */
export function markColumns({ terms }: Design, room: number[], test: (variable: number) => unknown): boolean[] {
  return terms.flatMap((term) => new Array(widthOf([term], room)).fill(term.some(([variable]) => test(variable))));
}
