// Known models under each study design, for the simulation of coverage.
import { drawCount } from "../data/outcomes.js";
import type { Random } from "../data/random.js";
import { predictors, repeat, type Scenario, scoreOf, slopes, thresholds, truths } from "./scenarios.js";
import { drawOutcome } from "./simulation.js";

type GroupedModel = "binary" | "ordinal" | "poisson";

function outcomeAt(random: Random, model: GroupedModel, score: number): number {
  return model === "poisson"
    ? drawCount(random, Math.exp(score))
    : drawOutcome(random, { model, link: "logit", thresholds }, [score]);
}

const trials: Scenario = {
  name: "cbind(), 20 rows of 25 trials",
  formula: "cbind(y, 25 - y) ~ x + g",
  options: { model: "binary" },
  truth: truths.binary,
  sample: (random) =>
    repeat(20, () => {
      const row = predictors(random);
      return {
        ...row,
        y: repeat(25, () => outcomeAt(random, "binary", scoreOf(row, "binary"))).filter(Boolean).length,
      };
    }),
};

/** Each set's intercept goes with its mean of x, so a model without the sets is confounded. */
function matched(sets: number, size: number, isControl = false): Scenario {
  const drawSet = (random: Random, id: number) => {
    const shared = random.normal();
    return repeat(size, () => {
      const { x, g } = predictors(random);
      const row = { x: x + shared, g };
      return { ...row, id, y: outcomeAt(random, "binary", scoreOf(row, "binary") - 1.5 * shared) };
    });
  };
  return {
    name: `${sets} matched sets of ${size}, ${isControl ? "no correction" : "strata()"}`,
    ...(!isControl && { formula: "y ~ x + g + strata(id)" }),
    options: { model: "binary" },
    truth: slopes,
    sample: (random) => repeat(sets, (id) => drawSet(random, id)).flat(),
    isControl,
  };
}

/** The rows of a group share g. The standard deviation's own limits come with full inference. */
function randomIntercept(model: GroupedModel, groups: number, size: number, sd: number): Scenario {
  const like = model === "ordinal" ? model : "binary";
  const drawGroup = (random: Random, id: number) => {
    const [{ g }, intercept] = [predictors(random), sd * random.normal()];
    return repeat(size, () => {
      const row = { x: random.normal(), g };
      return { ...row, id, y: outcomeAt(random, model, scoreOf(row, like) + intercept) };
    });
  };
  return {
    name: `${model}, a random intercept of sd ${sd}, ${groups} groups of ${size}`,
    formula: "y ~ x + g + (1 | id)",
    options: { model, inference: "full" },
    truth: { ...truths[like], sd },
    sample: (random) => repeat(groups, (id) => drawGroup(random, id)).flat(),
  };
}

/**
 * Units share g and a quarter of a standard normal noise's variance, so the probit holds for each row. Rows are taken more
 * often in later strata, and if their outcome is high. `d` marks a subgroup that a third of the units lack.
 */
function survey(model: "binary" | "ordinal" | "linear", subset?: string): Scenario {
  const drawUnit = (random: Random, stratum: number, unit: number) => {
    const [{ g }, shared, hasSubgroup] = [predictors(random), random.normal(), random.chance(2 / 3)];
    return repeat(25, () => ({ x: random.normal(), g })).flatMap((row) => {
      const latent = scoreOf(row, model) + shared / 2 + Math.sqrt(0.75) * random.normal();
      const y =
        model === "linear" ? latent : (model === "binary" ? [0] : thresholds).filter((cut) => latent > cut).length;
      const chance = 0.2 + stratum / 100 + 0.3 * Number(y >= 1);
      const d = Number(hasSubgroup && random.chance(0.7));
      return random.chance(chance) ? [{ ...row, y, d, stratum, unit, w: 1 / chance }] : [];
    });
  };
  const design = { weights: "w", cluster: "unit", surveyStrata: "stratum", subset };
  return {
    name: `${model}, a survey of 30 strata of 4 units${subset ? ", a subgroup" : ""}`,
    options: { model, ...(model !== "linear" && { link: "probit" }), ...design },
    truth: truths[model],
    sample: (random) => repeat(120, (k) => drawUnit(random, k >> 2, k & 3)).flat(),
  };
}

export const designScenarios: Scenario[] = [
  trials,
  matched(400, 2),
  matched(50, 10),
  randomIntercept("binary", 150, 4, 1.5),
  randomIntercept("binary", 60, 15, 0.7),
  randomIntercept("ordinal", 80, 6, 1),
  randomIntercept("poisson", 80, 5, 0.6),
  survey("binary"),
  survey("binary", "d == 1"),
  survey("ordinal"),
  survey("linear"),
  matched(50, 10, true),
];
