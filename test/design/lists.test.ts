// Tags, vectors and hash().
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { modelFrame } from "../../src/design/model-frame.js";
import { createLearner, evaluate, fit, loadModel } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { reportHtml } from "../../src/report.js";
import { expectClose, expectRefusal, rowsOf } from "./support.js";

const random = seededRandom(9);
const TAGS = ["blue", "green", "red"];
const rows = Array.from({ length: 400 }, (_, i) => {
  const tags = TAGS.filter(() => random() < 0.4);
  const v = [random(), random()];
  const [ad, site] = [`ad ${i % 7}`, i % 3];
  const eta = 2 * v[0] - 1 + Number(tags.includes("red")) - Number(i % 7 === site);
  return { y: Number(random() < 1 / (1 + Math.exp(-eta))), tags, v, ad, site, age: 20 + (i % 41) };
});
const spread = rows.map((row) => ({
  ...row,
  ...Object.fromEntries(TAGS.map((tag) => [tag, Number(row.tags.includes(tag))])),
  v1: row.v[0],
  v2: row.v[1],
}));
const numbersOf = (model) => model.summary().coefficients.flatMap(({ estimate, se }) => [estimate, se]);
const withCell = (name, cell) => rows.with(5, { ...rows[5], [name]: cell });

test("tags and a vector are the columns that they stand for, in any form of table", async () => {
  const formula = "y ~ age + tags + v + v:age";
  const wanted = await fit("y ~ age + blue + green + red + v1 + v2 + (v1 + v2):age", spread);
  const columns = Object.fromEntries(["y", "age", "tags", "v"].map((name) => [name, rows.map((row) => row[name])]));
  const forms = [
    rows,
    columns,
    rows.map((row) => ({ ...row, v: Float64Array.from(row.v), tags: [...row.tags, ...row.tags, " "].reverse() })),
    await readTable(new Blob([JSON.stringify(rows)])),
    await readTable(new Blob([tableToIPC(tableFromArrays(columns), { format: "file" })])),
  ];
  for (const data of forms) {
    const model = await fit(formula, data, { marginalEffects: true });
    expectClose(numbersOf(model), numbersOf(wanted), 1e-8);
    expectClose(loadScorer(JSON.stringify(model)).predictScores(data), wanted.predictScores(spread), 1e-8);
    expect(String(loadModel(JSON.stringify(model)))).toBe(String(model));
  }
  expectClose(numbersOf(await fit(formula, () => [rows.slice(0, 1), rows.slice(1)])), numbersOf(wanted), 1e-8);
  const model = await fit(formula, rows);
  expect(model.summary().terms[1]).toEqual({ name: "tags", columns: TAGS.map((tag) => `tags[${tag}]`) });
  expect(model.explain(rows.find(({ tags }) => tags.includes("red"))).contributions.map(({ term }) => term)).toContain(
    "tags[red]",
  );
});

test("a model of all three has a report", async () => {
  const model = await fit("y ~ age + tags + v + hash(ad:site, 4)", rows, { l2: 0.01 });
  expect(await reportHtml(model, rows)).toContain("tags[red]");
});

test("a lone object is one row, though its only cell is an array", async () => {
  for (const [term, name] of [
    ["tags", "tags"],
    ["v", "v"],
    ["hash(tags, 5)", "tags"],
  ]) {
    const model = await fit(`y ~ ${term}`, rows, { l2: 0.01 });
    const all = model.predictScores(rows);
    for (const [i, row] of rows.slice(0, 9).entries())
      expect(model.predictScores({ [name]: row[name] })).toEqual([all[i]]);
    expect(model.predictScores({ [name]: [rows[0][name], null] })).toEqual([all[0], NaN]);
  }
});

describe("tags", () => {
  test("that are new have no effect, unless an option says otherwise", async () => {
    const model = await fit("y ~ tags", rows);
    const row = { tags: ["red", "new"] };
    expect(model.predictScores(row)).toEqual(model.predictScores({ tags: ["red"] }));
    expect(model.predictScores(row, { unseenLevels: "missing" })).toEqual([NaN]);
    expectRefusal(() => model.predict(row, { unseenLevels: "error" }), "unseen-level", /tag "new"/);
    expectRefusal(() => model.predict({ tags: ["Red"] }), "unseen-level", /letter case/);
  });

  test("that are rare are pooled, in each fold", () => {
    const data = rows.map((row, i) => ({ ...row, tags: [...row.tags, ...(i % 2 ? [`a${i}`, `b${i}`] : [])] }));
    const frame = modelFrame("y ~ tags", data, { rareLevels: 30 });
    expect(frame.learn().design.variables[0].tags).toEqual([...TAGS, "(other)"]);
    expect(rowsOf(frame.learn().matrix).map((row) => row[3])).toEqual(data.map((_, i) => i % 2));
    expect(frame.learn(Int32Array.of(0, 1, 2)).design.variables[0].tags).toEqual(["(other)"]);
  });
});

test("a missing vector drops its row, or is the mean with an indicator", async () => {
  const data = rows.map((row, i) => (i % 10 ? row : { ...row, v: null }));
  expect((await fit("y ~ v", data)).summary().droppedRows).toEqual([{ reason: "missing", column: "v", rows: 40 }]);
  const byHand = spread.map((row, i) => (i % 10 ? row : { ...row, v1: null, v2: null }));
  const [model, wanted] = [
    await fit("y ~ v", data, { missing: "mean" }),
    await fit("y ~ v1 + v2", byHand, { missing: "mean" }),
  ];
  expectClose(numbersOf(model), numbersOf(wanted), 1e-8);
  expectClose(loadScorer(JSON.stringify(model)).predictScores(data), wanted.predictScores(byHand), 1e-8);
});

describe("hash()", () => {
  test.each([
    ["ad", "ad"],
    ["tags", "tags"],
    ["ad:site", "ad:factor(site)"],
  ])("of %s is %s while nothing collides, and saves no dictionary", async (hashed, plain) => {
    const options = { l2: 0.01, tolerance: 1e-14 };
    const model = await fit(`y ~ hash(${hashed}, bits = 16)`, rows, options);
    const saved = JSON.stringify(model);
    expectClose(
      loadScorer(saved).predictScores(rows),
      (await fit(`y ~ ${plain}`, rows, options)).predictScores(rows),
      1e-5,
    );
    expect(saved.length).toBeLessThan(2000);
    expect(saved).not.toMatch(/ad 1|green/);
  });

  test("has the same column for all spellings and types of a label, on which saved models rely", () => {
    const cells = [7, "7", "007", "New York", " ＮewYork", new Date("2024-01-31"), "2024-01-31", true, "TRUE"];
    const reader = modelFrame("y ~ hash(g)", { y: cells.map(() => 1), g: cells }, {})
      .learn()
      .matrix.reader();
    const columns = cells.map((_, row) => reader.read(row) && reader.indices[0]);
    expect(columns).toMatchInlineSnapshot(`
      [
        137575,
        137575,
        137575,
        193503,
        193503,
        251036,
        251036,
        49615,
        49615,
      ]
    `);
  });

  test("spreads labels and their pairs evenly", () => {
    const [a, b] = [(i) => i % 100, (i) => Math.floor(i / 100)].map((of) =>
      Array.from({ length: 1e4 }, (_, i) => of(i)),
    );
    const table = { y: a, a, b, id: a.map((_, i) => `user${i}`) };
    for (const term of ["a:b", "id"]) {
      const reader = modelFrame(`y ~ hash(${term}, 14)`, table, {}).learn().matrix.reader();
      const used = new Set(a.map((_, row) => reader.read(row) && reader.indices[0])).size;
      // Random columns would fill 7,485, with a standard deviation of 33.
      expect(Math.abs(used - 7485)).toBeLessThan(150);
    }
  });
});

test("a learner takes all three, and goes on alike from its saved state", async () => {
  const formula = "y ~ tags + v + hash(ad:site, bits = 10)";
  const learner = createLearner({ formula, l2: 0.01 });
  learner.update(rows.slice(0, 200));
  const resumed = createLearner(JSON.stringify(learner));
  learner.update(rows.slice(200));
  for (const row of rows.slice(200)) resumed.update([row]);
  expectClose(resumed.predictScores(rows), learner.predictScores(rows));
  expectClose(loadScorer(JSON.stringify(learner)).predictScores(rows), learner.predictScores(rows));
  const best = evaluate(await fit(formula, rows, { l2: 0.01 }), rows).logLoss;
  expect(evaluate(learner, rows).logLoss).toBeLessThan(best + 0.02);
});

test.each([
  ["y ~ v", withCell("v", [1, 2, 3]), "invalid-data", /"v" has 3 numbers in row 6, but an earlier row has 2/],
  ["y ~ v", withCell("v", [1, null]), "invalid-data", /null as item 2 in row 6/],
  ["y ~ v", withCell("v", 3), "invalid-data", /is 3 in row 6/],
  ["y ~ v", withCell("v", new Float32Array(70_000)), "limit", /most is 65536/],
  ["y ~ tags", withCell("tags", ["a", 1]), "invalid-data", /1 as item 2 in row 6.*string/],
  ["y ~ tags", withCell("tags", "red"), "invalid-data", /"red" in row 6.*array/],
  ["y ~ tags", withCell("tags", Array(10_001).fill("a")), "limit", /most is 10000/],
  ["y ~ hash(v)", rows, "invalid-data", /item 1 in row 1/],
  ["y ~ hash(ad, bits = 23)", rows, "invalid-formula", /1 to 22 bits/],
  ["y ~ hash(log(age))", rows, "invalid-formula", /hash\(ad:site\)/],
  ["y ~ factor(tags)", rows, "invalid-data", /one value here/],
  ["y ~ log(v)", rows, "invalid-data", /one value here/],
  ["v ~ age", rows, "invalid-data", /one value here/],
])("%s is refused (%#)", (formula, data, code, message) => {
  expectRefusal(() => modelFrame(formula, data, {}).learn(), code, message);
});
