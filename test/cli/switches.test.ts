import { Command } from "commander";
import * as v from "valibot";
import { expect, test } from "vitest";
import { addFlags, pick } from "../../src/cli/flags.js";
import { flagWords } from "../../src/shell/flags.js";

const declarations = {
  standardize: { schema: v.union([v.boolean(), v.picklist(["numeric"])]) },
  weights: { schema: v.union([v.string(), v.literal(false)]) },
};

test.each([
  {},
  { standardize: true },
  { standardize: false },
  { standardize: "numeric" },
  { weights: "n" },
  { weights: false },
])("the flags of %j are read back, and take no file's name", (options) => {
  const command = new Command().argument("<file>").exitOverride();
  addFlags(command, "Model:", declarations);
  const words = Object.entries(options).flatMap(([name, value]) => flagWords(name, value));
  command.parse([...words, "data.csv"], { from: "user" });
  expect(pick(declarations, command.opts())).toEqual(options);
  expect(command.args).toEqual(["data.csv"]);
});
