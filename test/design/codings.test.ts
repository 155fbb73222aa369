import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { modelFrame } from "../../src/design/model-frame.js";
import { columnNames } from "../../src/design/names.js";
import { expectClose, rowsOf } from "./support.js";

const { table, cases } = JSON.parse(readFileSync(new URL("codings.json", import.meta.url), "utf8"));

for (const { formula, intercept, names, rows } of cases) {
  test(`${formula} is coded as R's model.matrix codes it`, () => {
    const frame = modelFrame(formula, table, {});
    const { design, matrix } = frame.learn();
    expect(frame.intercept).toBe(intercept);
    expect(columnNames(design)).toEqual(names);
    expectClose(rowsOf(matrix).flat(), rows.flat());
  });
}
