import { textCsv, textFormula } from "../../data/tables.js";
import { fastlogit, sklearn } from "../../race/sides.js";
import { compare, type Suite } from "../suite.js";

/** From a column of text in memory to a fitted model. */
export const textTable: Suite = async function* (settings) {
  const request = { data: textCsv(100_000, settings), formula: textFormula, l2: 1e-5 };
  const work = "table with a text column";
  yield compare({ work, request, ours: fastlogit("table"), peers: [sklearn("text")], target: 2 }, settings);
};
