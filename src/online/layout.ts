// A learner's design grows. Its columns are laid out with spare room, so that a new level or word seldom moves them.
import { componentWidth, type Design, widthOf } from "../design/design.js";
import { sizeOf } from "../design/terms/registry.js";

/** The levels, words or columns that each variable has now. A learner of arrays has no variables. */
export function sizesOf(design: Design | undefined): number[] {
  return design?.variables.map(sizeOf) ?? [];
}

/** The room for each variable: as it was if that suffices, and otherwise half as much again as it needs. */
export function roomFor(sizes: number[], room: number[]): number[] {
  return sizes.map((size, v) => (size <= room[v] ? room[v] : Math.ceil(1.5 * size)));
}

/** For each column under the sizes `from`, its index under the sizes `to`, or -1 if it has none. */
export function indicesUnder({ terms }: Design, from: number[], to: number[]): Int32Array {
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
        index += rest % before < after ? (rest % before) * stride : -Infinity;
        rest = Math.floor(rest / before);
        stride *= after;
      }
      indices[column++] = Math.max(index, -1);
    }
    start += widthOf([term], to);
  }
  return indices;
}

/** For each column, whether its term has a variable that passes a test. */
export function markColumns({ terms }: Design, room: number[], test: (variable: number) => unknown): boolean[] {
  return terms.flatMap((term) => new Array(widthOf([term], room)).fill(term.some(([variable]) => test(variable))));
}
