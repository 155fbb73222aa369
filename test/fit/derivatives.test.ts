import { describe, expect, test } from "vitest";
import { Monitor } from "../../src/core/monitor.js";
import { binaryFamily } from "../../src/families/binary.js";
import type { Family } from "../../src/families/family.js";
import { linearFamily } from "../../src/families/linear.js";
import { LINKS } from "../../src/families/links/registry.js";
import { multinomialFamily } from "../../src/families/multinomial.js";
import { ordinalFamily } from "../../src/families/ordinal.js";
import { poissonFamily } from "../../src/families/poisson.js";
import { toMatrix } from "../../src/matrix/input.js";
import { GlmObjective } from "../../src/objectives/glm.js";
import { LocationScaleLikelihood, tiesOf } from "../../src/objectives/location-scale.js";
import { draws, expectClose, simulate, sparse } from "./support.js";

const FAMILIES: [string, Family][] = [
  ["linear", linearFamily],
  ["poisson", poissonFamily],
  ["multinomial", multinomialFamily(4)],
  ...Object.values(LINKS).flatMap((link): [string, Family][] => [
    [`binary ${link.name}`, binaryFamily(link)],
    [`ordinal ${link.name}`, ordinalFamily(4, link)],
    [`two-level ordinal ${link.name}`, ordinalFamily(2, link)],
    [`non-parallel ordinal ${link.name}`, ordinalFamily(4, link, "general")],
  ]),
];
const ROWS = 67;
const STEP = 1e-5;

/** Checks the gradient and the Hessian by central differences. */
async function expectDerivatives(objective, point) {
  const { value, gradient, hessian } = await objective.withHessian(point);
  expect(value).toBeLessThan(Infinity);
  for (let k = 0; k < point.length; k++) {
    const above = await objective.evaluate(point.with(k, point[k] + STEP));
    const below = await objective.evaluate(point.with(k, point[k] - STEP));
    expectClose([gradient[k]], [(above.value - below.value) / (2 * STEP)], 1e-8);
    expectClose(
      hessian.subarray(k * point.length, (k + 1) * point.length),
      above.gradient.map((slope, j) => (slope - below.gradient[j]) / (2 * STEP)),
      1e-7,
    );
  }
}

describe.each(FAMILIES)("%s", (_, family) => {
  test.each([
    { isSparse: false, hasExtras: false },
    { isSparse: false, hasExtras: true },
    { isSparse: true, hasExtras: false },
    { isSparse: true, hasExtras: true },
  ])("agrees with finite differences, %j", async ({ isSparse, hasExtras }) => {
    const { uniform, normal, below } = draws(2);
    const { x } = simulate("linear", ROWS, 3, { density: 0.6 });
    const objective = new GlmObjective(
      {
        matrix: toMatrix(isSparse ? sparse(x) : x),
        outcomes: family.isQuadratic
          ? Float64Array.from(x, normal)
          : Int32Array.from(x, () => below(family.levels || 5)),
        weights: hasExtras ? Float64Array.from(x, () => 0.2 + 2 * uniform()) : undefined,
        offsets: hasExtras && !family.isShiftInvariant ? Float64Array.from(x, () => normal() / 2) : undefined,
      },
      { family, intercept: true, ridge: hasExtras ? Float64Array.of(0.1, 0, 2) : undefined, monitor: new Monitor() },
    );
    // Small slopes keep the lines of a non-parallel model from crossing.
    const point = objective.nullPoint().map((value) => value + (uniform() - 0.5) / 12);
    await expectDerivatives(objective, point);
  });
});

test.each(Object.values(LINKS))("scale and nominal terms agree with finite differences under $name", async (link) => {
  const { uniform, normal, below } = draws(3);
  const { x } = simulate("linear", ROWS, 4);
  const untied = new GlmObjective(
    {
      matrix: toMatrix(x),
      outcomes: Int32Array.from(x, () => below(4)),
      weights: Float64Array.from(x, () => 0.2 + 2 * uniform()),
      offsets: Float64Array.from(x, () => normal() / 2),
    },
    { family: ordinalFamily(4, link, "scaled"), intercept: true, monitor: new Monitor() },
  );
  for (const [roles, parameters] of [
    [["location", "nominal", "scale", "location"], 9],
    [["location", "scale", "scale", "location"], 7],
    [["nominal", "location", "nominal", "location"], 11],
  ] as const) {
    const ties = tiesOf(untied.layout, [...roles]);
    const objective = new LocationScaleLikelihood(untied, ties);
    const point = objective.nullPoint().map((value, k) => (ties[k] === k ? value + (uniform() - 0.5) / 12 : 0));
    expect(objective.layout.size - objective.heldParameters.length).toBe(parameters);
    await expectDerivatives(objective, point);
  }
});
