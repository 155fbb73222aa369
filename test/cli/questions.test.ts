import { expect, test } from "vitest";
import { file, json, read, run, simulate } from "./run.js";

const data = file("doses.csv", ["dose,town,cured", ...simulate(300).map(String)]);
run(["fit", data, "cured ~ dose", "--save", "small.json"]);
const fitted = json([
  "fit",
  data,
  "cured ~ dose + town",
  "--save",
  "large.json",
  "--margins",
  "town",
  "--margins",
  "dose=0,1",
]);

test("fit --margins gives each column's standardised risks", () => {
  expect(fitted.margins.map(({ over }) => over)).toEqual(["town", "dose"]);
  expect(fitted.margins[1].levels.map(({ value }) => value)).toEqual([0, 1]);
  expect(run(["fit", data, "cured ~ town", "--margins", "town"]).stdout).toMatch(
    /Standardised risks by town.*Differences from.*Ratios to/s,
  );
});

test("compare tests the added term", () => {
  expect(json(["compare", "small.json", "large.json"]).p).toBeCloseTo(fitted.termTests[1].p, 8);
  expect(run(["compare", "small.json", "large.json"]).stdout).toMatch(/small\.json +cured ~ dose.*Likelihood ratio/s);
  expect(run(["compare", "small.json", "large.json", "--no-nested"]).stdout).toContain("no test");
});

test("predict --interval puts limits around the event's probability", () => {
  const [header, first] = run(["predict", "large.json", data, "--interval"]).stdout.split("\n");
  expect(header).toMatch(/probability_1,se_1,lower_1,upper_1$/);
  const [probability, , lower, upper] = first.split(",").slice(-4).map(Number);
  expect(lower).toBeLessThan(probability);
  expect(upper).toBeGreaterThan(probability);
  expect(run(["predict", "large.json", data, "--confidence", "0.9"]).stderr).toContain("needs --interval");
});

test("fit --validate and evaluate --curves print their tables", () => {
  expect(json(["fit", data, "cured ~ dose", "--validate", "10"]).validation.resamples).toBe(10);
  expect(run(["fit", data, "cured ~ dose", "--validate", "10"]).stdout).toMatch(
    /Internal validation.*Calibration slope/s,
  );
  expect(run(["evaluate", "large.json", data, "--curves"]).stdout).toMatch(
    /AUC, lower limit.*Calibration slope.*Net benefit/s,
  );
});

test("--contrast compares two rows, of a new model or a saved one", () => {
  const flags = ["--contrast", "dose=2,town=Oslo vs dose=0,town=Lima"];
  const [, dose, town] = fitted.coefficients;
  const [contrast] = json(["summary", "large.json", ...flags]).contrasts;
  expect(contrast.estimate).toBeCloseTo(2 * dose.estimate + town.estimate, 10);
  expect(run(["fit", data, ...flags]).stdout).toMatch(/Contrasts\n.*Odds ratio.*\n.*\n +dose=2,town=Oslo vs/);
  expect(run(["summary", "large.json", "--contrast", "dose=2"]).status).toBe(2);
});

test("a typed number may be spelt in any way, and a level that looks like one stays text", () => {
  const coded = file("coded.csv", [
    "dose,site,cured",
    ...simulate(300).map(([dose, , cured], row) => String([dose, ["007", "x", "Infinity"][row % 3], cured])),
  ]);
  const answers = (half: string, one: string) => {
    const flags = ["--contrast", `dose=${one},site=007 vs dose=${half},site=Infinity`];
    flags.push("--margins", `dose=${half},${one}`, "--plot", "effect:site=site.svg", "--at", `dose=${half}`);
    const { contrasts, margins } = json(["fit", coded, "cured ~ dose + site", "--types", "site=text", ...flags]);
    return [contrasts[0].estimate, margins, read("site.svg")];
  };
  expect(answers("0.50", "1.0")).toEqual(answers("0.5", "1"));
});
