// A model gives the same numbers by every way in and out, and a multi-label fit has the invariances of any other.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { toSqlQuery } from "../../src/export.js";
import { evaluate, fit, fromCoefficients } from "../../src/index.js";
import { loadModel } from "../../src/predict.js";
import { draws, expectClose, times } from "../fit/support.js";
import { openDatabases } from "../sql/databases.js";
import { CHANGES, countedAndRepeated } from "./changes.js";
import { FAMILIES, randomProblem } from "./problems.js";

const SEEDS = Number(process.env.PROPERTY_SEEDS ?? 1);
const casesFrom = (first, estimators) =>
  estimators.flatMap((estimator, k) => times(SEEDS, (run) => [estimator, first + 1000 * run + 10 * k]));
const fittedValues = (model, data) => (model.levels.length > 0 ? model.predictProba(data) : model.predict(data)).flat();

/** A multinomial problem's class becomes a label, beside two that depend on the predictors. */
function problemOf(model, estimator, seed) {
  if (model !== "multilabel") return randomProblem(model, estimator, seed);
  const problem = randomProblem("multinomial", estimator, seed);
  const { normal } = draws(seed);
  const labelled = (row) => {
    const others = ["high", "wide"].filter((_, k) => [row.a ?? 0, (row.b - 45) / 20][k] > 1.5 * normal());
    return { ...row, y: row.y && [...(row.y === "ash" ? [] : [row.y]), ...others] };
  };
  const [rows, probes] = [problem.rows.map(labelled), problem.probes.map(labelled)];
  return { ...problem, rows, probes, options: { ...problem.options, model } };
}

let opened: Awaited<ReturnType<typeof openDatabases>>;
beforeAll(async () => {
  opened = await openDatabases();
}, 120_000);
afterAll(() => opened.close());

describe.each([...FAMILIES, "multilabel"].map((model, k) => [model, k]))("%s", (family, first) => {
  const cases = casesFrom(first, ["maximum likelihood", "ridge", "elastic net"]);

  test.each(cases)("an explanation adds up, and the mean row has none: %s, seed %i", async (estimator, seed) => {
    const { formula, rows, probes, options } = problemOf(family, estimator, seed);
    const model = loadModel(JSON.stringify(await fit(formula, rows, options)));
    const scores = model.predictScores(probes);
    for (const [i, { level, base, contributions }] of model.explainRows(probes).entries()) {
      const score = Array.isArray(scores[i]) ? scores[i][model.levels.indexOf(level)] : scores[i];
      expectClose([contributions.reduce((sum, { contribution }) => sum + contribution, base)], [score], 1e-9);
    }
    const used = rows.filter((row) => !Object.values(row).includes(null));
    const level = Array.isArray(scores[0]) ? model.levels[1] : undefined;
    const all = model.explainRows(used, { level }).flatMap(({ contributions }) => contributions);
    const ofB = all.filter(({ term }) => term === "b").map(({ contribution }) => contribution);
    expect(ofB).toHaveLength(used.length);
    expect(ofB.reduce((sum, value) => sum + value) / used.length).toBeCloseTo(0, 9);
  });

  test.each(cases)("tensors and given coefficients predict alike: %s, seed %i", async (estimator, seed) => {
    const { rows, options } = problemOf(family, estimator, seed);
    const [x, y] = [rows.map(({ a, b }) => [a ?? NaN, b]), rows.map((row) => row.y)];
    const model = await fit({ x: { data: Float64Array.from(x.flat()), dims: [x.length, 2] }, y }, options);
    const probes = x.filter(([a]) => !Number.isNaN(a));
    const wanted = fittedValues(await fit({ x, y }, options), probes);
    expectClose(fittedValues(model, probes), wanted, 1e-9);
    const { levels, intercepts, coefficients } = model;
    const numbers = { model: family, link: options.link, levels, intercepts, coefficients, names: ["a", "b"] };
    const table = probes.map(([a, b]) => ({ a, b }));
    expectClose(fittedValues(loadModel(JSON.stringify(fromCoefficients(numbers))), table), wanted, 1e-9);
  });

  test.each(cases)("SQL predicts alike: %s, seed %i", async (estimator, seed) => {
    const { formula, rows, probes, options } = problemOf(family, estimator, seed);
    const terms = formula.replace(/ \+ (text|hash)\(.*?\)/g, "");
    const model = await fit(terms, rows, options);
    const types = { a: "double precision", b: "double precision", g: "text", h: "text", day: "date" };
    const stored = probes.map((row) => ({ ...row, day: row.day.toISOString().slice(0, 10) }));
    const table = `${family} ${seed}`;
    for (const { dialect, load, select } of opened.databases) {
      await load(table, types, stored);
      const results = await select(`${toSqlQuery(model, { dialect, table, keep: ["row"] })} ORDER BY 1`);
      expectClose(
        results.flatMap(([, ...values]) => values),
        fittedValues(model, probes),
        1e-9,
      );
    }
  });
});

const LABEL_CHANGES = {
  ...Object.fromEntries(
    [
      "renaming the predictors' levels",
      "typing levels and headers otherwise",
      "shifting and rescaling columns",
      "shuffling the rows",
      "giving columns in place of rows",
      "a round trip through JSON",
      "a round trip through a file of JSON",
    ].map((name) => [name, CHANGES[name]]),
  ),
  "repeating and reordering a row's labels": (problem) => ({
    ...problem,
    rows: problem.rows.map((row, i) => ({ ...row, y: row.y && (i % 2 ? [...row.y, ...row.y].reverse() : row.y) })),
  }),
};

async function labelResults({ formula, rows, probes, options }) {
  const model = await fit(formula, rows, options);
  const { logLoss, auc, microF1, macroF1, hammingLoss } = evaluate(model, rows);
  return [...fittedValues(model, probes), logLoss, auc, microF1, macroF1, hammingLoss];
}

test.each(casesFrom(7, ["maximum likelihood", "ridge", "elastic net", "a searched ridge", "a searched lasso"]))(
  "what must not matter to several labels: %s, seed %i",
  async (estimator, seed) => {
    const problem = problemOf("multilabel", estimator, seed);
    const wanted = await labelResults(problem);
    const expectSame = (got, other, what) => expect(() => expectClose(got, other, 1e-6), what).not.toThrow();
    for (const [name, change] of Object.entries(LABEL_CHANGES))
      expectSame(await labelResults(await change(problem)), wanted, name);
    const [counted, repeated] = countedAndRepeated(problem);
    expectSame(await labelResults(counted), await labelResults(repeated), "counts");
  },
);
