import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, json, run, STAGE } from "./run.js";

test("describe prints the table, gives its numbers, and writes it", () => {
  const { stdout } = run(["describe", STAGE, "--by", "sex", "--report", "first.docx"]);
  expect(stdout).toMatch(/Overall \(n = 400\) +female \(n = 207\) +male \(n = 193\) +SMD/);
  expect(readFileSync(join(folder, "first.docx"), "latin1")).toMatch(/^PK/);
  expect(json(["describe", STAGE, "--columns", "income"]).variables[0].overall.counts).toEqual([104, 130, 166]);
});
