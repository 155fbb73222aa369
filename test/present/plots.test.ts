import { expect, test } from "vitest";
import { createLearner, crossValidate, evaluate, fit, fitPath } from "../../src/index.js";
import { binsOf } from "../../src/present/plots/classes.js";
import { smoothLogOdds } from "../../src/present/plots/smoother.js";
import { linearAxis, logAxis } from "../../src/present/svg/axes.js";
import { outlines } from "../../src/present/svg/contours.js";
import { shorten, shortenAll, textWidth } from "../../src/present/svg/text.js";
import * as report from "../../src/report.js";
import { draws, expectRefusal, simulate, times, total } from "../fit/support.js";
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

/** Reads a point of a plot's first panel as values, given two ticks of each axis. */
function readerOf(svg: string, xTicks: string[], yTicks: string[], toLinear = Number) {
  const [left, top] = (/<svg x="([^"]*)" y="([^"]*)"/.exec(svg) ?? []).slice(1).map(Number);
  const at = (text: string, anchor: string) =>
    (new RegExp(`<text x="([^"]*)" y="([^"]*)" text-anchor="${anchor}">${text}<`).exec(svg) ?? []).slice(1).map(Number);
  const [x0, x1] = xTicks.map((text) => at(text, "middle")[0] - left);
  const [y0, y1] = yTicks.map((text) => at(text, "end")[1] - 4.2 - top);
  const between = ([a, b]: number[], share: number) => a + (b - a) * share;
  return ([x, y]: number[]) => [
    between(xTicks.map(Number), (x - x0) / (x1 - x0)),
    between(yTicks.map(toLinear), (y - y0) / (y1 - y0)),
  ];
}

test("an effect plot's band is the prediction's confidence interval", () => {
  const svg = report.plotEffect(model, rows, { predictor: "age", at: { dose: 2 } });
  const points = paths(svg, "fill-opacity")[0].map(readerOf(svg, ["40", "60"], ["0", "1"]));
  expect(points.length).toBeGreaterThan(8);
  for (const [age, limit] of points) {
    const [{ lower, upper }] = model.predictInterval([{ age, dose: 2 }]);
    expect(Math.min(Math.abs(limit - lower), Math.abs(limit - upper))).toBeLessThan(0.003);
  }
});

test("effect plots can share their scale, as those of a report do", async () => {
  const linear = await fit("score ~ age + sex", rows);
  const ticksOf = (svg: string) => svg.match(/(?<=text-anchor="end">)[^<]*/g);
  const age = ticksOf(report.plotEffect(linear, rows, { predictor: "age" }));
  expect(ticksOf(report.plotEffect(linear, rows, { predictor: "sex" }))).not.toEqual(age);
  expect(ticksOf(report.plotEffect(linear, rows, { predictor: "sex", sameScaleAs: ["age"] }))).toEqual(age);
  const [first, second] = (await report.reportHtml(linear, rows)).match(/<title>Predicted.*/g) ?? [];
  expect(ticksOf(second)).toEqual(ticksOf(first as string));
});

test("a spline's curve of odds ratios is each value's contrast with the reference", async () => {
  const spline = await fit("ill ~ ns(age, 3) + town", rows);
  const svg = report.plotRatios(spline, rows, { reference: 45 });
  const read = readerOf(svg, ["40", "60"], ["1", "2"], (text) => Math.log(Number(text)));
  const contrastAt = (age: number) => spline.contrast({ age, town: "Lima" }, { age: 45, town: "Lima" });
  for (const [age, value] of paths(svg, 'stroke-width="2"')[0].map(read))
    expect(value).toBeCloseTo(contrastAt(age).estimate, 1);
  for (const [age, limit] of paths(svg, "fill-opacity")[0].map(read)) {
    const { lower = 0, upper = 0 } = contrastAt(age);
    expect(Math.min(Math.abs(limit - lower), Math.abs(limit - upper))).toBeLessThan(0.02);
  }
  await expectRefusal(
    () => report.plotRatios(spline, rows, { reference: 500 }),
    "invalid-option",
    /outside the values/,
  );
  await expectRefusal(() => report.plotRatios(spline, rows, { predictor: "town" }), "invalid-option", /"age"/);
  await expectRefusal(() => report.plotRatios(model, rows), "invalid-option", /ns\(\)/);
});

test("the smoother finds a miscalibration, and its intervals cover", () => {
  const { uniform } = draws(5);
  const truth = (p: number) => 0.4 + 0.6 * Math.log(p / (1 - p));
  const covered = times(200, () => {
    const bins = times(100, (k) => (k + 0.5) / 100).map((predicted) => {
      const events = total(times(8, () => Number(uniform() < 1 / (1 + Math.exp(-truth(predicted))))));
      return { size: 8, predicted, observed: events / 8, variance: 0 };
    });
    const [{ estimate, se }] = smoothLogOdds(bins, [0.15]);
    return Number(Math.abs(estimate - truth(0.15)) < 1.96 * se);
  });
  expect(Math.abs(total(covered) / 200 - 0.95)).toBeLessThan(0.04);
});

test("long names stay distinct, however they differ", async () => {
  const therapies = ["alone", "and surgery", "then surgery"].map(
    (way) => `Chemotherapy of the long kind ${way} with adjuvant radiotherapy`,
  );
  const near = times(
    12,
    (k) => `${"x".repeat(40)}${k % 3}${"y".repeat(40)}${k >> 2}${"z".repeat(40)}${k}${"z".repeat(40)}`,
  );
  for (const texts of [therapies, near]) {
    const shown = shortenAll(texts, 130);
    expect(new Set(shown).size).toBe(texts.length);
    for (const text of shown) expect(textWidth(text)).toBeLessThanOrEqual(130.01);
  }
  expect(shortenAll(therapies, 130)[2]).toContain("then surg");
  const long = rows.map((row, k) => ({ ...row, arm: near[k % 3] }));
  const fitted = await fit("ill ~ arm", long);
  for (const svg of [report.plotForest(fitted), report.plotEffect(fitted, long)]) {
    expect(new Set(svg.match(/>x[^<]*…[^<]*</g)).size).toBe(3);
  }
});

test("a legend is not cut while there is room", async () => {
  const ridge = await fit("ill ~ age + dose", rows, { l2: "auto", cv: { grid: [0.0001234, 0.01234] } });
  expect(report.plotCrossValidation(ridge, { width: 460 })).toContain("Within one standard error: 0.01234<");
});

test("an effect plot names a given value in full, and a date as one", async () => {
  const dated = rows.map((row, k) => ({ ...row, day: new Date(Date.UTC(2024, 0, 27 + (k % 3))) }));
  const svg = report.plotEffect(await fit("ill ~ age + dose + day", dated), dated, { at: { dose: 52345 } });
  expect(svg).toContain("Held fixed: dose = 52345, day = 2024-01-28.");
});

test("a factor's axis has its label", async () => {
  const labelled = await fit("ill ~ town", rows, { variableLabels: { town: "Home town" } });
  expect(report.plotEffect(labelled, rows)).toContain(">Home town<");
});
