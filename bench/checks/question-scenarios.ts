// The limits of predictInterval and margins, for the simulation of coverage.
import { independent, type Scenario, scoreOf, surveyed, thresholds } from "./scenarios.js";

const logistic = (score: number): number => 1 / (1 + Math.exp(-score));

/** The true probability of a binary model's event, or of an ordinal model's middle level. */
function probabilityOf(model: "binary" | "ordinal", x: number, g: number): number {
  const score = scoreOf({ x, g }, model);
  return model === "binary" ? logistic(score) : logistic(thresholds[1] - score) - logistic(thresholds[0] - score);
}

/** A margin is a mean over the sample's own rows, so its true value is too. */
function asking(model: "binary" | "ordinal", scenario: Scenario): Scenario {
  const claims: Scenario["claims"] = async (fitted, rows) => {
    const { margins } = await import("fastlogit");
    const { levels, differences, ratios } = await margins(fitted, rows, { over: "g" });
    const meanAt = (g: number): number =>
      rows.reduce((sum, { x, w = 1 }) => sum + w * probabilityOf(model, x, g), 0) /
      rows.reduce((sum, { w = 1 }) => sum + w, 0);
    const index = model === "binary" ? 0 : 1;
    return [
      { ...fitted.predictInterval([{ x: 1.5, g: 1 }]).flat()[index], truth: probabilityOf(model, 1.5, 1) },
      { ...levels[index], truth: meanAt(0) },
      { ...differences[index], truth: meanAt(1) - meanAt(0) },
      { ...ratios[index], truth: meanAt(1) / meanAt(0) },
    ];
  };
  return { ...scenario, name: `predictInterval and margins, ${scenario.name}`, truth: {}, claims };
}

export const questionScenarios: Scenario[] = [
  asking("binary", independent("binary", 500, { model: "binary" })),
  asking("ordinal", independent("ordinal", 500, { model: "ordinal" })),
  asking("binary", surveyed("binary")),
];
