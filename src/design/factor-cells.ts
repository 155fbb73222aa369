import { tabulate } from "../core/vectors.js";
import { quote } from "../core/wording.js";
import { codeValues } from "./codes.js";
import type { Design, Input } from "./design.js";
import { levelName } from "./level-spelling.js";

/** The cells of a factor, or of an interaction of factors. */
export interface FactorCells {
  /** Each row's cell, from 0 up to `count`. */
  codes: Int32Array;
  count: number;
  /** The name of a row's cell, such as `g = "c"`. */
  name(row: number): string;
}

/** The cells of each factor, and of each interaction of factors. */
export function factorCells({ variables, terms }: Design, inputs: Input[]): FactorCells[] {
  const codes = inputs as Int32Array[];
  const levels = variables.map((variable) => variable.levels ?? []);
  const sets = [...variables.map((_, index) => [[index]]), ...terms].map((term) =>
    term.map(([index]) => index).filter((index) => levels[index].length),
  );
  const distinct = new Map(sets.filter((set) => set.length).map((set) => [set.join(), set]));
  const crossedWith = (cells: Omit<FactorCells, "name">, index: number): Omit<FactorCells, "name"> => {
    const crossed = codeValues(
      tabulate(cells.codes.length, (row) => cells.codes[row] * levels[index].length + codes[index][row]),
    );
    return { codes: crossed.codes, count: crossed.levels.length };
  };
  return [...distinct.values()].map((set) => ({
    ...set.slice(1).reduce(crossedWith, { codes: codes[set[0]], count: levels[set[0]].length }),
    name: (row) =>
      set
        .map((index) => `${variables[index].name} = ${quote(levels[index][codes[index][row]] ?? levelName(null))}`)
        .join(", "),
  }));
}
