import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fit, loadModel } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";

const table = await readTable(readFileSync("examples/doses.csv"));

// From R's glm: the doses at which the Wald test of each probability has p = 0.05, by uniroot.
test.each(["log2(dose)", "log(dose)", "log10(dose)"])("%s gives Fieller's intervals, in doses", async (term) => {
  const model = await fit(`cbind(dead, alive) ~ ${term}`, table);
  const { doses = [] } = loadModel(JSON.parse(JSON.stringify(model))).summary().effectiveDoses ?? {};
  const expected = [1.0982331, 0.6606866, 1.5762578, 6.2006143, 4.8778599, 7.8948851, 35.008613, 24.268345, 58.67963];
  expect(doses.flatMap(({ estimate, lower, upper }) => [estimate, lower, upper])).toEqual(
    expected.map((value) => expect.closeTo(value, 4)),
  );
});

test("the model predicts each probability at its dose, also where the event grows rarer", async () => {
  const model = await fit("cbind(alive, dead) ~ dose", table, { link: "cloglog" });
  const { doses = [] } = model.summary().effectiveDoses ?? {};
  expect(doses).toHaveLength(3);
  for (const { probability, estimate, lower, upper } of doses) {
    expect(model.predictProba([{ dose: estimate }])[0][1]).toBeCloseTo(probability, 9);
    expect(lower < estimate && estimate < upper).toBe(true);
  }
});

test("a dose without a clear effect has none", async () => {
  const flat = [1, 2, 3].map((dose) => ({ dose, dead: 5 + Number(dose === 3), alive: 5 }));
  expect((await fit("cbind(dead, alive) ~ dose", flat)).summary().effectiveDoses).toBeUndefined();
});
