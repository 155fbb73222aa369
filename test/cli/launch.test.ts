import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { run, STAGE } from "./run.js";

test("V8 accepts the build's bytecode", () => {
  const [bytecode] = readdirSync("dist/cli").filter((name) => name.endsWith(".bin"));
  // In a process of its own, since bytecode is refused under other flags.
  const check = `const { readFileSync } = fs;
    const cachedData = readFileSync("dist/cli/${bytecode}");
    new vm.Script(readFileSync("dist/cli/command.js", "latin1"), { cachedData }).cachedDataRejected`;
  expect(execFileSync(process.execPath, ["--print", check], { encoding: "utf8" }).trim()).toBe("false");
});

test("both launchers print the same, and V8 does not complain of a flag", () => {
  const words = ["fit", "examples/iris.csv", "petal_width ~ petal_length"];
  const { bin } = JSON.parse(readFileSync("package.json", "utf8"));
  const [first, second] = [bin.fastlogit, "dist/cli.js"].map((path) =>
    execFileSync(process.execPath, [path, ...words], { encoding: "utf8" }),
  );
  expect(first).toMatch(/^Linear regression/);
  expect(second).toBe(first);
  expect(run(["fit", STAGE, "sex ~ stage"]).stderr).not.toMatch(/flag/i);
});
