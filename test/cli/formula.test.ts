import { expect, test } from "vitest";
import { file, json, run, simulate } from "./run.js";

const data = file("names.csv", ["Dose (mg),C++ use,cured", ...simulate(80).map((row) => row.join(","))]);

test.each(["cured ~ a +  + b", "cured ~  + b"])("refuses %j, from which a shell took a back-quoted name", (formula) => {
  const { status, stderr } = run(["fit", data, formula]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/lacks a term.*single quotes/);
});

test("sees no gap within a name", () => {
  expect(json(["fit", data, "cured ~ `Dose (mg)` + `C++ use`"]).coefficients).toHaveLength(3);
});

test.each([[[]], [["--stream"]]])("shows how to write a name that needs back quotes, with %j", (flags) => {
  expect(run(["fit", data, "cured ~ Dose (mg)", ...flags]).stderr).toMatch("Write the column as `Dose (mg)`");
  expect(run(["fit", data, "cured ~ `Dose (mg)` + town", ...flags]).stderr).not.toMatch("back quotes");
});
