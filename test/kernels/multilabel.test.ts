import { expect, test } from "vitest";
import { Monitor } from "../../src/core/monitor.js";
import { seededRandom } from "../../src/core/random.js";
import { binaryFamily } from "../../src/families/binary.js";
import { hasLabel } from "../../src/families/family.js";
import { logit } from "../../src/families/links/logit.js";
import { multiLabelFamily } from "../../src/families/multilabel.js";
import { toMatrix } from "../../src/matrix/input.js";
import { GlmObjective } from "../../src/objectives/glm.js";

test.each([
  [1, false],
  [2501, false],
  [77, true],
])(
  "a multi-label objective of %i rows is the sum of the labels' binary ones (weighted: %s)",
  async (rows, isWeighted) => {
    const random = seededRandom(rows);
    const matrix = toMatrix(Array.from({ length: rows }, () => [random(), random()]));
    const labelSets = [[], [0], [0, 2], [1, 2]].map((set) => Int32Array.from(set));
    const outcomes = Int32Array.from({ length: rows }, () => 4 * random());
    const weights = isWeighted ? Float64Array.from(outcomes, () => 0.5 + random()) : undefined;
    const settings = { intercept: true, monitor: new Monitor() };
    const point = Float64Array.from({ length: 9 }, () => 4 * random() - 2);
    const dataset = { matrix, outcomes, weights, labelSets };
    const whole = await new GlmObjective(dataset, { ...settings, family: multiLabelFamily(3) }).withHessian(point);

    const expected = { value: 0, gradient: new Array(9).fill(0), hessian: new Array(81).fill(0) };
    for (const label of [0, 1, 2]) {
      const indices = [2 * label, 2 * label + 1, 6 + label];
      const binary = new GlmObjective(
        { matrix, weights, outcomes: hasLabel(dataset, label) },
        { ...settings, family: binaryFamily(logit) },
      );
      const { value, gradient, hessian } = await binary.withHessian(Float64Array.from(indices, (k) => point[k]));
      expected.value += value;
      for (const [a, row] of indices.entries()) {
        expected.gradient[row] = gradient[a];
        for (const [b, column] of indices.entries()) expected.hessian[9 * row + column] = hessian[3 * a + b];
      }
    }
    expect(whole.value).toBeCloseTo(expected.value, 12);
    for (const key of ["gradient", "hessian"])
      expect([...whole[key]]).toEqual(expected[key].map((value) => expect.closeTo(value, 12)));
  },
);
