import type { FitOptions, Model as FittedModel } from "fastlogit";
import type { Random } from "../data/random.js";
import type { Model } from "../race/objective.js";
import type { ProblemOptions } from "./problems.js";
import { drawOutcome, links } from "./simulation.js";

/** The predictors of one simulated row: a normal one, and one that is 0 or 1. */
interface Predictors {
  x: number;
  g: number;
}

/** Confidence limits, and the value that they should hold. */
export interface Claim {
  lower?: number | undefined;
  upper?: number | undefined;
  truth: number;
}

/** A known model, a way to sample from it, and the options whose limits should then cover it. */
export interface Scenario {
  name: string;
  /** Default: `y ~ x + g`. */
  formula?: string;
  options: FitOptions;
  /** The true parameters, named as `parametersOf` names them; and `sd`, of a random intercept. */
  truth: Record<string, number>;
  sample(random: Random): Record<string, number>[];
  /** Further limits from a sample's model, each with its true value. */
  claims?(model: FittedModel, rows: Record<string, number>[]): Promise<Claim[]>;
  /** The limits are wrong for these data on purpose, to show that the simulation can tell. */
  isControl?: boolean;
}

export const slopes = { x: 0.6, g: -0.5 };
const intercept = 0.3;
export const thresholds = [-1, 0.4];
const cuts = { "0|1": thresholds[0], "1|2": thresholds[1] };
export const truths: Record<Model, Record<string, number>> = {
  binary: { "(Intercept)": intercept, ...slopes },
  linear: { "(Intercept)": intercept, ...slopes },
  ordinal: { ...cuts, ...slopes },
  multinomial: Object.fromEntries(
    Object.entries({ "(Intercept)": intercept, ...slopes }).flatMap(([term, value]) => [
      [`${term} for 1`, value],
      [`${term} for 2`, -value],
    ]),
  ),
};

export const predictors = (random: Random): Predictors => ({ x: random.normal(), g: Number(random.chance(0.5)) });
export const scoreOf = ({ x, g }: Predictors, model: Model) =>
  slopes.x * x + slopes.g * g + (model === "ordinal" ? 0 : intercept);
export const repeat = <T>(count: number, draw: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => draw(index));

function drawRow(random: Random, { model, link = "logit" }: ProblemOptions): Predictors & { y: number } {
  const row = predictors(random);
  const score = scoreOf(row, model);
  const scores = model === "multinomial" ? [0, score, -score] : [score];
  return { ...row, y: drawOutcome(random, { model, link, thresholds }, scores) };
}

export function independent(name: string, rows: number, options: ProblemOptions): Scenario {
  const sample = (random: Random) => repeat(rows, () => ({ ...drawRow(random, options) }));
  return { name: `${name}, ${rows} rows`, options, truth: truths[options.model], sample };
}

/** A survey that takes a row more often if its outcome and x are high, and weights it by the inverse of that chance. */
export function surveyed(model: Model): Scenario {
  const options = { model, weights: "w" };
  const sample = (random: Random) =>
    repeat(2000, () => drawRow(random, options)).flatMap((row) => {
      const chance = 0.15 + 0.3 * Number(row.y >= 1) + 0.2 * Number(row.x > 0);
      return random.chance(chance) ? [{ ...row, w: 1 / chance }] : [];
    });
  return { name: `${model}, sampling weights, about 800 rows`, options, truth: truths[model], sample };
}

/** A linear model whose noise grows with |x|. */
function unevenNoise(covariance: ProblemOptions["covariance"], rows: number): Scenario {
  const draw = (random: Random, row: Predictors) => ({
    ...row,
    y: scoreOf(row, "linear") + (0.5 + Math.abs(row.x)) * random.normal(),
  });
  return {
    name: `linear, uneven noise, ${covariance ?? "no correction"}, ${rows} rows`,
    options: { model: "linear", ...(covariance && { covariance }) },
    truth: truths.linear,
    sample: (random) => repeat(rows, () => draw(random, predictors(random))),
    isControl: !covariance,
  };
}

/** Rows of a cluster share g and half the variance of a standard normal noise, so the probit holds for each row. */
function clustered(model: "linear" | "binary" | "ordinal", isControl = false): Scenario {
  const drawCluster = (random: Random, id: number) => {
    const [{ g }, shared] = [predictors(random), random.normal()];
    return repeat(5, () => {
      const row = { x: random.normal(), g };
      const latent = scoreOf(row, model) + Math.SQRT1_2 * (shared + random.normal());
      const level = (model === "binary" ? [0] : thresholds).filter((cut) => latent > cut).length;
      return { ...row, id, y: model === "linear" ? latent : level };
    });
  };
  return {
    name: `${model}, 150 clusters of 5, ${isControl ? "no correction" : "cluster"}`,
    options: { model, ...(model !== "linear" && { link: "probit" }), ...(!isControl && { cluster: "id" }) },
    truth: truths[model],
    sample: (random) => repeat(150, (id) => drawCluster(random, id)).flat(),
    isControl,
  };
}

/** An ordinal logit model in which `cutOf` gives each threshold's distance from the row's score. */
function beyondParallel(
  option: "scale" | "nominal",
  truth: Scenario["truth"],
  cutOf: (row: Predictors, cut: number) => number,
): Scenario {
  const draw = (random: Random, row: Predictors) => {
    const truthOfRow = { model: "ordinal", link: "logit", thresholds: [cutOf(row, 0), cutOf(row, 1)] } as const;
    return { ...row, y: drawOutcome(random, truthOfRow, [0]) };
  };
  const sample = (random: Random) => repeat(800, () => draw(random, predictors(random)));
  return { name: `ordinal, ${option}, 800 rows`, options: { model: "ordinal", [option]: "g" }, truth, sample };
}

const logScale = 0.4;
const nominalSlopes = [0.3, -0.5];

export const scenarios: Scenario[] = [
  independent("linear", 12, { model: "linear" }),
  ...links.map((link) => independent(`binary, ${link}`, 500, { model: "binary", link })),
  ...links.map((link) => independent(`ordinal, ${link}`, 500, { model: "ordinal", link })),
  independent("ordinal, expected information", 500, { model: "ordinal", information: "expected" }),
  independent("multinomial", 500, { model: "multinomial" }),
  ...(["linear", "binary", "ordinal", "multinomial"] as const).map(surveyed),
  independent("binary, profile limits", 150, { model: "binary", interval: "profile" }),
  independent("ordinal, profile limits", 150, { model: "ordinal", interval: "profile" }),
  independent("binary, firth, profile limits", 50, { model: "binary", firth: true, interval: "profile" }),
  unevenNoise("hc0", 600),
  unevenNoise("hc1", 600),
  unevenNoise("hc3", 100),
  ...(["linear", "binary", "ordinal"] as const).map((model) => clustered(model)),
  beyondParallel("scale", { ...truths.ordinal, "scale g": logScale }, (row, cut) => {
    return (thresholds[cut] - scoreOf(row, "ordinal")) / Math.exp(logScale * row.g);
  }),
  beyondParallel(
    "nominal",
    { ...cuts, x: slopes.x, "g for 0|1": nominalSlopes[0], "g for 1|2": nominalSlopes[1] },
    ({ x, g }, cut) => thresholds[cut] - slopes.x * x - nominalSlopes[cut] * g,
  ),
  unevenNoise(undefined, 600),
  clustered("binary", true),
];
