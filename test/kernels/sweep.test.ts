import { describe, expect, test } from "vitest";
import { linearFamily } from "../../src/families/linear.js";
import { logit } from "../../src/families/links/logit.js";
import { ordinalFamily } from "../../src/families/ordinal.js";
import { Frame } from "../../src/objectives/frame.js";
import { NONE } from "../../src/wasm/kernels.js";
import { withWorkspace } from "../../src/wasm/workspace-pool.js";
import { derivative, FAMILIES, interceptsFor, outcomesFor, plainLoss } from "./families.js";
import { dot, eighths, expectClose, list, matrixOf, STORAGES, total } from "./support.js";

const draw = eighths(5);

function problemFor(family, rows, columns, settings = {}) {
  return {
    family,
    columns,
    x: draw(rows, columns),
    outcomes: outcomesFor(family, rows),
    weights: list(rows, (i) => 0.5 + (i % 3)),
    coefficients: draw(family.predictors, columns).map((vector) => vector.map((value) => value / 32)),
    intercepts: interceptsFor(family),
    steps: list(rows, (k) => 0.004 / (1 + k)),
    batchSize: 1,
    fitsIntercepts: true,
    ridge: 0,
    lasso: 0,
    ...settings,
  };
}

/** The coefficients, then the intercepts, after one sweep of the kernel. */
function kernelSweep(storage, problem) {
  const { family, x, columns } = problem;
  return withWorkspace((workspace) => {
    const window = matrixOf(storage, x, columns).open(workspace, { blockRows: 12, exact: true });
    const responses = { outcomes: Float64Array.from(problem.outcomes), weights: Float64Array.from(problem.weights) };
    const frame = new Frame(workspace, family, responses, 12);
    const coefficients = window.vectors(Float64Array.from(problem.coefficients.flat()), family.predictors);
    const intercepts = workspace.copy(problem.intercepts);
    const penalty = (size) => (size ? workspace.copy(list(coefficients.length, () => size)).address : NONE);
    const descent = workspace.struct([
      problem.batchSize,
      coefficients.address,
      penalty(problem.ridge),
      penalty(problem.lasso),
      intercepts.address,
      Number(problem.fitsIntercepts),
      workspace.doubles(family.intercepts).address,
      workspace.doubles(1).address,
      0,
      problem.epochRows ?? x.length,
      NONE,
      NONE,
    ]);
    window.load(0, x.length);
    frame.load(0, x.length);
    workspace.kernels.sweep(descent, window.block, frame.address, 0, x.length, workspace.copy(problem.steps).address);
    return [...window.readVectors(coefficients, family.predictors), ...intercepts.values];
  });
}

function plainSweep(problem) {
  const { family, x, columns, weights, batchSize, ridge, lasso } = problem;
  const slopeCount = family.predictors * columns;
  const rowLoss = (point, i) => {
    const scores = list(family.predictors, (c) => dot(x[i], point.slice(c * columns)));
    return weights[i] * plainLoss(family, problem.outcomes[i], scores, point.slice(slopeCount));
  };
  let point = [...problem.coefficients.flat(), ...problem.intercepts];
  for (let start = 0; start < x.length; start += batchSize) {
    const batch = list(Math.min(batchSize, x.length - start), (k) => start + k);
    const step = problem.steps[start / batchSize];
    const penaltyStep = step * total(batch.map((i) => weights[i]));
    point = point.map((value, j) => {
      const move = -step * derivative((at) => total(batch.map((i) => rowLoss(at, i))), point, j);
      if (j >= slopeCount) return problem.fitsIntercepts ? value + move : value;
      const moved = value * (1 - penaltyStep * ridge) + move;
      return Math.sign(moved) * Math.max(Math.abs(moved) - penaltyStep * lasso, 0);
    });
  }
  return point;
}

describe.each(STORAGES)("%s", (storage) => {
  test.each(FAMILIES)("a sweep takes the plain gradient steps of %s", (_, family) => {
    for (const [rows, settings] of [
      [0, {}],
      [7, {}],
      [11, { batchSize: 4, ridge: 0.5 }],
      [11, { batchSize: 3, lasso: 2, fitsIntercepts: false }],
      [5, { batchSize: 12, ridge: 0.5, lasso: 1 }],
    ]) {
      const problem = problemFor(family, rows, 5, settings);
      expectClose(kernelSweep(storage, problem), plainSweep(problem), 1e-9);
    }
  });
});

test("wide sparse rows save their penalty up until they have met four values a column, or the epoch ends", () => {
  const columns = 300;
  const shrunk = (rows, epochRows = 100) => {
    const x = list(rows, () => list(columns, (j) => Number(j < 100)));
    const settings = { x, coefficients: [list(columns, (j) => Number(j === 299))], ridge: 10, epochRows };
    const problem = problemFor(linearFamily, rows, columns, settings);
    return [kernelSweep("sparse f64", problem)[299], 1 - 10 * dot(problem.steps, problem.weights)];
  };
  expect(shrunk(11)[0]).toBe(1);
  for (const [got, want] of [shrunk(12), shrunk(2, 2)]) expect(got).toBeCloseTo(want, 14);
});

test("a step that is too long leaves the thresholds in order", () => {
  const problem = problemFor(ordinalFamily(3, logit), 1, 0, { outcomes: [0], steps: [50] });
  const [low, high] = kernelSweep("dense f64", problem);
  expect(low).toBeGreaterThan(problem.intercepts[1]);
  expect(high).toBeGreaterThan(low);
});
