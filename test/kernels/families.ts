// Every family, a plain version of its loss, and a way to run its kernel.

import { normalCdf } from "../../src/core/distributions.js";
import { binaryFamily } from "../../src/families/binary.js";
import { linearFamily } from "../../src/families/linear.js";
import { LINKS } from "../../src/families/links/registry.js";
import { multinomialFamily } from "../../src/families/multinomial.js";
import { ordinalFamily } from "../../src/families/ordinal.js";
import { poissonFamily } from "../../src/families/poisson.js";
import { Frame } from "../../src/objectives/frame.js";
import { Workspace } from "../../src/wasm/workspace.js";
import { list, total } from "./support.js";

export const FAMILIES = [
  ["linear", linearFamily],
  ["poisson", poissonFamily],
  ...[2, 3, 5].map((levels) => [`multinomial with ${levels} levels`, multinomialFamily(levels)]),
  ...Object.values(LINKS).flatMap((link) => [
    [`binary ${link.name}`, binaryFamily(link)],
    [`ordinal ${link.name} with 2 levels`, ordinalFamily(2, link)],
    [`ordinal ${link.name} with 4 levels`, ordinalFamily(4, link)],
    [`ordinal ${link.name} without parallel lines`, ordinalFamily(4, link, "general")],
  ]),
];

const DISTRIBUTIONS = {
  logit: (t) => 1 / (1 + Math.exp(-t)),
  probit: normalCdf,
  cloglog: (t) => 1 - Math.exp(-Math.exp(t)),
  loglog: (t) => Math.exp(-Math.exp(-t)),
  cauchit: (t) => 0.5 + Math.atan(t) / Math.PI,
};

/** One row's loss, straight from the definition. Good for moderate etas only. */
export function plainLoss({ link, levels, hasThresholds, isShiftInvariant }, outcome, etas, intercepts) {
  const below = DISTRIBUTIONS[link.name];
  if (hasThresholds) {
    const cumulative = [0, ...intercepts.map((threshold, j) => below(threshold - (etas[j] ?? etas[0]))), 1];
    return -Math.log(cumulative[outcome + 1] - cumulative[outcome]);
  }
  const full = etas.map((eta, c) => eta + intercepts[c]);
  if (link.name === "log") return Math.exp(full[0]) - outcome - (outcome && outcome * (full[0] - Math.log(outcome)));
  if (levels === 0) return (full[0] - outcome) ** 2 / 2;
  if (!isShiftInvariant) return -Math.log(outcome ? below(full[0]) : 1 - below(full[0]));
  return Math.log(total(full.map(Math.exp))) - full[outcome];
}

/** The derivative by element j of a point, by the five-point rule. */
export function derivative(valueAt, point, j, step = 1e-3) {
  const at = (steps) => valueAt(point.with(j, point[j] + steps * step));
  return (8 * (at(1) - at(-1)) - (at(2) - at(-2))) / (12 * step);
}

export const outcomesFor = ({ levels, isQuadratic }, rows) =>
  list(rows, (i) => (isQuadratic ? i / 4 - 1 : (7 * i + 1) % (levels || 4)));
export const interceptsFor = ({ intercepts }) => list(intercepts, (j) => j - 0.9);

const workspace = new Workspace();

/** Linear predictors, gradients and curvatures have one array for each row. The result is good until the next call. */
export function runLosses(family, etas, intercepts, responses) {
  workspace.clear();
  const rows = etas.length;
  const typed = Object.entries(responses).map(([name, values]) => [name, values && Float64Array.from(values)]);
  const frame = new Frame(workspace, family, Object.fromEntries(typed), rows);
  const sums = workspace.doubles(family.intercepts + 1);
  const scratch = workspace.doubles(frame.stride * family.intercepts);
  frame.load(0, rows);
  for (let c = 0; c < family.predictors; c++) {
    for (let i = 0; i < rows; i++) frame.linearPredictors.values[c * frame.stride + i] = etas[i][c];
  }
  workspace.kernels.addLossSums(frame.address, rows, workspace.copy(intercepts).address, sums.address);
  const byRow = ({ values }) => list(rows, (i) => list(family.predictors, (c) => values[c * frame.stride + i]));
  const [gradients, curvatures] = [frame.gradients, frame.curvatures].map(byRow);
  return {
    loss: sums.values.at(-1),
    gradient: [...sums.values].slice(0, -1),
    gradients,
    curvatures,
    workspace,
    frame,
    scratch,
  };
}
