import { describe, expect, test } from "vitest";
import { binaryFamily } from "../../src/families/binary.js";
import { sharesPredictor } from "../../src/families/family.js";
import { LINKS } from "../../src/families/links/registry.js";
import { multinomialFamily } from "../../src/families/multinomial.js";
import { ordinalFamily } from "../../src/families/ordinal.js";
import { thresholdSums } from "../../src/objectives/thresholds.js";
import { derivative, FAMILIES, interceptsFor, outcomesFor, plainLoss, runLosses } from "./families.js";
import tails from "./links.json";
import { eighths, expectClose, list, total } from "./support.js";

const draw = eighths(4);

/** A block, with the plain loss of each row as a function of one point: the row's etas, then the intercepts. */
function blockOf(family, rows, isWeighted = true) {
  const { predictors } = family;
  const etas = draw(rows, predictors).map((row) => row.map((value) => value / 8));
  const intercepts = interceptsFor(family);
  const outcomes = outcomesFor(family, rows);
  const weights = isWeighted ? list(rows, (i) => 0.5 + (i % 3)) : undefined;
  const offsets = isWeighted ? list(rows, (i) => (i % 4) / 8 - 0.2) : undefined;
  const plain = etas.map((row, i) => {
    const point = [...row.map((eta) => eta + (offsets?.[i] ?? 0)), ...intercepts];
    const loss = (at) =>
      (weights?.[i] ?? 1) * plainLoss(family, outcomes[i], at.slice(0, predictors), at.slice(predictors));
    const second = (a, b) => derivative((at) => derivative(loss, at, a), point, b);
    return { loss: loss(point), first: (a) => derivative(loss, point, a), second };
  });
  return { plain, ...runLosses(family, etas, intercepts, { outcomes, weights, offsets }) };
}

describe.each(FAMILIES)("%s", (_, family) => {
  const { predictors, intercepts } = family;

  test("gives the plain loss and its derivatives, on blocks of any length", () => {
    for (const rows of [0, 1, 2, 7, 12, 17, 22]) {
      for (const isWeighted of [false, true]) {
        const { plain, loss, gradient, gradients, curvatures } = blockOf(family, rows, isWeighted);
        const byEta = (valueAt) => plain.flatMap((row) => list(predictors, (c) => valueAt(row, c)));
        const wantGradients = byEta((row, c) => row.first(c));
        const wantCurvatures = byEta((row, c) => row.second(c, c));
        const wantGradient = list(intercepts, (j) => total(plain.map((row) => row.first(predictors + j))));
        expectClose([loss], [total(plain.map((row) => row.loss))], 1e-13);
        expectClose(gradients.flat(), wantGradients, 1e-8);
        expectClose(curvatures.flat(), wantCurvatures, 1e-6);
        expectClose(gradient, wantGradient, 1e-8);
      }
    }
  });

  if (predictors > 1) {
    test("gives the second derivatives across etas", () => {
      const { plain, workspace, frame, scratch } = blockOf(family, 9);
      for (let c = 0; c < predictors; c++) {
        for (let d = 0; d < c; d++) {
          if (!family.hasThresholds || c === d + 1)
            workspace.kernels.writeCrossCurvatures(frame.address, 9, c, d, scratch.address);
          else scratch.values.fill(0);
          const want = plain.map((row) => row.second(c, d));
          expectClose(scratch.values.subarray(0, 9), want, 1e-6);
        }
      }
    });
  }

  if (sharesPredictor(family)) {
    test.each([9, 21])("gives the second derivatives by thresholds, on %i rows", (rows) => {
      const { plain, workspace, frame, scratch } = blockOf(family, rows);
      const sums = thresholdSums({ workspace, frame, intercepts, totalWeight: 1 }, scratch.address);
      sums.add();
      const corner = sums.read();
      for (let a = 0; a < intercepts; a++) {
        const wantCorner = list(intercepts, (b) => total(plain.map((row) => row.second(1 + a, 1 + b))));
        const wantBorder = plain.map((row) => row.second(0, 1 + a));
        expectClose(corner.subarray(a * intercepts, (a + 1) * intercepts), wantCorner, 1e-6);
        expectClose(scratch.values.subarray(a * frame.stride, a * frame.stride + rows), wantBorder, 1e-6);
      }
    });
  }

  test("gives no NaN for extreme etas", () => {
    for (const size of [40, 299, 301, 800, 1e6, 1e18, 1e100]) {
      for (const eta of [size, -size]) {
        const etas = list(size > 500 ? 25 : 5, () =>
          list(predictors, (c) => (c > 0 && family.isShiftInvariant ? -eta : eta)),
        );
        const result = runLosses(family, etas, interceptsFor(family), {
          outcomes: outcomesFor(family, etas.length),
        });
        expect(result.loss, `eta ${eta}`).toBeGreaterThan(0);
        const derivatives = [result.gradient, result.gradients, result.curvatures].flat(2);
        expect(derivatives.every(Number.isFinite), `eta ${eta}`).toBe(true);
      }
    }
  });

  if (family.levels > 0) {
    test("has a flat loss at its null intercepts", () => {
      const weights = list(family.levels, (level) => level + 1);
      const start = family.interceptsFor(Float64Array.from(weights, (weight) => weight / total(weights)));
      const etas = weights.map(() => list(predictors, () => 0));
      const { gradient } = runLosses(family, etas, start, { outcomes: weights.map((_, level) => level), weights });
      expectClose(gradient, new Float64Array(intercepts), 1e-12);
    });
  }
});

/** The derivative of the log density. */
const DENSITY_SLOPES = {
  logit: (t) => -Math.tanh(t / 2),
  probit: (t) => -t,
  cloglog: (t) => -Math.expm1(t),
  loglog: (t) => Math.expm1(-t),
  cauchit: (t) => (-2 * t) / (1 + t * t),
};

describe.each(Object.keys(LINKS))("far in the tails of %s", (link) => {
  // An ordinal model's first level has the probability F(-eta).
  test.each([
    ["binary", binaryFamily(LINKS[link]), 1, [1, 0]],
    ["ordinal", ordinalFamily(2, LINKS[link]), -1, [0, 1]],
  ])("the %s loss and its derivatives keep their digits", (_, family, sign, outcomes) => {
    for (const [t, logLower, logUpper, logDensity] of tails[link]) {
      for (const [side, logTail] of [logLower, logUpper].entries()) {
        const { loss, gradients, curvatures } = runLosses(family, [[sign * t]], [0], { outcomes: [outcomes[side]] });
        expectClose([loss], [-logTail], 1e-12, 1e-300);
        // The difference of two larger logarithms is too rough to check against.
        if (logTail < -1e3) continue;
        const hazard = (side ? -1 : 1) * Math.exp(logDensity - logTail);
        expectClose(gradients[0], [-sign * hazard], 1e-11, 1e-300);
        const floor = Math.abs(hazard * DENSITY_SLOPES[link](t)) + 1e-300;
        expectClose(curvatures[0], [hazard * (hazard - DENSITY_SLOPES[link](t))], 1e-11, floor);
      }
    }
  });
});

test("a middle level keeps its digits in both tails", () => {
  for (const eta of [-500, 500]) {
    const { loss, gradients } = runLosses(ordinalFamily(3, LINKS.logit), [[eta]], [-1, 1], { outcomes: [1] });
    expectClose([loss, gradients[0][0]], [500 - Math.log(2 * Math.sinh(1)), Math.sign(eta)], 1e-14);
  }
});

test("thresholds out of order have an infinite loss", () => {
  expect(runLosses(ordinalFamily(3, LINKS.logit), [[0]], [1, -1], { outcomes: [1] }).loss).toBe(Infinity);
});

test("a nearly certain softmax keeps the digits of its small loss", () => {
  const { loss, gradients, curvatures } = runLosses(multinomialFamily(3), [[0, 100, 0]], [0, 0, 0], { outcomes: [1] });
  const want = [2, 1, -2, 1, 1, 2, 1].map((factor) => factor * Math.exp(-100));
  expectClose([loss, ...gradients[0], ...curvatures[0]], want, 1e-14, 0);
});
