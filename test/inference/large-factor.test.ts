// Beside a large factor, the standard errors are those that the whole covariance gives.
import { expect, test, vi } from "vitest";
import { type FitOptions, fit, loadModel, type Summary } from "../../src/index.js";
import { draws, estimatesOf, expectClose, expectRefusal, times } from "../fit/support.js";

// Small models then take the path of large ones.
vi.mock("../../src/solvers/tuning.js", async (original) => {
  const tuning = await original<typeof import("../../src/solvers/tuning.js")>();
  return {
    ...tuning,
    NEWTON: { ...tuning.NEWTON, mostParameters: 60, mostParametersOnRequest: 400 },
    ELIMINATION: { ...tuning.ELIMINATION, fewestParameters: 60 },
  };
});

function visits(levels: number, rowsEach: number) {
  const { uniform, normal, below } = draws(4);
  return times(levels * rowsEach, (i) => {
    const [g, x, h] = [i % levels, normal(), below(3)];
    const draw = () => Number(uniform() < 1 / (1 + Math.exp(-x - h / 4 - Math.sin(g) / 2)));
    const [y, r] = [draw(), draw() + draw()];
    const columns = { x, year: 2000 + normal(), h: `h${h}`, g: `g${String(g).padStart(3, "0")}`, twice: 2 * x };
    return { ...columns, y, r, v: x + normal() * (1 + h), first: g === 0 ? 1 : y, site: below(40), w: 0.5 + uniform() };
  });
}

const rows = visits(100, 30);
const isLevel = ({ term }: { term: string }) => term.startsWith("g[");
const errorsOf = (summary: Summary, wanted: (row: { term: string }) => boolean) =>
  estimatesOf(summary)
    .filter(wanted)
    .map(({ se }) => se ?? -1);

test.each<[string, FitOptions, typeof rows?]>([
  ["y ~ x + g + year + h + twice", {}],
  ["y ~ 0 + g + x", { link: "probit" }],
  ["v ~ g + x + year", { covariance: "hc1" }],
  ["r ~ g + x + h", { model: "ordinal" }],
  ["r ~ g + x + h", { model: "ordinal", cluster: "site" }],
  ["r ~ x + g", { model: "multinomial" }],
  ["r ~ x + g", { model: "multinomial", weights: "w" }],
  ["r ~ x + g + h", { model: "poisson", cluster: "g" }],
  ["first ~ x + g + h", {}],
  ["first ~ x + g + h", { cluster: "g" }],
  ["first ~ x + twice + g + h", { cluster: "g" }],
  ["y ~ x + g + h", {}, visits(100, 4)],
  ["y ~ x + g + h", { covariance: "hc0" }, visits(100, 4)],
])("%s with %o", async (formula, options, data = rows) => {
  const model = loadModel(JSON.stringify(await fit(formula, data, options)));
  const [found, wanted] = [model.summary(), (await fit(formula, data, { ...options, inference: "full" })).summary()];
  expect([found.inference, found.largeFactor?.term, wanted.largeFactor]).toEqual(["coefficients", "g", undefined]);
  const isOther = (row: { term: string }) => !isLevel(row);
  expect(errorsOf(found, ({ term }) => term === "x")[0]).toBeGreaterThan(0);
  expectClose(errorsOf(found, isOther), errorsOf(wanted, isOther), 1e-6);
  expectClose(
    errorsOf(found, isLevel),
    errorsOf(wanted, isLevel).map((se) => (found.covariance === "model" ? se : -1)),
    1e-6,
  );
  expect(found.warnings.map(({ code }) => code)).not.toContain("left-out");
  expect(model.test("x").p).toBeLessThan(0.01);
  expect(String(model)).toMatch(/^ +(\S+ +)?x +-?\d/m);
});

test("has no limit on its levels, unless the options need their covariance", async () => {
  const many = visits(500, 6);
  const model = await fit("v ~ x + g", many, { cluster: "g" });
  expect(model.covariance().terms).toEqual(["x"]);
  await expectRefusal(() => model.predictInterval(many), "invalid-option", /large factor/);
  await expectRefusal(() => fit("v ~ x + g", many, { covariance: "hc3" }), "limit", /With these options/);
});
