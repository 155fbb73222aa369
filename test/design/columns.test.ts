// A row means the same in training and at scoring, whatever it comes in.
import { describe, expect, test } from "vitest";
import { formatIsoDate, parseIsoDate } from "../../src/core/dates.js";
import { startDesign } from "../../src/design/growth.js";
import { createLearner, fit, loadModel } from "../../src/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { paperTable, plotEffect } from "../../src/report.js";
import { draws, expectClose, expectRefusal, times } from "../fit/support.js";
import { fixture, read } from "../io/support.js";

const { normal, below } = draws(5);
const rows = times(120, (i) => {
  const [age, day] = [20 + below(50), below(60)];
  const at = new Date(Date.UTC(2024, 0, 1 + day, i % 2 ? 0 : 13, 0, 0, i % 2 ? 0 : 250));
  return {
    age,
    at,
    town: ["Lima", "Oslo"][below(2)],
    wage: normal(),
    y: +((age - 45) / 20 + (day - 30) / 30 + normal() > 0),
  };
});
const scores = (model, data, options?) => [...model.predictScores(data, { ...options, flat: true })];
const viaJson = (value) => JSON.parse(JSON.stringify(value));
const csv = (header, lines, options?) => read(`${header}\n${lines.join("\n")}\n`, options);

describe("names", async () => {
  const model = loadScorer(JSON.stringify(await fit("y ~ age + town", rows)));
  const upper = rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([key, cell]) => [key.toUpperCase(), cell])),
  );

  test("may differ in case, in the formula, the options and new rows", async () => {
    const options = { reference: { Town: "Lima" }, missingValues: { aGe: [-1] } };
    for (const data of [upper, () => upper.map((row) => [row])]) {
      const other = await fit("y ~ age + town", data, options);
      expectClose(scores(other, rows), scores(model, upper), 1e-9);
    }
    expect(scores(model, { AGE: [30], Town: ["Oslo"] })).toEqual(scores(model, { age: 30, town: "Oslo" }));
    const dotted = await fit("y ~ Age + . - at - wage", upper);
    expect(dotted.summary().terms.map(({ name }) => name)).toEqual(["Age", "TOWN"]);
  });

  test("that differ only in case stay apart where a table has both", async () => {
    const both = await fit(
      "y ~ a",
      rows.map(({ age, wage, y }) => ({ a: age, A: wage, y })),
    );
    expect(both.predict({ A: 1, a: undefined })).toEqual([null]);
    await expectRefusal(() => both.predict({ A: [1] }), "unknown-column", /no column "a"/);
    await expectRefusal(() => fit("y ~ ab", { y: [0, 1], Ab: [1, 2], aB: [1, 2] }), "unknown-column", /"ab"/);
  });

  test("a key that a row lacks is missing, alone, in a batch and in a source", async () => {
    expect(model.predict({ town: "Oslo", wage: 3, tags: ["a"], columns: 2, names: [], rows: 1 })).toEqual([null]);
    expect(model.predict([{ town: "Oslo" }, rows[0]])[0]).toBeNull();
    const sparse = rows.map(({ age, ...rest }, i) => (i % 20 ? { age, ...rest } : rest));
    const [whole, batched] = [await fit("y ~ age", sparse), await fit("y ~ age", () => sparse.map((row) => [row]))];
    expect([batched.summary().cases, ...batched.coefficients]).toEqual([
      { used: 114, dropped: 6 },
      ...whole.coefficients,
    ]);
    await expectRefusal(() => fit("y ~ height", () => [rows], { missing: "zero" }), "unknown-column", /"height"/);
  });

  test.each(["agee", "aeg", "a_ge", "ag"])("the key %s is a near miss, whatever the batch", async (key) => {
    const row = { [key]: 30, town: "Oslo", y: 1 };
    for (const data of [row, [rows[0], row]])
      await expectRefusal(() => model.predict(data), "unknown-column", RegExp(`no "age", but has "${key}"`));
    await expectRefusal(() => fit("y ~ age", [...rows, row]), "unknown-column", /Row 121/);
  });

  test("a name that is like no column is answered with the columns", () =>
    expectRefusal(() => fit("y ~ height", rows), "unknown-column", /The columns are "age", "at"/));

  test("a learner's first row may lack a predictor, but not misspell it, nor lack them all or the outcome", async () => {
    const start = (data) => startDesign("y ~ age + town", data, {});
    expect(start({ y: 1, town: "Oslo" }).specs.map(({ name }) => name)).toEqual(["age", "town"]);
    for (const data of [{ y: 1, town: "Oslo", agee: 3 }, [{ y: 1 }], { age: 3 }, { y: [1], town: ["Oslo"] }])
      await expectRefusal(() => start(data), "unknown-column", /"age"|"y"/);
  });

  test("a row with none of the predictors is refused", async () => {
    for (const row of [{}, { body: rows[0] }, new Map()])
      await expectRefusal(() => model.predict([rows[0], row]), "unknown-column", /Row 2 has none.*"age", "town"/);
  });

  test("what every object inherits is no cell, and a getter is one", async () => {
    const odd = await fit(
      "y ~ constructor + age",
      rows.map((row) => ({ ...row, constructor: row.wage })),
    );
    expect(odd.predict({ age: 3 })).toEqual([null]);
    class Person {
      get age() {
        return 30;
      }
      get town() {
        return "Oslo";
      }
    }
    expect(scores(model, new Person())).toEqual(scores(model, { age: 30, town: "Oslo" }));
  });

  test("rows that each have a key of their own are refused only if the formula reads them all", async () => {
    const data = times(10_000, (i) => ({ [`key${i}`]: 1, x: i % 7, y: i % 2 }));
    await expectRefusal(() => fit("y ~ .", data, { missing: "zero", l2: 1 }), "limit", /share few keys/);
    expect((await fit("y ~ x", data, { l2: 1 })).coefficients).toHaveLength(1);
  });
});

describe("dates", async () => {
  const model = loadModel(JSON.stringify(await fit("y ~ at + age", rows)));
  const file = await csv(
    "at,age,y",
    rows.map(({ at, age, y }) => `${at.toISOString()},${age},${y}`),
  );

  test("an ISO date has the bits of its Date", () => {
    for (let k = 0; k < 500; k++) {
      const date = new Date(Math.round(2e13 * normal()) % 6e13);
      const days = date.getTime() / 86_400_000;
      expect([parseIsoDate(date.toISOString()), parseIsoDate(formatIsoDate(days))]).toEqual([days, days]);
    }
    expect(["2024-01-01 05:30+05:30", "2023-12-31T19:00:00-0500", " 2024-01-01"].map(parseIsoDate)).toEqual([
      19_723, 19_723, 19_723,
    ]);
    for (const text of ["2023-02-29", "2024-13-01", "2024-00-10", "2024-01", "2024-01-01x", "2024-01-01T25:00"])
      expect(parseIsoDate(text)).toBeNaN();
  });

  test("are the same as a Date, as text, in a file and in its rows", async () => {
    const forms = [rows, viaJson(rows), rows.map((row, i) => (i % 2 ? row : viaJson(row))), file];
    for (const data of forms) expect((await fit("y ~ at + age", data)).coefficients).toEqual(model.coefficients);
    for (const data of [...forms, file.toRows()]) expect(scores(model, data)).toEqual(scores(model, rows));
    const [first, second] = [rows, viaJson(rows)].map((data) => {
      const learner = createLearner({ formula: "y ~ at" });
      for (const row of data) learner.update(row);
      return JSON.stringify(learner);
    });
    expect(first).toBe(second);
  });

  test("another count of time is refused, and so is a date where training had numbers", async () => {
    for (const at of [+rows[0].at, +rows[0].at / 1000, 45_335, 20_240_115, true, "15/01/2024"])
      await expectRefusal(() => model.predict({ at, age: 30 }), "invalid-data", /"at".*Date/);
    const serials = await csv("at,age", ["19750,30"]);
    await expectRefusal(() => model.predict(serials), "invalid-data", /"at" holds plain numbers.*dates/);
    await expectRefusal(
      () => model.predict({ at: rows[0].at, age: "1990-01-01" }),
      "invalid-data",
      /"age" holds dates/,
    );
    for (const formula of ["y ~ at", "y ~ log(at)"])
      await expectRefusal(() => fit(formula, [...rows, { at: 1.7e12, y: 1 }]), "invalid-data", /"at".*row 121/);
  });

  test("a factor of dates has ISO levels, and a formula takes one between quotes", async () => {
    const days = rows.map((row, i) => ({ ...row, at: new Date(Date.UTC(2024, 0, 14 + (i % 3))) }));
    const factor = await fit("y ~ factor(at)", days, { reference: { at: "2024-01-15" } });
    expect(factor.summary().terms[0].columns).toEqual(["at[2024-01-14]", "at[2024-01-16]"]);
    for (const data of [viaJson(days[0]), { at: "2024-01-14" }, await csv("at,y", ["14 Jan 2024,1"])])
      expect(scores(factor, data)).toEqual(scores(factor, days[0]));
    const step = await fit("y ~ I(at >= '2024-01-15')", days);
    const [before, on, after] = scores(step, days.slice(0, 3));
    expect([before === on, on === after]).toEqual([false, true]);
  });
});

describe("units", async () => {
  const lines = rows.map(({ age, wage, y }) => `${age}%;${(5 + wage).toFixed(2).replace(".", ",")} €;${y}`);
  const model = await fit("y ~ share + price", await csv("share;price;y", lines));
  const score = async (line) => scores(model, await csv("share\tprice", [line]));

  test("a file on the training scale is scored, and any other refused by name", async () => {
    const wanted = scores(model, { share: 50, price: 5 });
    expect([await score("50%\t5 €"), await score("50%\t5")]).toEqual([wanted, wanted]);
    await expectRefusal(() => score("0.5\t5"), "invalid-data", /"share" holds plain numbers.*percentages/);
    await expectRefusal(() => score("50%\t$5"), "invalid-data", /"price" holds amounts in "\$".*"€"/);
    await expectRefusal(() => score("50%\t8.500"), "ambiguous-file", /"price".*decimal: ","/);
  });
});

describe("missingValues", () => {
  const coded = rows.map((row, i) => ({
    ...row,
    age: [999, "refused"][i] ?? row.age,
    town: i === 2 ? "?" : row.town,
    n: 999,
  }));
  const clean = rows.slice(3);

  test.each([[[999, "refused", "?"]], [{ age: ["999", "refused"], town: ["?"] }]])(
    "%j is saved with the model",
    async (missingValues) => {
      const options = { missingValues, weights: "n", weightKind: "sampling" };
      const model = loadScorer(JSON.stringify(await fit("y ~ age + town", coded, options)));
      expectClose(model.coefficients, (await fit("y ~ age + town", clean)).coefficients, 1e-9);
      expect(model.predict(coded.slice(0, 3))).toEqual([null, null, null]);
      const ages = { age: Float64Array.of(999, -1), town: ["Oslo", "Oslo"] };
      expect(model.predict(ages, { missingValues: { age: [-1] } })).toEqual([null, null]);
      expect(model.predict(ages, { missingValues: [] })).toEqual([1, 0]);
      await expectRefusal(() => model.predict(ages, { missingValues: { aeg: [1] } }), "unknown-column", /"aeg"/);
    },
  );

  test("settles text among a file's numbers, and a date that stands for none", async () => {
    const line = ({ age, at, y }, i) =>
      `${i < 2 ? ["refused", "unk"][i] : `${age},5`};${i === 2 ? "9999-12-31" : at.toISOString()};${y}`;
    const file = await csv("age;at;y", rows.map(line));
    await expectRefusal(
      () => fit("y ~ age", file, { missingValues: ["refused"] }),
      "ambiguous-file",
      /"unk" in line 3.*missingValues/,
    );
    const model = await fit("y ~ age + at", file, { missingValues: ["refused", "unk", "9999-12-31"] });
    expectClose(model.coefficients, (await fit("y ~ age + at", clean)).coefficients, 1e-8);
    expect(model.predict({ age: 30, at: new Date("9999-12-31") })).toEqual([null]);
  });

  test("settles NA among codes", async () => {
    const file = await csv(
      "region,y",
      rows.map(({ y }, i) => `${["EU", "NA", "APAC"][i % 3]},${y}`),
    );
    const used = async (options) => (await fit("y ~ region", file, options)).summary().cases.used;
    for (const formula of ["y ~ region", "y ~ factor(region)", "factor(region) ~ y"])
      await expectRefusal(() => fit(formula, file, { missingValues: [999] }), "ambiguous-file", /"NA"/);
    expect([await used({ missingValues: ["NA"] }), await used({ missingValues: { region: [] } })]).toEqual([80, 120]);
    expect((await fit("y ~ region", file, { missingValues: ["NA"] })).predict(file)[1]).toBeNull();
  });

  test("is refused for arrays", () =>
    expectRefusal(() => fit({ x: [[1], [2]], y: [0, 1] }, { missingValues: [1] }), "invalid-option", /NaN or null/));
});

describe("SPSS and Arrow files", async () => {
  const codes = await read(fixture("codes.sav"));
  const labelled = (values, valueLabels) => ({
    names: ["y", "x"],
    rows: 60,
    columns: { y: times(60, (i) => +(i % 7 < 3)), x: Float64Array.from(times(60, (i) => values[i % values.length])) },
    info: { x: { valueLabels: Object.entries(valueLabels).map(([code, label]) => ({ code: Number(code), label })) } },
  });

  test("a non-answer is no number and no rank, but may be a level", async () => {
    for (const formula of ["y ~ weight", "y ~ log(weight)", "I(weight > 80) ~ age"])
      await expectRefusal(() => fit(formula, codes), "ambiguous-file", /999 \("Unknown"\).*missingValues/);
    await expectRefusal(() => fit("agree ~ age", codes, { model: "ordinal" }), "ambiguous-file", /Don't know/);
    for (const code of [8, "Don't know"])
      expect(
        (await fit("agree ~ age", codes, { model: "ordinal", missingValues: { agree: [code] } })).levels,
      ).toHaveLength(4);
    expect((await fit("y ~ agree", codes)).coefficients).toHaveLength(4);
    expect((await fit("y ~ weight", codes, { missingValues: [] })).summary().cases.used).toBe(200);
  });

  test("a labelled code is refused if it lies far off, but not at the end of a scale", async () => {
    await expectRefusal(() => fit("y ~ x", labelled([2, 3, 4, 97], { 97: "other" })), "ambiguous-file", /97/);
    await expectRefusal(() => fit("y ~ x", labelled([20, 90, -1], { "-1": "other" })), "ambiguous-file", /-1/);
    const two = labelled([2, 3, 8, 9], { 8: "Weiß nicht", 9: "Refused" });
    await expectRefusal(() => fit("y ~ x", two, { missingValues: { x: [9] } }), "ambiguous-file", /"x":\[9,8\]/);
    await fit("y ~ x", labelled([1, 2, 3, 4, 5], { 1: "not at all", 5: "very", 9: "Refused" }));
  });

  test("a labelled 0/1 variable is a number in SPSS's style, and codes and labels score alike", async () => {
    const spss = await fit("y ~ smoke", codes, { style: "spss" });
    const plain = await fit("y ~ smoke", codes);
    expect(spss.summary().terms[0].columns).toEqual(["smoke"]);
    for (const model of [spss, plain].map((one) => loadScorer(JSON.stringify(one)))) {
      expectClose(scores(model, { smoke: ["no", "yes"] }), scores(plain, { smoke: [0, 1] }), 1e-9);
      expect(scores(model, { smoke: [0, 1] })).toEqual(scores(model, { smoke: ["no", "yes"] }));
    }
    expect((await fit("y ~ smoke", codes, { style: "spss", factors: ["smoke"] })).summary().terms[0].columns).toEqual([
      "smoke[no]",
    ]);
  });

  test("the file's weight variable acts as weights, unless it is turned off", async () => {
    const file = await read(fixture("weighted.sav"));
    const model = await fit("y ~ .", file, { style: "spss" });
    expect(model.summary().weights).toMatchObject({ name: "n", kind: "frequency" });
    expectClose(model.coefficients, [Math.log(6)], 1e-9);
    expectClose((await fit("y ~ x", file, { weights: false })).coefficients, [0], 1e-9);
    expect((await fit("y ~ x", file, { weightKind: "sampling" })).summary().weights.kind).toBe("sampling");
    await expectRefusal(() => fit("y ~ x", () => [file]), "invalid-option", /weights: "n".*weights: false/);
  });

  test("a declared order gives the reference, and a ranking only if it is one", async () => {
    const file = await read(fixture("categorical.feather"));
    expect((await fit("x ~ arm", file)).summary().factors[0].reference).toBe("placebo");
    expect((await fit("grade ~ x", file, { model: "ordinal" })).levels).toEqual(["low", "medium", "high"]);
    await expectRefusal(() => fit("log(x - 100) ~ arm", file), "invalid-data", /in row 1\b/);
    await expectRefusal(() => fit("status ~ x", file, { model: "ordinal" }), "invalid-option", /needs the order/);
  });
});

test("a report and its plots read the rows as the fit did", async () => {
  const messy = rows.map((row, i) => ({
    Age: i % 30 ? row.age : 999,
    born: new Date(Date.UTC(1900 + i, 0, 1)).toISOString(),
    day: new Date(Date.UTC(2024, 0, 1 + (i % 3))),
    town: i % 7 ? row.town : row.town.toUpperCase(),
    N: 1 + (i % 3),
    y: row.y ? ["Yes", "yes", "yes"][i % 3] : "no",
  }));
  const clean = messy
    .map(({ Age: age, N: n, ...row }, i) => ({ ...row, age, n, town: rows[i].town, y: row.y.toLowerCase() }))
    .filter(({ age }) => age !== 999);
  const options = { weights: "n", weightKind: "frequency", similarLevels: "merge", missingValues: [999] };
  const [first, second] = await Promise.all(
    [messy, clean].map(async (data) => {
      const model = await fit("y ~ age + born + factor(day) + town", data, options);
      const plots = ["age", "born", "day", "town"].map((predictor) => plotEffect(model, data, { predictor }));
      return [(await paperTable(model, data)).markdown.match(/^\|.*$/gm), plots];
    }),
  );
  expect(first).toEqual(second);
});
