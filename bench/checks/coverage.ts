import { attempt } from "../attempt.js";
import { scaledRows } from "../data/datasets.js";
import { Random } from "../data/random.js";
import type { Suite } from "../suites/suite.js";
import { parametersOf } from "./answers.js";
import type { Claim, Scenario } from "./scenarios.js";

/** How often the 95% limits hold the true value. Each row shows its scenario's worst parameter. */
export const coverageOf = (scenarios: Scenario[]): Suite =>
  async function* (settings) {
    const samples = scaledRows(2000, settings);
    // Three and a half standard errors of the simulation, since over a hundred parameters are tried, and half a point
    // because most limits are exact only in large samples.
    const margin = 3.5 * Math.sqrt((95 * 5) / samples) + 0.5;
    for (const [index, scenario] of scenarios.entries()) {
      const random = new Random(settings.seed * 1000 + index);
      const shares = await attempt(scenario.name, () => coveredShares(scenario, random, samples));
      if (!shares) continue;
      const [value] = shares.toSorted((one, other) => Math.abs(other - 95) - Math.abs(one - 95));
      const [floor, limit] = scenario.isControl ? [0, 95 - margin] : [95 - margin, 95 + margin];
      if (value < floor || value > limit) process.exitCode = 1;
      const range = `${Math.min(...shares).toFixed(1)} to ${Math.max(...shares).toFixed(1)}%`;
      yield {
        work: scenario.name,
        value,
        unit: "%",
        floor,
        limit,
        note: scenario.isControl ? `a control; ${range}` : range,
      };
    }
  };

/** For each parameter, the percentage of samples whose limits hold it. A limit that is left out holds nothing. */
async function coveredShares(scenario: Scenario, random: Random, samples: number): Promise<number[]> {
  const { formula = "y ~ x + g", options, truth, sample } = scenario;
  const { fit } = await import("fastlogit");
  const covered: number[] = [];
  for (let done = 0; done < samples; done++) {
    const rows = sample(random);
    const model = await fit(formula, rows, { inference: "coefficients", ...options });
    const summary = model.summary();
    const limits = new Map<string, Omit<Claim, "truth"> | undefined>([
      ...parametersOf(summary),
      ["sd", summary.random],
    ]);
    const claims: Claim[] = [
      ...Object.entries(truth).map(([name, value]) => ({ ...limits.get(name), truth: value })),
      ...((await scenario.claims?.(model, rows)) ?? []),
    ];
    for (const [k, { lower = Infinity, upper = -Infinity, truth: value }] of claims.entries())
      covered[k] = (covered[k] ?? 0) + Number(lower <= value && value <= upper);
  }
  return covered.map((count) => (100 * count) / samples);
}
