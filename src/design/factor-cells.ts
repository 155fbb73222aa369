import { quote } from "../core/wording.js";
import { codeValues } from "./codes.js";
import type { Design, Input } from "./design.js";
import { levelName } from "./level-spelling.js";

/** Each factor, and each interaction of factors, as a cell number for each row and the name of a row's cell, such as `g = "c"`. */
export function factorCells(
  { variables, terms }: Design,
  inputs: Input[],
): { codes: Int32Array; name(row: number): string }[] {
  const codes = inputs as Int32Array[];
  const levels = variables.map((variable) => variable.levels ?? []);
  const sets = [...variables.map((_, index) => [[index]]), ...terms].map((term) =>
    term.map(([index]) => index).filter((index) => levels[index].length),
  );
  const distinct = new Map(sets.filter((set) => set.length).map((set) => [set.join(), set]));
  return [...distinct.values()].map((set) => ({
    codes: set
      .slice(1)
      .reduce(
        (cells, index) =>
          codeValues(Float64Array.from(cells, (cell, row) => cell * levels[index].length + codes[index][row])).codes,
        codes[set[0]],
      ),
    name: (row) =>
      set
        .map((index) => `${variables[index].name} = ${quote(levels[index][codes[index][row]] ?? levelName(null))}`)
        .join(", "),
  }));
}
