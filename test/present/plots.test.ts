import { expect, test } from "vitest";
import { createLearner, crossValidate, evaluate, fit, fitPath } from "../../src/index.js";
import { binsOf } from "../../src/present/plots/classes.js";
import { linearAxis, logAxis } from "../../src/present/svg/axes.js";
import { outlines } from "../../src/present/svg/contours.js";
import { shorten, textWidth } from "../../src/present/svg/text.js";
import * as report from "../../src/report.js";
import { expectRefusal, simulate, times, total } from "../fit/support.js";
import { panelSize, paths, patients } from "./support.js";

const rows = patients();
const model = await fit("ill ~ age + log(dose)", rows);

/** The shoelace formula. */
const areaOf = (loop: number[][]): number =>
  Math.abs(total(loop.map(([x, y], k) => x * loop[(k + 1) % loop.length][1] - y * loop[(k + 1) % loop.length][0]))) / 2;

test("a ring has two outlines, with the areas of its circles", () => {
  const field = times(100 * 100, (k) => 10 - Math.abs(Math.hypot((k % 100) - 50, Math.floor(k / 100) - 50) - 30));
  const radii = outlines(field, 100).map((loop) => Math.sqrt(areaOf(loop) / Math.PI));
  expect(radii).toEqual([expect.closeTo(40, 1), expect.closeTo(20, 1)]);
});

test("the boundary lies where the classes are equally likely", () => {
  const svg = report.plotBoundary(model, rows);
  const [width, height] = panelSize(svg);
  const [x, y] = (["age", "dose"] as const).map((name) =>
    linearAxis(
      "",
      rows.map((row) => row[name]),
    ),
  );
  const inner = paths(svg, "evenodd")[1]
    .filter(([across, down]) => across > 0 && across < width && down > 0 && down < 0.93 * height)
    .map(([across, down]) => ({
      age: x.low + (across / width) * (x.high - x.low),
      dose: y.high - (down / height) * (y.high - y.low),
    }));
  expect(inner.length).toBeGreaterThan(3);
  for (const [, probability] of model.predictProba(inner)) expect(probability).toBeCloseTo(0.5, 2);
});

test("a learner that has met one class has a boundary plot with both", () => {
  const { x, y } = simulate("binary", 60, 2);
  const learner = createLearner({});
  learner.update({ x: [x[y.indexOf(1)]], y: [1] });
  expect(report.plotBoundary(learner, { x, y })).toMatch(/>0<\/text>.*>1<\/text>.*>x2<.*>x1</);
});

test("the area under the drawn ROC curve is the AUC", () => {
  const svg = report.plotRoc(model, rows);
  const [width, height] = panelSize(svg).map((size) => size / 1.04);
  const curve = paths(svg, 'stroke-width="2"').at(-1) as number[][];
  const corner = [curve[0][0], (curve.at(-1) as number[])[1]];
  const auc = evaluate(model, rows).auc as number;
  expect(areaOf([...curve, corner]) / (width * height)).toBeCloseTo(auc, 2);
  expect(svg).toContain(`AUC ${auc.toFixed(3)}`);
});

test("bins keep ties together and follow the weights", () => {
  const probabilities = Float64Array.of(0.8, 0.2, 0.2, 0.8);
  const observed = { outcomes: [1, 0, 1, 0], weights: Float64Array.of(9, 3, 1, 1) };
  const bins = binsOf(observed, { name: "", level: 1, series: 0, probabilities, keys: probabilities }, 10, true);
  expect(bins).toMatchObject([
    { size: 4, predicted: expect.closeTo(0.2), observed: 0.25 },
    { size: 10, predicted: expect.closeTo(0.8), observed: 0.9 },
  ]);
});

test("an effect plot draws the predictions at the values that it names", () => {
  const svg = report.plotEffect(model, rows, { predictor: "age", at: { dose: 2 } });
  const [, height] = panelSize(svg);
  const [[[, down]]] = paths(svg, 'stroke-width="2"');
  const [[, youngest]] = model.predictProba([{ age: Math.min(...rows.map(({ age }) => age)), dose: 2 }]);
  expect(1.02 - (1.04 * down) / height).toBeCloseTo(youngest, 2);
  expect(svg).toContain("Held fixed: dose = 2.");
});

test("a part of a trace has the axes of the whole", async () => {
  const traced = await fit(simulate("binary", 50, 2), { solver: "gd", epochs: 30, trace: "epoch" });
  const [whole, start] = [report.plotTrace(traced), report.plotTrace(traced, { upTo: 16 })];
  expect(start.match(/<text.*?<\/text>/g)).toEqual(whole.match(/<text.*?<\/text>/g));
  const endOf = (svg: string) => paths(svg, 'stroke-width="1.5"')[0].at(-1)?.[0];
  expect(endOf(start)).toBeCloseTo(panelSize(whole)[0] / 2, 0);
  expect(report.plotTrace(traced.trace ?? [], { upTo: 0 })).toContain(">w2<");
});

test("a path in standard deviations does not depend on the columns' units", async () => {
  const drawn = async (data: object[]) =>
    report.plotPath(await fitPath("ill ~ age + town", data, { standardize: true }), { data });
  const [plain, shifted] = [await drawn(rows), await drawn(rows.map((row) => ({ ...row, age: 1e9 + 1024 * row.age })))];
  const starts = (svg: string) => paths(svg, 'stroke-width="2"').map((points) => Math.round(points.at(-1)?.[1] ?? 0));
  expect(starts(shifted)).toEqual(starts(plain));
  expect(plain).toContain("Penalty l1");
});

test("cross-validation marks the best penalty", async () => {
  const result = await crossValidate("ill ~ age + town", rows);
  expect(report.plotCrossValidation(result)).toContain(`Best: ${Number(result.best.l2.toPrecision(4))}`);
});

test("many rows make small files, which keep a rare class and an outlier", async () => {
  const { x, y } = simulate("linear", 60_000, 2);
  y[777] = 100;
  const linear = report.plotResiduals(await fit({ x, y }, { model: "linear" }), { x, y });
  expect(Math.min(...paths(linear, "linecap").flatMap((points) => points.map(([, down]) => down)))).toBeLessThan(20);
  const data = { x, y: y.map((_, row) => Number(row % 6000 === 0)) };
  const rare = await fit(data);
  const boundary = report.plotBoundary(rare, data);
  expect(paths(boundary, 'fill="#d55e00" opacity').flat()).toHaveLength(10);
  for (const svg of [linear, boundary, report.plotRoc(rare, data)]) expect(svg.length).toBeLessThan(60_000);
});

test.each([
  [0, 0],
  [5, 5],
  [-1e-9, 3e-9],
  [-0.01, 0.02],
  [-1.2, 1.2],
  [-3, 12],
  [-900, 2000],
])("axes from %d to %d have distinct ticks within them", (low, high) => {
  for (const axis of [linearAxis("", [low, high]), logAxis("", [low, high])]) {
    const ticks = axis.ticks(5);
    expect(new Set(ticks.map(({ text }) => text)).size).toBe(ticks.length);
    expect(ticks.filter(({ value }) => value >= axis.low - 1e-12 && value <= axis.high + 1e-12).length).toBeGreaterThan(
      1,
    );
  }
});

test("a long name keeps both ends", () => {
  const short = shorten(`${"北京市".repeat(20)}第二`, 120);
  expect(short).toMatch(/^北京.*….*第二$/);
  expect(textWidth(short)).toBeLessThanOrEqual(120);
});

test("a plot that does not suit the model says what would", async () => {
  const linear = await fit("score ~ age + dose + town", rows);
  const three = await fit("ill ~ age + dose + town", rows);
  await expectRefusal(() => report.plotRoc(linear, rows), "invalid-option", /linear model has no classes/);
  await expectRefusal(() => report.plotBoundary(three, rows), "invalid-option", /has 3 predictors/);
  await expectRefusal(() => report.plotTrace(model), "invalid-option", /trace: "epoch"/);
  await expectRefusal(() => report.plotCrossValidation(model), "invalid-option", /l2: "auto"/);
  await expectRefusal(() => report.plotEffect(model, rows, { predictor: "sex" }), "unknown-column", /"age", "dose"/);
  await expectRefusal(() => report.plotForest(model, { width: 3 }), "invalid-option", /width/);
  const ill = rows.filter((row) => row.ill);
  await expectRefusal(() => report.plotRoc(model, ill), "invalid-data", /same class/);
  await expectRefusal(() => report.plotRoc(rows as never, rows), "invalid-data", /model first/);
});

test("a Poisson model's plots are of its means, and its residuals are Pearson's", async () => {
  const counts = { x: [0, 0, 1, 1], y: [2, 6, 94, 106] };
  const poisson = await fit("y ~ x", counts, { model: "poisson" });
  const svg = report.plotResiduals(poisson, counts);
  const heights = paths(svg, "linecap").flatMap((points) => points.map(([, down]) => down));
  // The residuals are ±2 / √4 and ±6 / √100.
  expect((heights[2] - heights[3]) / (heights[0] - heights[1])).toBeCloseTo(0.6, 2);
  expect(svg).toContain("Pearson residual");
  expect(report.plotEffect(poisson, counts)).toContain(">100<");
  expect(report.plotForest(poisson)).toContain("Rate ratio (log scale)");
});
