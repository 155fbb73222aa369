// expected.R says where each number comes from.
import { expect, test } from "vitest";
import { type Estimate, type FitOptions, fit, loadModel, type Summary } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { estimatesOf, expectClose } from "../fit/support.js";
import cases from "./expected.json";

const survey = await readTable("test/inference/survey.csv");

function numbersOf(summary: Summary): Record<string, (number | undefined)[] | undefined> {
  const rows = [...estimatesOf(summary), ...(summary.scale ?? [])];
  const column = (key: keyof Estimate, from = rows) => from.map((row) => row[key] as number | undefined);
  const brant = summary.tests?.brant;
  return {
    estimate: column("estimate"),
    se: column("se"),
    lower: column("lower"),
    upper: column("upper"),
    effect: column("estimate", summary.marginalEffects),
    effectError: column("se", summary.marginalEffects),
    aic: [summary.aic],
    tests: summary.termTests?.map(({ statistic }) => statistic),
    wald: summary.waldTests?.map(({ statistic }) => statistic),
    vif: summary.vif?.map(({ vif }) => vif),
    brant: brant && [brant, ...brant.terms].map(({ statistic }) => statistic),
  };
}

test.each(cases)("$name", async ({ formula, options, expect: wanted }) => {
  const model = await fit(formula, survey, options as FitOptions);
  const got = numbersOf(model.summary());
  // A limit that does not exist is null in R's list, and has no key here.
  const filled = (values: (number | null | undefined)[] = []) => values.map((value) => value ?? 1e9);
  for (const [key, values] of Object.entries(wanted)) expectClose(filled(got[key]), filled(values), 2e-6);
  const loaded = loadModel(JSON.stringify(model));
  expect(loaded.summary()).toEqual(model.summary());
  expect(String(loaded)).not.toMatch(/NaN|undefined/);
});
