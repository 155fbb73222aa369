import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fit, loadModel } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";

const cohort = await readTable(readFileSync("examples/cohort.csv"));
const flowing = (model: object): string => String(model).replace(/\s+/g, " ");

// From R: glm(y ~ 1), add1(test = "Rao") and anova(test = "Rao").
test("Block 0 has the constant and the score tests, also after loading", async () => {
  const model = await fit("death ~ age + smoking", cohort, { style: "spss" });
  const text = flowing(loadModel(JSON.parse(JSON.stringify(model))));
  expect(text).toContain("Constant -1.160 .061 366.755 1 <.001 .313");
  expect(text).toContain("age 102.162 1 <.001 smoking 31.235 2 <.001 [smoking=current] 29.591 1 <.001");
  expect(text).toContain("Overall Statistics 132.987 3 <.001");
});

test("the score tests do not depend on a column's origin, or count an aliased one", async () => {
  const model = await fit("death ~ I(age + 1e9) + smoking + I(2 * age)", cohort, { style: "spss" });
  expect(model.summary().scoreTests?.overall).toMatchObject({ statistic: expect.closeTo(132.987292, 4), df: 3 });
});

test("they are left out where they would not hold", async () => {
  for (const more of [{ covariance: "hc0" }, { link: "probit" }, { intercept: false }] as const) {
    expect(flowing(await fit("death ~ age", cohort, { style: "spss", ...more }))).not.toContain("Block 0");
  }
});

// From R: the deviances of nnet::multinom with and without the intercept.
test("NOMREG tests the intercept, unless a factor would take its place", async () => {
  const alone = await fit("smoking ~ age", cohort, { style: "spss" });
  expect(flowing(alone)).toMatch(/Intercept [\d.]+ 16\.431 2 <\.001 age/);
  const beside = await fit("smoking ~ age + sex", cohort, { style: "spss" });
  expect(flowing(beside)).toMatch(/Intercept [\d.]+ \.000 0 \. age/);
});
