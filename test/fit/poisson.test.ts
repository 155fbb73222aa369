import { expect, test } from "vitest";
import { evaluate, fit, fitPath, loadModel } from "../../src/index.js";
import { reportHtml } from "../../src/report.js";
import { draws, expectClose, expectRefusal, numbersOf, times, total, warningsOf } from "./support.js";

const model = "poisson";
const FORMULA = "y ~ a + b + offset(log(t))";

function visits(count, { intercept = -1, spread = 0 } = {}) {
  const { uniform, normal } = draws(3);
  return times(count, () => {
    const [a, b, t] = [normal(), normal(), 1 + 9 * uniform()];
    const mean = t * Math.exp(intercept + 0.5 * a + spread * normal());
    if (mean > 100) return { a, b, t, y: Math.round(mean + Math.sqrt(mean) * normal()) };
    let y = 0;
    const wait = () => -Math.log(uniform());
    for (let time = wait(); time < mean; time += wait()) y++;
    return { a, b, t, y };
  });
}

/** The mean gradient of the loss, by the intercept and then by a and b. */
function gradientAt({ intercepts, coefficients }, rows) {
  const residual = ({ a, b, t, y }) => t * Math.exp(intercepts[0] + coefficients[0] * a + coefficients[1] * b) - y;
  return [() => 1, ({ a }) => a, ({ b }) => b].map(
    (x) => total(rows.map((row) => residual(row) * x(row))) / rows.length,
  );
}

const rows = visits(400);

test("two groups have the ratio of their rates, with its textbook standard error", async () => {
  const fitted = await fit("y ~ g + offset(log(t))", { g: [0, 1], y: [30, 45], t: [200, 100] }, { model });
  const { coefficients, logLik } = fitted.summary();
  expectClose([coefficients[1].rateRatio, coefficients[1].se], [3, Math.sqrt(1 / 30 + 1 / 45)], 1e-9);
  const logMass = (y) => y * Math.log(y) - y - total(times(y, (k) => Math.log(k + 1)));
  expectClose([logLik, ...fitted.predict({ g: [1], t: [10] })], [logMass(30) + logMass(45), 4.5], 1e-9);
});

test("a 0/1 outcome has the ratio of its risks, with the binomial standard error", async () => {
  const data = times(200, (i) => ({ x: Number(i < 100), y: i < 30 || i >= 190 }));
  const [, x] = (await fit("y ~ x", data, { model })).summary().coefficients;
  expectClose([x.riskRatio, x.se], [3, Math.sqrt(0.7 / 30 + 0.9 / 10)], 1e-7);
});

test.each([-7, -1, 15])("the score is 0 at the estimates, with an intercept of %i", async (intercept) => {
  const data = visits(3000, { intercept });
  const fitted = await fit(FORMULA, data, { model });
  expect([fitted.summary().status, warningsOf(fitted)]).toEqual(["converged", intercept < -5 ? expect.anything() : []]);
  expectClose(
    gradientAt(fitted, data).map((value) => value / Math.exp(intercept)),
    [0, 0, 0],
    1e-8,
  );
});

test("penalties, alone and along a path, meet their optimality conditions", async () => {
  const { penalties, models } = await fitPath(FORMULA, rows, { model, l2: 0.1, cv: { grid: 8 } });
  for (const [k, fitted] of models.entries()) {
    const [, ...gradient] = gradientAt(fitted, rows);
    for (const [j, value] of fitted.coefficients.entries()) {
      if (value === 0) expect(Math.abs(gradient[j])).toBeLessThanOrEqual(penalties[k]);
      else expectClose([gradient[j] + 0.1 * value], [-Math.sign(value) * penalties[k]], 1e-7);
    }
  }
  const { crossValidation } = (await fit(FORMULA, rows, { model, l2: "auto" })).summary();
  expect(crossValidation).toMatchObject({ metric: "deviance", best: { mean: expect.closeTo(1.1, 0) } });
});

test("batches give the fit of all rows", async () => {
  const many = visits(60_000);
  const source = () => times(6, (k) => many.slice(k * 10_000, (k + 1) * 10_000));
  const [streamed, whole] = [await fit(FORMULA, source, { model }), await fit(FORMULA, many, { model })];
  expectClose([...numbersOf(streamed), streamed.summary().logLik], [...numbersOf(whole), whole.summary().logLik], 1e-7);
});

test("it is saved with its covariance, evaluated and reported", async () => {
  const fitted = await fit(FORMULA, rows, { model });
  const loaded = loadModel(JSON.stringify(fitted));
  expect([loaded.predict(rows), loaded.covariance()]).toEqual([fitted.predict(rows), fitted.covariance()]);
  expectClose([evaluate(loaded, rows).deviance], [2 * fitted.summary().objective], 1e-10);
  const html = await reportHtml(loaded, rows);
  expect(html).toMatch(/rate ratio/i);
  expect(html).not.toMatch(/odds|NaN|undefined/i);
});

test("overdispersion draws a warning, unless the errors are robust", async () => {
  const data = visits(400, { spread: 0.8 });
  expect(warningsOf(await fit(FORMULA, data, { model }))).toEqual(["overdispersion"]);
  expect(warningsOf(await fit(FORMULA, data, { model, covariance: "hc1" }))).toEqual([]);
});

test("a level without events diverges", async () => {
  const data = rows.map((row, i) => ({ ...row, g: "uvw"[i % 3], y: i % 3 === 2 ? 0 : row.y }));
  expect((await fit("y ~ a + g", data, { model })).summary()).toMatchObject({
    status: "separated",
    separated: ["g[w]"],
  });
});

test.each([
  [[0, 1, -1], /holds -1/],
  [[0, 1, 0.5], /holds 0\.5.*offset/],
  [[0, 0, 0], /count of 0/],
])("the outcome %j is refused", (y, message) =>
  expectRefusal(() => fit("y ~ x", { y, x: [1, 2, 4] }, { model }), "invalid-data", message),
);
