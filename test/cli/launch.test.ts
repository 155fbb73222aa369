import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("both launchers print the same", () => {
  const words = ["fit", "examples/iris.csv", "petal_width ~ petal_length"];
  const { bin } = JSON.parse(readFileSync("package.json", "utf8"));
  const [first, second] = [bin.fastlogit, "dist/cli.js"].map((path) =>
    execFileSync(process.execPath, [path, ...words], { encoding: "utf8" }),
  );
  expect(first).toMatch(/^Linear regression/);
  expect(second).toBe(first);
});
