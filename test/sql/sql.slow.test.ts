import { afterAll, beforeAll, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { toSql, toSqlQuery } from "../../src/export.js";
import { createLearner, fit, fromCoefficients } from "../../src/index.js";
import { loadModel } from "../../src/predict.js";
import { openDatabases } from "./databases.js";

const ODD = 'it\'s "odd"; --';
const TOWNS = ["O'Fallon", 'say "hi"', "back\\slash", "Łódź", "x'); DROP TABLE t; --", "New York"];
const random = seededRandom(5);
const rows = Array.from({ length: 400 }, (_, i) => {
  const [age, odd] = [18 + Math.floor(60 * random()), 4 * random() - 2];
  const town = Math.floor(TOWNS.length * random());
  const score = (age - 45) / 20 + odd + (town % 3) - 1 + 4 * (random() - 0.5);
  return {
    age,
    [ODD]: odd,
    select: TOWNS[town],
    ward: 1 + (i % 3),
    paid: random() < 0.5,
    day: new Date(Date.UTC(2024, 0, 1 + (i % 90))).toISOString().slice(0, 10),
    at: new Date(Date.UTC(2024, 0, 1) + Math.floor(1e10 * random())).toISOString(),
    score,
    count: Math.round(Math.exp(score / 2)),
    ill: score > 0 ? "Case" : "Control",
    grade: score > 1 ? "it's high" : score > -1 ? "mid" : "low",
  };
});
const types = {
  age: "integer",
  [ODD]: "double precision",
  select: "text",
  ward: "integer",
  paid: "boolean",
  day: "date",
  at: "timestamptz",
};
const gaps = Object.keys(types).map((name, i) => ({ ...rows[i], [name]: null }));
const strange = ["Atlantis", "", " New  York ", "ATLANTIS"].map((select) => ({ ...rows[0], select }));
const extreme = [1e4, -1e4].map((odd) => ({ ...rows[1], [ODD]: odd }));
const newRows = [
  ...rows.slice(0, 25),
  ...gaps,
  ...strange,
  { ...rows[2], ward: 9 },
  ...[99, 18, 30, 77, 5].map((age) => ({ ...rows[3], age })),
  ...extreme,
];
const withGaps = rows.map((row, i) => ({
  ...row,
  ...(i % 9 === 0 && { age: null }),
  ...(i % 11 === 0 && { select: null }),
}));

let opened: Awaited<ReturnType<typeof openDatabases>>;
beforeAll(async () => {
  opened = await openDatabases();
  for (const database of opened.databases) await database.load("new rows", types, newRows);
}, 120_000);
afterAll(() => opened.close());

/** What the model gives for a row, with `null` where it gives nothing or refuses the row. */
function expectedOf(model, row) {
  try {
    const values = model.levels.length > 0 ? model.predictProba([row])[0] : model.predict([row]);
    return values.map((value) => (Number.isNaN(value) ? null : value));
  } catch (error) {
    if (!/never saw|none of its bands|negative probability/.test(error.message)) throw error;
    return new Array(model.levels.length || 1).fill(null);
  }
}

async function expectSame(model, table = "new rows", data = newRows) {
  const expected = data.map((row) => expectedOf(model, row));
  expect(expected[0]).not.toContain(null);
  for (const { dialect, select } of opened.databases) {
    const inline = await select(`SELECT ${toSql(model, { dialect }).join(", ")} FROM "${table}" ORDER BY "row"`);
    const whole = await select(`${toSqlQuery(model, { dialect, table, keep: ["row"] })} ORDER BY 1`);
    expect(whole.map(([, ...values]) => values)).toEqual(inline);
    for (const [i, values] of expected.entries()) {
      const near = values.map((value) =>
        value === null ? null : expect.closeTo(value, 10 - Math.log10(1 + Math.abs(value))),
      );
      expect(inline[i], `${dialect}, row ${i}`).toEqual(near);
    }
  }
}

const odd = `\`${ODD}\``;
const order = ["low", "mid", "it's high"];

test.each([
  [`ill ~ age + ${odd} + select + paid + factor(ward)`, {}],
  ...["probit", "cloglog", "loglog", "cauchit"].map((link) => [
    `ill ~ age + ${odd} + paid`,
    { link, positive: "Control" },
  ]),
  [`ill ~ select * age + select:paid + factor(ward) * poly(age, 2)`, { unseenLevels: "average" }],
  [`ill ~ select * factor(ward) + age`, { l2: 0.01, unseenLevels: "average", similarLevels: "merge" }],
  [`ill ~ day + at + I(day >= '2024-02-01') + log(age) + I(age^2 / 3) + sqrt(abs(${odd}))`, { l2: 0.001 }],
  [`ill ~ factor(day) + factor(age > 40)`, { l2: 0.1 }],
  [
    `ill ~ age + select + factor(ward)`,
    { missingValues: { age: [99], select: ["Atlantis"], ward: [9] }, missing: "zero" },
  ],
  [`grade ~ age + ${odd} + select`, {}],
  [`grade ~ age + ${odd} + select`, { l1: 0.05, unseenLevels: "missing" }],
  [`grade ~ age + ${odd} + select`, { model: "ordinal", order, link: "probit" }],
  [`grade ~ age + ${odd} + paid`, { model: "ordinal", order, nominal: odd, scale: "paid" }],
  [`count ~ paid + select + offset(log(age))`, { model: "poisson" }],
  [`score ~ poly(age, 10) + poly(${odd}, 2, raw = TRUE) - 1`, {}],
  [`ill ~ ns(age, 4) * paid + ns(${odd}, knots = c(0, 1))`, {}],
  [
    `ill ~ cut(age, c(18, 30, 50, 77), include.lowest = TRUE) + cut(${odd}, c(-Inf, 0, 1, Inf))`,
    { unseenLevels: "average" },
  ],
  [`ill ~ cut(age, c(18, 30, 50, 77), right = FALSE, include.lowest = TRUE)`, {}],
  [
    `ill ~ I(select %in% c("O'Fallon", "New York") & age > 30) + I(ward %in% c(1, 3) | !paid) + I(select != 'Łódź')`,
    {},
  ],
  ["ill ~ 1", {}],
])("%s with %j", async (formula, options) => {
  await expectSame(loadModel(JSON.stringify(await fit(formula, rows, options))));
});

test.each([
  ["ill ~ age * select + paid", { missing: "zero" }],
  ["ill ~ log(age) + select * paid + day", { missing: "mean", rareLevels: 62 }],
  ["ill ~ cut(age, c(0, 40, Inf)) + I(select == 'New York') + is.na(select)", { missing: "mean" }],
  ["ill ~ age + select", { missing: "mean", missingValues: [99] }],
])("gaps that were filled in training: %s with %j", async (formula, options) => {
  await expectSame(await fit(formula, withGaps, { ...options, l2: 0.01 }));
});

test("several labels, given coefficients and a compact model", async () => {
  const labelled = rows.map((row) => ({ ...row, marks: [row.grade, ...(row.paid ? ["paid"] : [])] }));
  await expectSame(await fit("marks ~ age + select", labelled, { l2: 0.01 }));
  await expectSame(fromCoefficients({ model: "binary", intercepts: -2, coefficients: [0.05, 1], names: ["age", ODD] }));
  await expectSame((await fit("grade ~ age * select", rows, { l2: 0.01 })).compact());
});

test("a learner", async () => {
  const learner = createLearner({ formula: "grade ~ age + select" });
  learner.update(rows);
  await expectSame(learner);
});

test("thousands of terms, and over a hundred classes", async () => {
  const names = Array.from({ length: 1200 }, (_, j) => `x${j + 1}`);
  const wide = [Object.fromEntries(names.map((name) => [name, Math.round(8 * random())]))];
  for (const database of opened.databases)
    await database.load("wide", Object.fromEntries(names.map((name) => [name, "smallint"])), wide);
  await expectSame(await fit({ x: [names.map(random), names.map(random)], y: [0, 1] }, { l2: 1 }), "wide", wide);
  const levels = Array.from({ length: 130 }, (_, k) => k);
  const many = await fit(
    { x: [...levels, ...levels].map(() => [random()]), y: [...levels, ...levels] },
    { model: "multinomial", l2: 0.001 },
  );
  for (const { dialect, select } of opened.databases) {
    const [values] = await select(toSqlQuery(many, { dialect, table: "wide" }));
    expect(values).toEqual(many.predictProba(wide)[0].map((value) => expect.closeTo(value, 12)));
  }
});

test("a column that the table lacks is the database's error, and in SQLite text is no number", async () => {
  const model = await fit("y ~ amount", { amount: [1, 2, 3], y: [2, 4, 6] }, { model: "linear" });
  for (const { dialect, select } of opened.databases)
    await expect(select(toSqlQuery(model, { dialect, table: "new rows" }))).rejects.toThrow(/amount/);
  const [, sqlite] = opened.databases;
  await sqlite.load("texts", { amount: "text" }, [{ amount: "1.5" }, { amount: "" }, { amount: "n/a" }]);
  expect(await sqlite.select(toSqlQuery(model, { dialect: "sqlite", table: "texts" }))).toEqual([
    [expect.closeTo(3)],
    [null],
    [null],
  ]);
});

test("refuses what SQL cannot hold, by name", async () => {
  const model = await fit("ill ~ text(select)", rows, { l2: 1 });
  expect(() => toSql(model, { dialect: "sqlite" })).toThrow(/"text\(select\)"/);
  const listed = rows.map((row) => ({ ...row, tags: [row.select], vector: [row.age, row.ward] }));
  for (const term of ["hash(select, bits = 4)", "tags", "vector"]) {
    const other = await fit(`ill ~ age + ${term}`, listed, { l2: 1 });
    expect(() => toSql(other, { dialect: "postgres" })).toThrow(`term "${term.slice(0, 4)}`);
  }
  expect(() => toSql(model, {})).toThrow(/dialect/);
  expect(() => toSql(model.toJSON(), { dialect: "sqlite" })).toThrow(/loadModel/);
});

test.each(["select", "ward", "day"])("a random intercept of %s adds each known group's mode", async (group) => {
  const shifted = rows.map((row) => ({ ...row, ill: row.score + 2 * (row.ward - 2) > 0 }));
  const model = await fit(`ill ~ age + (1 | ${group})`, shifted, { similarLevels: "keep" });
  expect(model.summary().random.sd).toBeGreaterThan(0.1);
  await expectSame(model);
});

test("refuses matched sets, which have no probabilities", async () => {
  const model = await fit("ill ~ age + strata(day)", rows);
  expect(() => toSql(model, { dialect: "sqlite" })).toThrow(/no probabilities/);
});

/** Compares a model with its SQL on one column of some type. */
async function expectSameOn(model, name, type, values) {
  const data = values.map((value) => ({ ...rows[0], [name]: value }));
  for (const database of opened.databases) await database.load("typed", { ...types, [name]: type }, data);
  await expectSame(model, "typed", data);
}

test("a pooled factor of numbers, in a column of reals", async () => {
  const pooled = rows.map((row, i) => ({ ...row, ward: i % 4 ? row.ward : 10 + i }));
  await expectSameOn(await fit("ill ~ factor(ward)", pooled, { rareLevels: 5 }), "ward", "real", [1, 2, 3, 10, null]);
});

test.each(["real", "numeric(6, 2)"])("is.na() finds a missing code in a column of type %s", async (type) => {
  const coded = rows.map((row, i) => ({ ...row, age: i % 9 ? row.age : -9 }));
  const model = await fit("ill ~ age + is.na(age)", coded, { missingValues: [-9], missing: "zero" });
  await expectSameOn(model, "age", type, [30, -9, -90, 0, null]);
});

test("a number among the missing codes is no date", async () => {
  const model = await fit("ill ~ age + day", rows, { missingValues: [19_724, "2024-01-03"] });
  await expectSameOn(model, "day", "date", ["2024-01-01", "2024-01-02", "2024-01-03"]);
  expect(model.predict({ age: 30, day: "2024-01-02" })).not.toEqual([null]);
});
