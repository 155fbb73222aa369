// The build renames properties and trims libraries. Nothing that a user can see may differ from what src/ gives.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as builtLibrary from "../../dist/index.js";
import * as builtFiles from "../../dist/io.js";
import * as library from "../../src/index.js";
import * as files from "../../src/io/index.js";
import { fitOptions } from "../../src/models/options.js";
import { simulate, tickets } from "../learner/support.js";
import cases from "../reference/cases.json";

const SOURCE = { ...library, ...files };
const BUILT = { ...builtLibrary, ...builtFiles };

/** Compares the objects, which may have keys that JSON drops, and their text, which has the keys' order. */
async function expectSame(use) {
  const [built, source] = [await use(BUILT), await use(SOURCE)];
  expect(built).toEqual(source);
  expect(JSON.stringify(built)).toBe(JSON.stringify(source));
}

const viewOf = (model) => [model.summary(), model.toJSON(), String(model)];

async function refusalOf(call) {
  try {
    await call();
  } catch ({ name, code, message }) {
    return { name, code, message };
  }
  throw new Error("The call was not refused.");
}

test("the exports", () => expectSame((entries) => Object.keys(entries).sort()));

test.each(cases)("the summary, saved model and evaluation of $name", ({ data, formula, options }) =>
  expectSame(async ({ fit, readTable, evaluate, loadModel }) => {
    const table = await readTable(data);
    const model = await fit(formula, table, options);
    return [viewOf(model), viewOf(loadModel(JSON.stringify(model))), evaluate(model, table)];
  }),
);

test.each([{ style: "spss", inference: "full" }, { l1: "auto" }, { solver: "sgd", epochs: 2, trace: "epoch" }])(
  "a fit and its progress with %j",
  (options) =>
    expectSame(async ({ fit }) => {
      const progress = [];
      const model = await fit(simulate(200, 3, 1).data, { ...options, onProgress: (step) => progress.push(step) });
      return [viewOf(model), progress.map(Object.keys)];
    }),
);

test("paths, cross-validation, text and learners", () =>
  expectSame(async ({ fit, fitPath, crossValidate, createLearner }) => {
    const [formula, rows] = ["queue ~ text(body) + plan * age", tickets(120)];
    const { data } = simulate(200, 2, 1);
    const { models, ...path } = await fitPath(data);
    const model = await fit(formula, rows, { l2: 0.01 });
    const learners = [createLearner({ formula, l1: 1e-4 }), createLearner(model), createLearner()];
    const updates = learners.map((learner, k) => [learner.update(k < 2 ? rows : data), learner.toJSON()]);
    return [path, models.map(viewOf), await crossValidate(data), viewOf(model), updates];
  }));

test.each(readdirSync("test/manual/saved"))("the saved %s, saved again", (file) => {
  const text = readFileSync(`test/manual/saved/${file}`, "utf8");
  return expectSame(({ createLearner, loadModel }) =>
    (JSON.parse(text).learner ? createLearner : loadModel)(text).toJSON(),
  );
});

test.each(readdirSync("test/io/data").filter((file) => !/README|brotli/.test(file)))("the table in %s", (file) =>
  expectSame(async ({ readTable }) => {
    const { names, rows, columns, info } = await readTable(`test/io/data/${file}`);
    return { names, rows, columns, info };
  }),
);

test.each(Object.keys(fitOptions))("the refusals of a bad %s, which say what it takes", (name) =>
  expectSame(async ({ fit }) => {
    const { data } = simulate(20, 2, 1);
    const refusals = [];
    for (const value of [Number.NaN, -Infinity, { a: null }]) {
      refusals.push(await refusalOf(() => fit(data, { [name]: value })));
      expect(refusals.at(-1).message).toMatch(new RegExp(`; ${name} takes (?!Array|Object|unknown)[\\w"{]`));
    }
    return refusals;
  }),
);

test("the alignment of wide and ambiguous characters", () =>
  expectSame(async ({ fit }) => {
    const rows = tickets(60).map((row, i) => ({ ...row, plan: ["基本", "ＰＲＯ", "α±β", "😀"][i % 4] }));
    return String(await fit("age ~ plan", rows));
  }));

test("the refusal of a damaged model", () =>
  expectSame(async ({ fit, loadModel }) => {
    const saved = (await fit(simulate(200, 2, 1).data)).toJSON();
    saved.summary.cases.used = "many";
    return refusalOf(() => loadModel(saved));
  }));
