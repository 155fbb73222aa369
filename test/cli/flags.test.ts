import { expect, test } from "vitest";
import { parseValue } from "../../src/cli/flag-values.js";
import { multinomialCommand } from "../../src/cli/multinomial-command.js";
import { wordError } from "../../src/cli/vocabulary.js";
import { FastlogitError } from "../../src/core/error.js";
import { column, phrase, useOption } from "../../src/core/wording.js";
import { readOptions } from "../../src/io/options.js";
import { fitOptions } from "../../src/problem/options.js";

const declarations = { ...fitOptions, ...readOptions };

test.each<[keyof typeof declarations, string, unknown]>([
  ["l2", "1e-3", 0.001],
  ["l2", "auto", "auto"],
  ["l2", "", ""],
  ["init", "-1", -1],
  ["init", "-1,0.5", [-1, 0.5]],
  ["positive", "07", "07"],
  ["order", "-1, 0, 1", ["-1", "0", "1"]],
  ["order", "低，中，高", ["低", "中", "高"]],
  ["order", '["a,b","c"]', ["a,b", "c"]],
  ["reference", "last", "last"],
  ["reference", "race=white,band=>=1,000", { race: "white", band: ">=1,000" }],
  ["classWeights", "a=2,b=1", { a: 2, b: 1 }],
  ["classWeights", '{"a":2}', { a: 2 }],
  ["cv", "folds=10,metric=auc", { folds: 10, metric: "auc" }],
  ["cv", "grid=0.1,0.01,group=site", { grid: [0.1, 0.01], group: "site" }],
  ["labels", "sex:1=male,2=female,arm:0=none", { sex: { 1: "male", 2: "female" }, arm: { 0: "none" } }],
  ["labels", '{"sex":{"1":"male"}}', { sex: { 1: "male" } }],
  ["types", "zip=text", { zip: "text" }],
  ["separator", ",", ","],
])("%s reads %j", (name, text, value) => {
  expect(parseValue(declarations[name].schema, text)).toEqual(value);
});

test.each([
  [useOption("l2", "auto"), "--l2 auto"],
  [useOption("maxIterations", 500), "--max-iterations 500"],
  [useOption("intercept", false), "--no-intercept"],
  [useOption("cv.folds", 3), "--cv folds=3"],
])("a remedy names its flag: %#", (remedy, flag) => {
  const error = new FastlogitError("invalid-data", phrase`Column ${column("l2")} is constant.`, { remedies: [remedy] });
  expect(wordError(error)).toBe(`Column "l2" is constant. Use ${flag}.`);
  expect(error.message).not.toContain("--");
});

test("the multinomial command keeps the user's words, quoted", () => {
  const words = ["fit", "my data.csv", "`it's` ~ a", "--link=probit", "--model", "ordinal", "--order", "a,b,c"];
  expect(multinomialCommand(words)).toBe(
    "fastlogit fit \"my data.csv\" '`it'\\''s` ~ a' --order a,b,c --model multinomial",
  );
});
