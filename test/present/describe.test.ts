import { expect, test } from "vitest";
import { readTable } from "../../src/io/index.js";
import { describe } from "../../src/report.js";
import { expectRefusal } from "../fit/support.js";
import { patients } from "./support.js";

const rows = patients();
const numbersOf = ({ variables, groups, overall }: ReturnType<typeof describe>) =>
  JSON.parse(JSON.stringify({ variables, groups, overall }, (_, v) => (typeof v === "number" ? +v.toFixed(9) : v)));

test("means, quartiles and standardised differences are R's", async () => {
  const { variables } = describe(await readTable("examples/iris.csv"), { by: "species" });
  expect(variables[1]).toMatchObject({
    groups: [{ mean: expect.closeTo(3.428, 9), sd: expect.closeTo(0.3790643691, 9) }, {}, {}],
    standardizedDifference: expect.closeTo(1.274072379, 8),
  });
  expect(variables[2].groups[2]).toMatchObject({ quartiles: [5.1, 5.55, 5.875].map((q) => expect.closeTo(q, 12)) });
  // sqrt((p - q) %*% solve(S, p - q)), where S is the mean of the two multinomial covariances.
  const [income] = describe(await readTable("examples/stage.csv"), { by: "sex", columns: ["income"] }).variables;
  expect(income.standardizedDifference).toBeCloseTo(0.2493764019, 9);
});

test("each column is described in the rows that have it", () => {
  const table = {
    arm: ["a", "a", "a", "b", "b", "b", null],
    age: [1, 2, 6, 4, -9, 8, 100],
    smokes: [0, 1, null, 1, 1, 1, 0],
  };
  const { markdown } = describe(table, { by: "ARM", missingValues: [-9], labels: { smokes: { 1: "yes" } } });
  expect(markdown.split("\n").slice(2, 10)).toEqual([
    "| Variable | Overall (n = 6) | a (n = 3) | b (n = 3) | SMD |",
    "| --- | ---: | ---: | ---: | ---: |",
    "| age, mean (SD) | 4.2 (2.9) | 3.0 (2.6) | 6.0 (2.8) | 1.10 |",
    "| \u2003Missing, n | 1 | 0 | 1 |  |",
    "| smokes, n (%) |  |  |  | 1.41 |",
    "| \u20030 | 1 (20.0) | 1 (50.0) | 0 (0.0) |  |",
    "| \u2003yes | 4 (80.0) | 1 (50.0) | 3 (100.0) |  |",
    "| \u2003Missing, n | 1 | 1 | 0 |  |",
  ]);
  expect(markdown).toContain("Left out for lack of arm: 1 case.");
});

test("a skewed column gets its median, and IDs are named as left out", () => {
  const data = rows.map((row, k) => ({ ...row, id: `p${k}`, row: k + 1, seen: new Date(864e5 * (k % 31)) }));
  const { variables, skipped, text } = describe(data, { medians: ["score"] });
  const kinds = Object.fromEntries(variables.map(({ name, kind }) => [name, kind]));
  expect(kinds).toMatchObject({ age: "mean", dose: "median", score: "median", ill: "factor", seen: "median" });
  expect(skipped).toEqual(["id", "row"]);
  expect(text).toContain("1970-01-16 (1970-01-08 to 1970-01-24)");
});

test("frequency weights give the table of repeated rows", () => {
  const counted = rows.map((row, k) => ({ ...row, age: k % 9 ? row.age : null, n: k % 4 }));
  const repeated = counted.flatMap(({ n, ...row }) => Array(n).fill(row));
  expect(numbersOf(describe(counted, { by: "town", weights: "n", weightKind: "frequency" }))).toEqual(
    numbersOf(describe(repeated, { by: "town" })),
  );
});

test("sampling weights leave the counts unweighted, and their scale plays no part", () => {
  const variablesAt = (scale: number) => {
    const table = { x: [1, 2, 9], g: ["a", "b", "b"], w: [1.5 * scale, 0.25 * scale, 0.25 * scale] };
    return numbersOf(describe(table, { weights: "w", weightKind: "sampling" })).variables;
  };
  expect(variablesAt(1)).toMatchObject([
    { overall: { mean: 2.125 } },
    { overall: { counts: [1, 2], shares: [0.75, 0.25] } },
  ]);
  expect(variablesAt(1000)).toEqual(variablesAt(1));
});

test("what cannot be described is refused by name", async () => {
  await expectRefusal(() => describe(rows, { by: "twon" }), "unknown-column", /"town"/);
  await expectRefusal(() => describe(rows, { by: "age" }), "limit", /"age" has 400 values/);
  await expectRefusal(() => describe(rows, { means: ["town"] }), "invalid-option", /"town", which holds categories/);
  await expectRefusal(() => describe(rows, { weights: "stage" }), "ambiguous-weights", /whole numbers/);
});
