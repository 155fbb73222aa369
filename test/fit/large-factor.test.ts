// A large factor is eliminated from the Hessian, and that must change nothing.
import { describe, expect, test } from "vitest";
import { Monitor } from "../../src/core/monitor.js";
import { binaryFamily } from "../../src/families/binary.js";
import { linearFamily } from "../../src/families/linear.js";
import { logit } from "../../src/families/links/logit.js";
import { multinomialFamily } from "../../src/families/multinomial.js";
import { ordinalFamily } from "../../src/families/ordinal.js";
import { fit } from "../../src/index.js";
import { toMatrix } from "../../src/matrix/input.js";
import { GlmObjective } from "../../src/objectives/glm.js";
import { draws, expectClose, numbersOf, sparse, times } from "./support.js";

describe.each([
  ["linear", linearFamily, {}],
  ["binary without an intercept", binaryFamily(logit), { intercept: false }],
  ["ordinal", ordinalFamily(4, logit), {}],
  ["ordinal without parallel lines", ordinalFamily(3, logit, "general"), {}],
  ["softmax with a base", multinomialFamily(3), { base: 1 }],
  ["softmax with a ridge", multinomialFamily(3), { ridge: new Float64Array(11).fill(0.1), intercept: false }],
])("the arrow Hessian of a model that is %s", (_, family, settings) => {
  const { uniform, normal, below } = draws(1);
  const x = times(300, (i) => {
    const level = below(8);
    return [
      normal(),
      i % 3 && normal(),
      ...times(7, (k) => (k === level ? 1 + uniform() : 0)),
      normal(),
      i % 5 ? 0 : 1,
    ];
  });
  const dataset = {
    matrix: toMatrix(sparse(x)),
    outcomes: Int32Array.from(x, () => below(family.levels || 9)),
    weights: Float64Array.from(x, () => 0.5 + uniform()),
  };
  const whole = new GlmObjective(dataset, { family, intercept: true, monitor: new Monitor(), ...settings });
  const point = whole.nullPoint().map((value) => value + (uniform() - 0.5) / 20);

  test("has the whole one's columns, and solves as it does", async () => {
    const eliminated = await whole.eliminating(6);
    expect([eliminated.largeFactor.start, eliminated.largeFactor.end]).toEqual([2, 9]);
    const { hessian: arrow } = await eliminated.withArrowHessian(point);
    const { hessian } = await whole.withHessian(point);
    const n = point.length;
    expectClose(times(n, (j) => [...arrow.column(j)]).flat(), hessian, 1e-13);
    const inverse = arrow.factor().inverse();
    const product = (a, b) =>
      times(n, (k) => hessian[a * n + k] * inverse[k * n + b]).reduce((sum, term) => sum + term);
    const identity = (a, b) => Number(a === b && hessian[a * (n + 1)] !== 0);
    const cells = (valueAt) => times(n * n, (k) => valueAt(Math.floor(k / n), k % n));
    expectClose(cells(product), cells(identity), 1e-9);
  });
});

function visits(levels, rowsEach, seed = 2) {
  const { uniform, normal, below } = draws(seed);
  return times(levels * rowsEach, (i) => {
    const [g, x] = [i % levels, normal()];
    const draw = () => Number(uniform() < 1 / (1 + Math.exp(-x - Math.sin(g))));
    const name = (k) => String(k).padStart(5, "0");
    return {
      x,
      g: name(g),
      region: name(g >> 6),
      size: Math.cos(g),
      h: name(below(levels)),
      y: draw(),
      c: `c${draw() + draw()}`,
    };
  });
}

describe.each([130, 2100])("with %i levels", (levels) => {
  const rows = visits(levels, 30);
  const last = `g[${String(levels - 1).padStart(5, "0")}]`;
  const aliasedIn = async (formula) => (await fit(formula, rows, { inference: "none" })).summary().aliased;

  test("the later of two aliased terms gives way", async () => {
    expect([await aliasedIn("y ~ x + size + g"), await aliasedIn("y ~ x + g + size")]).toEqual([[last], ["size"]]);
  });

  test("each region that holds levels costs its last one", async () => {
    const lasts = times(levels, (g) => g).filter((g) => g > 63 && (g % 64 === 63 || g === levels - 1));
    expect(await aliasedIn("y ~ x + region + g")).toEqual(lasts.map((g) => `g[${String(g).padStart(5, "0")}]`));
  });
});

describe.each([100, 3000])("with %i levels of four rows", (levels) => {
  const rows = visits(levels, 4);
  const outcomesOf = new Map(times(levels, (g) => [rows[g].g, times(4, (k) => rows[g + k * levels])]));
  const isMixed = (g) => new Set(outcomesOf.get(g).map(({ y }) => y)).size > 1;

  test.each([true, false])("those with one outcome diverge, and a mixed reference level is %s", async (hasMixed) => {
    const reference = { g: rows.find(({ g }) => isMixed(g) === hasMixed).g };
    const model = await fit("y ~ x + g", rows, { reference, inference: "none" });
    const others = [...outcomesOf.keys()].filter((g) => g !== reference.g);
    const names = (hasMixed ? others.filter((g) => !isMixed(g)) : others).map((g) => `g[${g}]`);
    expect(model.summary()).toMatchObject({
      status: "separated",
      separated: hasMixed ? names : ["(Intercept)", ...names],
    });
    const rest = await fit(
      "y ~ x + g",
      rows.filter(({ g }) => isMixed(g)),
      { inference: "none" },
    );
    expect(rest.summary().status).toBe("converged");
    expectClose([model.coefficients[0]], [rest.coefficients[0]], 1e-6);
  });

  test("a softmax names the levels that lack a class", async () => {
    const classes = (g) => new Set(outcomesOf.get(g).map(({ c }) => c)).size;
    const reference = { g: rows.find(({ g }) => classes(g) === 3).g };
    const { status, separated } = (await fit("c ~ x + g", rows, { reference, inference: "none" })).summary();
    expect(status).toBe("separated");
    expect(separated.toSorted()).toEqual([...outcomesOf.keys()].filter((g) => classes(g) < 3).map((g) => `g[${g}]`));
  });
});

test("batches with a large factor give the fit of all rows", async () => {
  const rows = visits(600, 100);
  const source = () => times(3, (k) => rows.slice(k * 20_000, (k + 1) * 20_000));
  const options = { inference: "none", tolerance: 1e-14 };
  expectClose(
    numbersOf(await fit("y ~ x + g", source, options)),
    numbersOf(await fit("y ~ x + g", rows, options)),
    1e-7,
  );
});

test("aliasing is found beside two factors that are too large to eliminate", async () => {
  const rows = visits(5100, 20).map((row) => ({ ...row, z: row.x + row.y, twice: 2 * row.x - 1 }));
  const { status, aliased } = (await fit("z ~ x + twice + g + h", rows, { model: "linear" })).summary();
  expect([status, aliased]).toEqual(["converged", ["twice"]]);
});
