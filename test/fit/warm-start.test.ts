import { expect, test } from "vitest";
import { crossValidate, fit, loadModel } from "../../src/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { errorsOf, expectClose, expectRefusal, KINDS, numbersOf, simulate, table, warningsOf } from "./support.js";

const head = ({ x, y }, rows) => ({ x: x.slice(0, rows), y: y.slice(0, rows) });
const iterationsOf = (model) => model.summary().iterations;

function expectSameFit(warm, cold, tolerance = 1e-6) {
  expect([warm.summary().status, warningsOf(warm)]).toEqual([cold.summary().status, warningsOf(cold)]);
  expectClose(numbersOf(warm), numbersOf(cold), tolerance);
  expectClose(errorsOf(warm).filter(Boolean), errorsOf(cold).filter(Boolean), tolerance);
}

const PENALTIES = [{}, { l2: 0.01 }, { l1: 0.01 }, { l1: 0.01, l2: 0.01 }, { l2: "auto" }];

test.each(KINDS.flatMap((model) => PENALTIES.map((penalty) => ({ model, ...penalty }))))(
  "%j ends where it does from cold, and sooner",
  async (options) => {
    const data = simulate(options.model, 600, 5);
    const cold = await fit(data, options);
    expectSameFit(await fit(data, { ...options, warmStart: await fit(head(data, 550), options) }), cold);
    const again = await fit(data, { ...options, warmStart: cold });
    expectSameFit(again, cold);
    if (options.model !== "linear") expect(iterationsOf(again)).toBeLessThan(iterationsOf(cold) - 1);
  },
);

test("terms, levels and the event are matched by name", async () => {
  const rows = table(simulate("binary", 800, 3)).map((row, i) => ({ ...row, town: "bcd"[i % 3] }));
  const earlier = loadScorer(JSON.stringify(await fit("y ~ x1 + x2 + x3 + town", rows, { positive: 0 })));
  const warm = await fit("y ~ town + x3 + x2 + x1", rows, { warmStart: earlier });
  expect(iterationsOf(warm)).toBe(0);
  const more = rows.map((row, i) => (i % 7 ? row : { ...row, town: "a" }));
  expectSameFit(await fit("y ~ x2 * town", more, { warmStart: earlier }), await fit("y ~ x2 * town", more));
});

test("a poor start, another family and a separated start change nothing", async () => {
  const data = simulate("binary", 5000, 3);
  const saved = (await fit(data)).toJSON();
  const starts = [-1, 1e3, 1e300].map((by) =>
    loadModel({ ...saved, coefficients: saved.coefficients.map((b) => b * by) }),
  );
  starts.push(await fit(data, { model: "linear" }), await fit({ x: data.x, y: data.x.map(([x]) => +(x > 0)) }));
  for (const options of [{}, { l2: 1e-3 }, { link: "cauchit" }]) {
    const cold = await fit(data, options);
    for (const warmStart of starts) expectSameFit(await fit(data, { ...options, warmStart }), cold);
  }
});

test("a level that was separated, and no longer is, comes back from afar", async () => {
  const rows = table(simulate("binary", 900, 2)).map((row, i) => ({ ...row, rare: i % 100 === 0 }));
  const earlier = await fit(
    "y ~ .",
    rows.map((row) => (row.rare ? { ...row, y: 1 } : row)),
  );
  expect(earlier.summary().status).toBe("separated");
  const later = rows.map((row, i) => (row.rare ? { ...row, y: +(i > 0) } : row));
  expectSameFit(await fit("y ~ .", later, { warmStart: earlier }), await fit("y ~ .", later));
});

test("where there is no single optimum, the estimates are the cold ones", async () => {
  const { x, y } = simulate("binary", 300, 3);
  const warmStart = await fit({ x: x.map(([a, b, c]) => [c, b, a]), y });
  const twin = { x: x.map(([a, b]) => [a, b, a]), y };
  const split = { x, y: x.map(([a, b, c], i) => (i < 20 ? y[i] : +(a + b + c > 0))) };
  const separated = { x, y: warmStart.predict(x) };
  for (const [data, options] of [
    [twin, {}],
    [twin, { l1: 0.01 }],
    [split, {}],
    [separated, {}],
  ])
    expectSameFit(await fit(data, { ...options, warmStart }), await fit(data, options));
});

test("it is refused where it would do nothing", async () => {
  const data = simulate("binary", 50, 2);
  const warmStart = await fit(data);
  await expectRefusal(() => fit(data, { warmStart: warmStart.toJSON() }), "invalid-option", /warmStart.*loadModel/);
  await expectRefusal(() => fit(data, { warmStart, solver: "gd" }), "invalid-option", /default solver.*init/);
  await expectRefusal(() => fit(data, { warmStart, firth: true }), "invalid-option", /does not go with warmStart/);
  await expectRefusal(() => crossValidate(data, { warmStart }), "invalid-option", /single fit/);
});
