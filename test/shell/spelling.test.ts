import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseValue } from "../../src/cli/flag-values.js";
import { wordWarning } from "../../src/cli/vocabulary.js";
import { readTable } from "../../src/io/index.js";
import { readOptions } from "../../src/io/options.js";
import { fitOptions } from "../../src/problem/options.js";
import { inFormula } from "../../src/shell/column-names.js";
import { flagWords } from "../../src/shell/flags.js";
import { commandLine } from "../../src/shell/quoting.js";

const TEXTS = [
  "age",
  "Age (years)",
  "US$HOME",
  "it's `x`",
  "a,b",
  "a，b",
  "a=b",
  " a",
  "[0]",
  "",
  "~",
  "a\n\u202e!'\\",
];

test.skipIf(process.platform === "win32")("bash gives back the words of a command line", () => {
  const printed = execFileSync("bash", ["-c", commandLine(["printf", "%s\\0", ...TEXTS])], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(TEXTS);
});

test.each(TEXTS)("a list and a record with %j come back from their flags", (text) => {
  for (const order of [
    [text, "last"],
    ["first", text],
  ]) {
    expect(parseValue(fitOptions.order.schema, flagWords("order", order)[1])).toEqual(order);
  }
  const types = { [text]: "text" };
  expect(parseValue(readOptions.types.schema, flagWords("types", types)[1])).toEqual(types);
});

test("only a name that needs back quotes gets them", () => {
  expect(["x1.a_b", "आयु", "2nd", "a b"].map(inFormula)).toEqual(["x1.a_b", "आयु", "`2nd`", "`a b`"]);
  expect(["_id", ".x", "m²", ".", ".5x"].map(inFormula)).toEqual(["_id", ".x", "m²", "`.`", "`.5x`"]);
});

test.each([
  ["Age (years)", '--types "Age (years)=text"'],
  ["US$cost", "--types 'US$cost=text'"],
  ["dose, mg", `--types '{"dose, mg":"text"}'`],
])("the advice on column %j can be pasted", async (name, flag) => {
  const table = await readTable(new Blob([`"${name}"\ty\n1\t1\n2\t0\nfew\t1\n`]));
  expect(wordWarning({ code: "", message: "", ...table.info[name].diagnostic })).toContain(flag);
});
