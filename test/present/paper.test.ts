import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { type FitOptions, fit, loadModel } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { journalP } from "../../src/present/tables/effects/intervals.js";
import { paperTable, plotCalibration, plotResiduals, reportHtml, reportMarkdown } from "../../src/report.js";
import { expectRefusal, KINDS, simulate, sparse } from "../fit/support.js";
import { patients, reported } from "./support.js";

const rows = patients();

test("a two by two table has Woolf's limits", async () => {
  const cases = [
    { smoker: "no", ill: 0, n: 80 },
    { smoker: "no", ill: 1, n: 20 },
    { smoker: "yes", ill: 0, n: 30 },
    { smoker: "yes", ill: 1, n: 30 },
  ];
  // 4 exp(±1.96 √(1/80 + 1/20 + 1/30 + 1/30))
  const ratio = "4.00 (1.98 to 8.09)";
  expect((await reported("ill ~ smoker", cases, { weights: "n", weightKind: "frequency" })).cells).toEqual([
    ["Variable", "N", "Events, n (%)", "OR (95% CI)", "p"],
    ["smoker", "", "", "", ""],
    ["no", "100", "20 (20.0)", "1 (reference)", ""],
    ["yes", "60", "30 (50.0)", ratio, "<0.001"],
  ]);
});

test.each<[string, string, FitOptions]>([
  ["ill", "", { positive: 0, reference: { town: "Oslo" }, confidence: 0.9 }],
  ["ill", "+ offset(log(dose))", { link: "cloglog", weights: "dose" }],
  ["stage", "", { model: "ordinal", order: [2, 1, 0], style: "spss" }],
  ["kind", "", { reference: { kind: "b" } }],
  ["score", "", {}],
])("a crude estimate for %s %s with %j is that of the term alone, on complete rows", async (outcome, more, options) => {
  const gappy = rows.map((row, k) => ({ ...row, age: k % 5 ? row.age : null }));
  const full = await reported(`${outcome} ~ town + age ${more}`, gappy, options);
  const complete = gappy.filter(({ age }) => age !== null);
  const alone = await reported(`${outcome} ~ town ${more}`, complete, options);
  const towns = (cells: string[][]) => cells.filter(([level]) => /Lima|Oslo|Pune/.test(level));
  expect(towns(full.cells).map((cells) => cells.slice(0, -2))).toEqual(towns(alone.cells));
  expect(towns(full.cells).length).toBeGreaterThan(2);
  expect(full.notes).toContain("320 rows used; 80 dropped");
});

test("blanks that were filled are counted as a level, under the labels", async () => {
  const gappy = rows.map((row, k) => ({ ...row, sex: k < 40 ? null : row.sex }));
  const { cells } = await reported("ill ~ sex", gappy, { missing: "zero", labels: { sex: { f: "female" } } });
  expect(cells.slice(2).map(([level]) => level)).toEqual(["female", "m", "(missing)"]);
  expect(cells[4][1]).toBe("40");
});

test.each(KINDS)("a %s model of arrays has one report, dense or sparse, fresh or saved", async (kind) => {
  const { x, y } = simulate(kind, 200, 3, { density: 0.6 });
  const stored = sparse(x);
  const gap = stored.indptr[4];
  x[4][stored.indices[gap]] = stored.data[gap] = Number.NaN;
  const model = await fit({ x, y }, { model: kind });
  const html = await reportHtml(model, { x, y });
  expect(html).not.toMatch(/NaN|undefined|Infinity/);
  expect(html).toContain("Crude");
  expect(await reportHtml(loadModel(JSON.stringify(model)), { x: stored, y })).toBe(html);
});

test("other data than those fitted are refused, and no data leave out the crude estimates", async () => {
  const model = await fit("ill ~ town + age", rows);
  await expectRefusal(() => reportHtml(model, rows.slice(1)), "invalid-data", /not the data that the model was fitted/);
  await expectRefusal(() => reportHtml(model, rows, { titel: "" } as never), "invalid-option", /"title"/);
  const { markdown } = await paperTable(model);
  expect(markdown).toContain("| Variable | N | Events, n (%) | Adjusted OR (95% CI) | p |");
  expect(markdown).toContain("since they need the data");
});

test("a model without slopes has a report", async () => {
  expect(await reportHtml(await fit("ill ~ 1", rows), rows)).toContain("All tables");
});

test("users' text stays text", async () => {
  const levels = ['</td><script>alert("x")</script>', "a|b *c* [d](http://e.example) `f`\n# g", "&amp;\u202e\ud800"];
  const name = "<img src=x>";
  const odd = rows.map(({ ill, age }, k) => ({ ill: levels[ill], [name]: levels[k % 3], age }));
  const model = await fit(`ill ~ \`${name}\` * age`, odd);
  const html = await reportHtml(model, odd, { title: "</title><b>" });
  expect(html).not.toMatch(/<script|<img|<b>|\u202e|\p{Cs}/u);
  expect(html).toContain("&lt;/td&gt;&lt;script&gt;alert(&quot;x&quot;)");
  const markdown = await reportMarkdown(model, odd);
  expect(markdown).not.toMatch(/<[a-z/]|^# g|(?<!\\)[[*`]|(?<!\\):\/\//m);
  for (const table of markdown
    .trim()
    .split("\n\n")
    .filter((block) => block.startsWith("|"))) {
    expect(new Set(table.split("\n").map((line) => line.split(/(?<!\\)\|/).length)).size).toBe(1);
  }
});

test("the manual shows the table and the sentences that its example gives", async () => {
  const table = await readTable("examples/stage.csv");
  const model = await fit("stage ~ sex + income", table, { model: "ordinal", order: ["I", "II", "III", "IV"] });
  const lines = (await reportMarkdown(model, table)).split("\n");
  const quoted = readFileSync("docs/reports.md", "utf8").match(/(?<=^> ).+/gm) ?? [];
  expect(quoted.length).toBeGreaterThan(7);
  for (const line of quoted) expect(lines).toContain(line);
});

test("a 0/1 predictor has counts for both values, in a table and in arrays", async () => {
  const coded = rows.map(({ ill, sex }) => ({ ill, male: Number(sex === "m") }));
  const withoutLabels = ({ cells }: { cells: string[][] }) => cells.map((row) => row.slice(1));
  const wanted = withoutLabels(await reported("ill ~ sex", rows));
  expect(withoutLabels(await reported("ill ~ male", coded))).toEqual(wanted);
  const arrays = { x: coded.map(({ male }) => [male]), y: coded.map(({ ill }) => ill) };
  expect((await paperTable(await fit(arrays), arrays)).markdown).toContain(`1 | ${wanted[3].join(" | ")} |`);
});

test("in an interaction, crude estimates and counts are those of each stratum", async () => {
  const { cells } = await reported("ill ~ town * sex + age", rows);
  const alone = await reported(
    "ill ~ sex",
    rows.filter(({ town }) => town === "Oslo"),
  );
  const first = cells.findIndex(([variable]) => variable === "sex, where town = Oslo");
  expect(cells.slice(first + 1, first + 3).map((row) => row.slice(0, -2))).toEqual(alone.cells.slice(2));
});

test.each<[string, FitOptions]>([
  ["ill ~ poly(age, 2) + dose * sex", {}],
  ["kind ~ age + dose", {}],
  ["stage ~ age + town", { model: "ordinal" }],
  ["stage ~ age + town", { model: "poisson" }],
  ["score ~ age * town", { covariance: "hc3" }],
])("frequency weights give the report and the plots of repeated rows, for %s with %j", async (formula, options) => {
  const counted = patients(900).map((row, k) => ({ ...row, n: 1 + ((k * k) % 7) * Number(row.town !== "Lima") }));
  const repeated = counted.flatMap((row) => Array(row.n).fill(row));
  const pageOf = async (data: object[], more: FitOptions) => {
    const html = await reportHtml(await fit(formula, data, { ...options, ...more }), data);
    // The overview, and what says how many rows there are, must differ.
    return html
      .slice(html.indexOf("<h2>Table for a paper"))
      .replace(/<h2>Methods<\/h2>\n.*/, "")
      .replace(/\d+ rows used\.( Counts are sums of frequency weights\.)?|>(Rows|Weight)</g, "")
      .split("><");
  };
  expect(await pageOf(counted, { weights: "n", weightKind: "frequency" })).toEqual(await pageOf(repeated, {}));
});

test("whole sampling weights give the plots of the same weights halved", async () => {
  const plotsOf = async (factor: number) => {
    const data = rows.map((row, k) => ({ ...row, w: factor * (101 + 2 * (k % 50)) }));
    const model = await fit("ill ~ age", data, { weights: "w", weightKind: "sampling" });
    return [plotCalibration(model, data), plotResiduals(model, data)];
  };
  expect(await plotsOf(1)).toEqual(await plotsOf(0.5));
});

test("beside a rate ratio stand the events and their rate", async () => {
  const groups = [
    { g: "a", events: 4, years: 30 },
    { g: "a", events: 6, years: 70 },
    { g: "b", events: 5, years: 25 },
  ];
  const { cells } = await reported("events ~ g + offset(log(years))", groups, { model: "poisson" });
  expect(cells.map((row) => row.slice(1, 4).join())).toEqual(["N,Events,Rate", ",,", "2,10,0.100", "1,5,0.200"]);
  expect(cells[3][4]).toMatch(/^2\.00 /);
});

test("a factor, a spline and an interaction each have an overall test", async () => {
  const { model, cells, notes, sentences } = await reported(
    "ill ~ town * sex + ns(age, 3) + cut(dose, c(0, 1, 2, Inf))",
    rows,
  );
  const { termTests = [], nonlinearity = [] } = model.summary();
  const pOf = (name: string) => cells.find(([first]) => first === name)?.at(-1);
  const wanted = (term: string) => journalP(termTests.find((test) => test.term.includes(term))?.p as number);
  expect([pOf("Interaction: town × sex"), pOf("age"), pOf("dose")]).toEqual(["town:sex", "age", "dose"].map(wanted));
  expect(pOf("Nonlinearity")).toBe(journalP(nonlinearity[0].p));
  expect(notes).toContain("overall likelihood-ratio test");
  expect(sentences.at(-1)).toMatch(/^The test of interaction between town and sex gave p = .* χ² = [\d.]+, 2 df\)\.$/);
});

test("beside robust errors the overall test is Wald's, and a nested term has none", async () => {
  const { model, cells, notes } = await reported("ill ~ dose + I(dose^2) + age", rows, { covariance: "hc1" });
  expect(cells[1].at(-1)).toBe(journalP(model.test(["dose", "I(dose^2)"]).p));
  expect(notes).toContain("overall Wald test.");
  const nested = await reported("ill ~ town / sex", rows);
  expect(nested.cells.find(([name]) => name.startsWith("Interaction"))?.at(-1)).toBe("");
});

test.each([
  ["I(age / 10)", "age, per 10", 10],
  ["I((age - 50) * 0.2)", "age, per 5", 5],
  ["I(100 * age)", "age, per 0.01", 0.01],
])("%s is told by its column's own units", async (term, name, size) => {
  const { cells, sentences } = await reported(`score ~ ${term}`, rows);
  expect(cells[1][0]).toBe(name);
  expect(sentences[0]).toContain(`for each increase of ${size} in age (`);
});

test("a logarithm is told for a doubling in the table too", async () => {
  const [natural, binary] = [await reported("ill ~ log(dose)", rows), await reported("ill ~ log2(dose)", rows)];
  expect(natural.cells).toEqual(binary.cells);
  const ratio = binary.model.summary().coefficients[1].oddsRatio?.toFixed(2);
  expect(natural.cells[1]).toMatchObject({ 0: "dose, per doubling", 3: expect.stringContaining(`${ratio} (`) });
});

test("sampling weights leave the counts unweighted, beside weighted totals and shares", async () => {
  const sample = [1, 1, 0, 0, 1, 0].map((ill, k) => ({ ill, g: k < 4 ? "a" : "b", w: k < 2 ? 50.5 : 151.5 }));
  const { cells } = await reported("ill ~ g", sample, { weights: "w" });
  expect(cells[0].slice(1, 4)).toEqual(["N", "Weighted N", "Events, n (weighted %)"]);
  expect(cells[2].slice(1, 4)).toEqual(["4", "404", "2 (25.0)"]);
});

test("the paragraph of methods says what was fitted, to which rows, and how", async () => {
  const gappy = rows.map((row, k) => ({ ...row, dose: k % 20 ? row.dose : null }));
  const options = { subset: "age > 40", covariance: "hc1", confidence: 0.9 } as const;
  const { methods, model } = await reported("ill ~ ns(age, knots = c(50, 60)) + town * log(dose)", gappy, options);
  const { used, dropped } = model.summary().cases;
  for (const words of [
    "by binary logistic regression, with age, town and dose as predictors",
    "age as a natural cubic spline, with knots at 50 and 60 and boundary knots at",
    "dose on a logarithmic scale",
    "the interaction between town and dose",
    `the ${used + dropped} observations with age > 40`,
    `We excluded ${dropped} of ${used + dropped} observations`,
    "crude and adjusted odds ratios with 90% Wald confidence intervals",
    "robust (HC1)",
  ]) {
    expect(methods).toContain(words);
  }
});

test("a factor's blanks are not said to be filled as numbers are", async () => {
  const gappy = rows.map((row, k) => ({ ...row, sex: k < 40 ? null : row.sex, dose: k % 40 ? row.dose : null }));
  const alone = await reported("ill ~ age + sex", gappy, { missing: "mean" });
  expect(alone.methods).toContain("We kept 40 missing values in factors as a level of their own.");
  expect(String(alone.model)).toContain("40 missing cells kept as the level (missing)");
  expect(alone.methods + alone.model).not.toContain("filled");
  const both = await reported("ill ~ dose + sex", gappy, { missing: "zero" });
  expect(both.methods).toMatch(/50 missing values\. We kept those in factors as a level.* any in numbers with 0\./);
});
