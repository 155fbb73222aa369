import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { createLearner } from "../../src/online/learner.js";
import { FastlogitError, loadModel } from "../../src/predict.js";
import { expectRefusal } from "../design/support.js";
import { lossOf, resumed, simulate, taught, tickets } from "./support.js";

const formula = "queue ~ text(body) + plan * age";

test.each([
  [2, 1],
  [2, 8],
  [4, 1],
  [0, 30],
])("one pass with %i classes and strength %i nears the true model", (classes, strength) => {
  const learner = createLearner();
  learner.update(simulate(100_000, classes, 1, strength).data);
  const { data, bestLoss } = simulate(10_000, classes, 2, strength);
  expect((lossOf(learner, data) - bestLoss) / (classes ? 1 : bestLoss)).toBeLessThan(0.005);
});

test.each([{}, { l1: 0.001, l2: 0.01, standardize: true }])(
  "neither batches nor saving change the bits: %j",
  (options) => {
    const { data } = simulate(120, 3, 1);
    const whole = createLearner(options);
    whole.update(data);
    let single = createLearner(options);
    data.x.forEach((x, i) => {
      single = resumed(single);
      single.update({ x, y: data.y[i] });
    });
    expect(single.toJSON()).toEqual(whole.toJSON());
    expect(loadModel(JSON.stringify(whole)).predictProba(data.x)).toEqual(whole.predictProba(data.x));
  },
);

test.each([{}, { l1: 1e-4, l2: 1e-4 }])("learns late classes, levels and words from tables: %j", (options) => {
  const rows = tickets(300);
  const whole = createLearner({ formula, ...options });
  expect(whole.update([...rows, { ...rows[0], age: null }])).toEqual({ used: 300, dropped: 1 });
  let single = createLearner({ formula, ...options });
  rows.forEach((row, i) => {
    single.update(row);
    if (i % 7 === 0) single.predict(row);
    if (i % 50 === 0) single = resumed(single);
  });
  expect(single.toJSON()).toEqual(whole.toJSON());
  expect(whole.levels).toEqual(["billing", "sales", "tech"]);
  expect(whole.predict(["refund", "bug"].map((body) => ({ body, plan: "p3", age: 40 })))).toEqual(["billing", "tech"]);
  expect(loadModel(whole).predictProba(rows)).toEqual(whole.predictProba(rows));
});

test("learns from wide sparse rows, and the lasso leaves exact zeros", () => {
  const random = seededRandom(1);
  const [rows, columns] = [4000, 1_000_000];
  const y = Array.from({ length: rows }, () => random() < 0.5);
  const indices = y.flatMap((label) => [1000 * Math.ceil(random() * 900), label ? 7 : 8, 0]);
  const data = indices.map((column) => (column ? 1 : 2000 + 10 * random()));
  const x = { data, indices, indptr: Array.from({ length: rows + 1 }, (_, i) => 3 * i), rows, columns };
  const learner = createLearner({ l1: 0.002 });
  learner.update({ x, y });
  expect(learner.predict(x)).toEqual(y);
  expect(learner.coefficients.filter(Boolean).length).toBeLessThan(30);
  expect(resumed(learner).predictScores(x)).toEqual(learner.predictScores(x));
});

test("the score speaks for the last level, or the positive one, whichever comes first", () => {
  for (const [first, second, positive, sign] of [
    ["a", "b", undefined, 1],
    ["b", "a", undefined, -1],
    ["b", "a", "a", 1],
  ] as const) {
    const learner = createLearner({ positive });
    learner.update({ x: [0], y: first });
    expect(learner.predictProba([[1]])).toEqual([[1]]);
    learner.update({ x: [[1], [0], [1]], y: [second, first, second] });
    expect(Math.sign(learner.coefficients[0])).toBe(sign);
    expect(learner.predict([[0], [1]])).toEqual([first, second]);
  }
});

test("an outlier or a narrow start does no lasting harm", () => {
  const { data } = simulate(10_000, 2, 1);
  for (let i = 0; i < 5; i++) data.x[i][4] = 5 + i * 1e-9;
  data.x[5000][1] = 1e12;
  const learner = createLearner();
  learner.update(data);
  const held = simulate(5000, 2, 2);
  expect(lossOf(learner, held.data) - held.bestLoss).toBeLessThan(0.02);
});

test("a refused batch changes nothing", () => {
  const arrays = createLearner();
  expectRefusal(() => arrays.predict([[1]]), "invalid-model", /update/);
  arrays.update({ x: [[1], [2]], y: [0, 1] });
  const tables = createLearner({ formula });
  tables.update(tickets(20));
  const before = JSON.stringify([arrays, tables]);
  const x = [[1], [2]];
  expectRefusal(() => arrays.update({ x: [[1], [Infinity]], y: [0, 1] }), "invalid-data", /Row 2/);
  expectRefusal(() => arrays.update({ x, y: [0, 2] }), "ambiguous-model", /row 2/);
  expectRefusal(() => arrays.update({ x, y: [0, "1"] }), "invalid-data", /row 2/);
  expectRefusal(() => arrays.update({ x, y: [0, 1], weights: [1, -1] }), "invalid-data", /row 2/);
  expectRefusal(() => arrays.update({ x, y: [0, 1], offset: [1, 1] }), "invalid-data", /offset/);
  expectRefusal(() => arrays.update({ x: [1, 2], y: 1 }), "invalid-data", /2 columns/);
  const novel = { queue: "legal", body: "lawsuit now", plan: "gold", age: 30 };
  expectRefusal(() => tables.update([novel, { ...novel, age: "old" }]), "invalid-data", /"age"/);
  expectRefusal(() => tables.update({ ...novel, queue: 3 }), "invalid-data", /outcome/);
  expect(JSON.stringify([arrays, tables])).toBe(before);
  expectRefusal(() => tables.predict(novel), "unseen-level", /gold/);
});

test("a number that sums could not hold is refused by name, and changes nothing", () => {
  const arrays = createLearner({ model: "linear" });
  const fine = { x: [[1], [2]], y: [1, 2] };
  for (const [part, name] of [
    [{ x: [[1], [-1e200]] }, "Column x1"],
    [{ y: [1, 1e200] }, "The outcome"],
    [{ weights: [1, 1e200] }, "The weight"],
    [{ offset: [1, -1e200] }, "The offset"],
  ] as const) {
    expectRefusal(() => arrays.update({ ...fine, ...part }), "invalid-data", RegExp(`^${name} is -?1e\\+200 in row 2`));
  }
  expect(arrays.toJSON()).toEqual(createLearner({ model: "linear" }).toJSON());
  const tables = createLearner({ formula: "y ~ a:b" });
  expectRefusal(() => tables.update({ y: 1, a: 1e60, b: 1e60 }), "invalid-data", /"a:b" is .* in row 1/);
});

test("a learner that was saved before its first row resumes, but cannot score", () => {
  const saved = JSON.stringify(createLearner({ l2: 0.1 }));
  expect(createLearner(saved).update({ x: [1], y: "a" })).toEqual({ used: 1, dropped: 0 });
  expectRefusal(() => loadModel(saved), "invalid-model", /has seen no rows/);
});

test("refuses options that it cannot honour", () => {
  expectRefusal(() => createLearner({ lambda: 1 }), "invalid-option", /lambda/);
  expectRefusal(() => createLearner({ model: "ordinal" }), "invalid-option", /levels/);
  expectRefusal(() => createLearner({ order: [1, 2] }), "invalid-option", /order is for fit.*levels/);
  expectRefusal(() => createLearner({ cluster: "id" }), "invalid-option", /cluster is for fit/);
  expectRefusal(() => createLearner({ l2: "auto" }), "invalid-option", /l2/);
  for (const levels of [[1], [1, 1], [1, "b"]])
    expectRefusal(() => createLearner({ levels }), "invalid-option", /levels/);
  expectRefusal(() => createLearner({ levels: [1, 2], model: "poisson" }), "invalid-option", /levels/);
  expectRefusal(() => createLearner({ levels: [1, 2, 3], model: "binary" }), "limit", /levels/);
  expectRefusal(() => createLearner({ levels: [1, 2], classWeights: { 3: 2 } }), "invalid-option", /classWeights/);
  expectRefusal(() => createLearner({ weights: "w" }), "invalid-option", /weights names a table's column/);
  expectRefusal(() => createLearner({ model: "multinomial", positive: 1 }), "invalid-option", /positive/);
  expectRefusal(() => createLearner({ model: "linear", classWeights: {} }), "invalid-option", /classWeights/);
  expectRefusal(() => createLearner({ formula: "y ~" }), "invalid-formula", /ends/);
  expectRefusal(() => createLearner({ formula: "y ~ poly(x, 2)" }).update({ y: 1, x: 1 }), "invalid-formula", /raw/);
});

test("a damaged state is refused, or resumes", () => {
  const learner = createLearner({ l1: 0.01 });
  const { data } = simulate(20, 3, 1);
  learner.update(data);
  const text = JSON.stringify(learner);
  for (const [key, value] of Object.entries({ rows: 0, totals: [[8]], joint: [0, 0], records: [1], blocks: [] })) {
    const saved = JSON.parse(text);
    saved.learner.state[key] = value;
    expectRefusal(() => createLearner(saved), "invalid-model", RegExp(`learner.state.${key}`));
  }
  const property = fc.property(fc.nat(), fc.jsonValue({ maxDepth: 1 }), (pick, junk) => {
    let count = pick % 800;
    try {
      createLearner(JSON.parse(text, (_, value) => (count-- ? value : junk))).update(data);
      return true;
    } catch (error) {
      return error instanceof FastlogitError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test("declared levels are there from the first row, in their order, and no other is taken", () => {
  const learner = taught({ levels: ["low", "mid", "high"], model: "ordinal" }, { x: [1], y: "high" });
  expect(learner.levels).toEqual(["low", "mid", "high"]);
  expect(learner.predict([[1]])).toEqual(["high"]);
  expectRefusal(() => learner.update({ x: [1], y: "hihg" }), "unseen-level", /"hihg" in row 1.*"low"/);
  expect(taught({ levels: [3, 1, 2] }, { x: [1], y: 1 }).predictProba([[1]])[0]).toHaveLength(3);
});

test("an ordered level that comes late gets its share, and the thresholds always rise", () => {
  const learner = createLearner({ levels: [1, 2, 3, 4], model: "ordinal" });
  const random = seededRandom(1);
  const draw = (rows: number, levels: number[]) => ({
    x: Array.from({ length: rows }, () => [random()]),
    y: Array.from({ length: rows }, () => levels[Math.floor(random() * levels.length)]),
  });
  for (const batch of [draw(1000, [2, 4]), draw(1, [3]), draw(30_000, [1, 2, 3, 4])]) {
    learner.update(batch);
    expect([...learner.intercepts]).toEqual([...learner.intercepts].sort((a, b) => a - b));
  }
  for (const share of learner.predictProba([[0.5]])[0]) expect(Math.abs(share - 0.25)).toBeLessThan(0.025);
});

test("a Poisson learner takes counts of any size, with their exposures, and nothing else", () => {
  const x = Array.from({ length: 2000 }, (_, i) => [Math.sin(i)]);
  const offset = x.map((_, i) => 20 + (i % 3));
  const learner = taught(
    { model: "poisson" },
    { x, offset, y: x.map(([a], i) => Math.round(Math.exp(offset[i] - 9 + a))) },
  );
  expect(learner.intercepts[0]).toBeCloseTo(-9, 3);
  expect(learner.coefficients[0]).toBeCloseTo(1, 3);
  expectRefusal(() => learner.update({ x: [1], y: 0.5, offset: 1 }), "invalid-data", /0.5 in row 1.*counts/);
});

test("indices that are out of range are refused, in a long batch as in a short one", () => {
  for (const rows of [1, 5000]) {
    for (const bad of [-1, 100]) {
      const indices = Int32Array.from({ length: 2 * rows }, (_, k) => k % 2).fill(bad, -1);
      const indptr = Int32Array.from({ length: rows + 1 }, (_, i) => 2 * i);
      const x = { data: new Float64Array(2 * rows).fill(1), indices, indptr, rows, columns: 100 };
      expectRefusal(() => taught({}, { x, y: new Uint8Array(rows) }), "invalid-data", RegExp(`row ${rows}, is ${bad}`));
    }
  }
});

test("what a learner hands out or was given cannot change it", () => {
  const levels = ["a", "b"];
  const learner = taught({ levels }, { x: [[0], [1]], y: levels });
  const before = JSON.stringify(learner);
  for (const part of [levels, learner.levels as string[], learner.coefficients, learner.intercepts])
    part.fill(9 as never);
  (learner.toJSON().learner.options.levels as string[]).reverse();
  expect(JSON.stringify(learner)).toBe(before);
});
