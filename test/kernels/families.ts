// Every family, a plain version of its loss, and a way to run its kernel.

import { multinomialFamily } from "../../src/families/multinomial.js";
import { ordinalFamily } from "../../src/families/ordinal.js";
import { binaryFamily, linearFamily } from "../../src/families/single.js";
import { Frame } from "../../src/objectives/frame.js";
import { LINKS, normalCdf } from "../../src/scoring/links.js";
import { Workspace } from "../../src/wasm/workspace.js";
import { list, total } from "./support.js";

export const FAMILIES = [
  ["linear", linearFamily],
  ...[2, 3, 5].map((levels) => [`multinomial with ${levels} levels`, multinomialFamily(levels)]),
  ...LINKS.flatMap((link) => [
    [`binary ${link}`, binaryFamily(link)],
    [`ordinal ${link} with 2 levels`, ordinalFamily(2, link)],
    [`ordinal ${link} with 4 levels`, ordinalFamily(4, link)],
    [`ordinal ${link} without parallel lines`, ordinalFamily(4, link, false)],
  ]),
];

const DISTRIBUTIONS = {
  logit: (t) => 1 / (1 + Math.exp(-t)),
  probit: normalCdf,
  cloglog: (t) => 1 - Math.exp(-Math.exp(t)),
  loglog: (t) => Math.exp(-Math.exp(-t)),
  cauchit: (t) => 0.5 + Math.atan(t) / Math.PI,
};

/** One row's loss, straight from the definition. Good for moderate scores only. */
export function plainLoss({ kind, link }, outcome, scores, intercepts) {
  const below = DISTRIBUTIONS[link];
  if (kind === "ordinal") {
    const cumulative = [0, ...intercepts.map((threshold, j) => below(threshold - (scores[j] ?? scores[0]))), 1];
    return -Math.log(cumulative[outcome + 1] - cumulative[outcome]);
  }
  const full = scores.map((score, c) => score + intercepts[c]);
  if (kind === "linear") return (full[0] - outcome) ** 2 / 2;
  if (kind === "binary") return -Math.log(outcome ? below(full[0]) : 1 - below(full[0]));
  return Math.log(total(full.map(Math.exp))) - full[outcome];
}

/** The derivative by element j of a point, by the five-point rule. */
export function derivative(valueAt, point, j, step = 1e-3) {
  const at = (steps) => valueAt(point.with(j, point[j] + steps * step));
  return (8 * (at(1) - at(-1)) - (at(2) - at(-2))) / (12 * step);
}

export const outcomesFor = ({ levels }, rows) => list(rows, (i) => (levels ? (7 * i + 1) % levels : i / 4 - 1));
export const interceptsFor = ({ intercepts }) => list(intercepts, (j) => j - 0.9);

const workspace = new Workspace();

/** Scores, slopes and curvatures have one array for each row. The result is good until the next call. */
export function runLosses(family, scores, intercepts, responses) {
  workspace.clear();
  const rows = scores.length;
  const typed = Object.entries(responses).map(([name, values]) => [name, values && Float64Array.from(values)]);
  const frame = new Frame(workspace, family, Object.fromEntries(typed), rows);
  const sums = workspace.doubles(family.intercepts + 1);
  const scratch = workspace.doubles(frame.stride * family.intercepts);
  frame.load(0, rows);
  for (let c = 0; c < family.predictors; c++) {
    for (let i = 0; i < rows; i++) frame.scores.values[c * frame.stride + i] = scores[i][c];
  }
  workspace.kernels.addLossSums(frame.address, rows, workspace.copy(intercepts).address, sums.address);
  const byRow = ({ values }) => list(rows, (i) => list(family.predictors, (c) => values[c * frame.stride + i]));
  const [slopes, curvatures] = [frame.slopes, frame.curvatures].map(byRow);
  return {
    loss: sums.values.at(-1),
    gradient: [...sums.values].slice(0, -1),
    slopes,
    curvatures,
    workspace,
    frame,
    scratch,
  };
}
