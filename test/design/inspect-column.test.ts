import { expect, test } from "vitest";
import { fit, inspectColumn, loadModel } from "../../src/index.js";
import { read } from "../io/support.js";

test("a column is inspected as a fit would see it", async () => {
  const table = await read("age,status\n31,case\nk.A.,Control\n45,control\n-9,control\n52,?\n60,case\n");
  expect(inspectColumn(table, "age").info.hasStrayText).toBe(true);
  const age = inspectColumn(table, "age", { missingValues: ["k.A.", -9] });
  expect(age.cells).toEqual([31, null, 45, null, 52, 60]);
  expect(age.info.problem).toBeUndefined();

  expect(inspectColumn(table, "status", { missingValues: ["?"] }).levels).toEqual(["Control", "case", "control"]);
  expect(inspectColumn(table, "status", { missingValues: ["?"], similarLevels: "merge" })).toMatchObject({
    cells: ["case", "control", "control", "control", null, "case"],
    levels: ["case", "control"],
    event: "case",
  });
  expect(() => inspectColumn(table, "agee")).toThrow('Did you mean "age"?');
});

test.each([100, 101, 150])("of %i levels and a blank, at most 100 are listed", async (count) => {
  const table = await read(`x,y\n,0\n${Array.from({ length: count }, (_, row) => `${row},1`).join("\n")}`);
  expect(inspectColumn(table, "x").levels?.length).toBe(count > 100 ? undefined : count);
});

test("a model names the columns that a prediction reads", async () => {
  const rows = Array.from({ length: 40 }, (_, row) => ({
    a: row + 1,
    b: row % 3,
    t: 1 + (row % 4),
    w: 0.5,
    y: row % 5,
  }));
  const model = await fit("y ~ log(a) + a:factor(b) + offset(log(t))", rows, { model: "poisson", weights: "w" });
  expect(loadModel(JSON.stringify(model)).predictorColumns).toEqual(["a", "b", "t"]);
});
