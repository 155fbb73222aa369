// Random studies of each design, for the differential test.

import type { FitOptions } from "fastlogit";
import { drawCount } from "../data/outcomes.js";
import { Random } from "../data/random.js";
import { repeat } from "./scenarios.js";
import { drawOutcome, type Link } from "./simulation.js";

type Row = Record<string, number | string | null>;

/** The arguments of one call of `fit`, and what R's driver needs beside them. */
export interface DesignProblem {
  design: "trials" | "matched" | "random" | "survey";
  formula: string;
  /** The right side without the sets or the random intercept. */
  terms: string;
  rows: Row[];
  options: FitOptions;
}

const THRESHOLDS = [-1, 0.2, 1.4];

const between = (random: Random, low: number, high: number): number =>
  low + Math.floor((high - low + 1) * random.uniform());

/** Groups of rows with predictors, of which `level` is constant within each. `eta` has the group's own intercept. */
function drawGroups(random: Random, count: number, largest: number, sd: number) {
  const [slope, shift] = [random.pick([0.3, 0.8, 1.5]), random.pick([-1.5, 0, 0.5])];
  const hasOffset = random.chance(0.3);
  const terms = [random.pick(["x", "x + f", "x + f + level", "x * f", "x * level", "raw + f"])];
  const rows = repeat(count, (id) => {
    const [level, intercept] = [random.normal(), sd * random.normal()];
    return repeat(between(random, 1, largest), () => {
      const [x, f, o] = [random.normal(), random.pick(["a", "b", "c"]), hasOffset ? random.normal() / 2 : 0];
      const eta = shift + intercept + slope * x + 0.4 * level + 0.6 * Number(f === "b") + o;
      return { id, x, raw: 50 + 10 * x, f, level, o, eta };
    });
  });
  return { rows: rows.flat(), terms: [...terms, ...(hasOffset ? ["offset(o)"] : [])].join(" + ") };
}

function outcomeOf(random: Random, model: FitOptions["model"], link: Link, eta: number): number {
  if (model === "poisson") return drawCount(random, Math.exp(Math.min(eta, 7)));
  return drawOutcome(random, { model: model as "binary", link, thresholds: THRESHOLDS }, [eta]);
}

function trials(random: Random): DesignProblem {
  const { rows, terms } = drawGroups(random, between(random, 15, 40), 2, 0);
  const link = random.pick(["logit", "probit", "cloglog"] as const);
  const counted = rows.map((row) => {
    const n = between(random, 0, 40);
    return { ...row, n, y: repeat(n, () => outcomeOf(random, "binary", link, row.eta)).filter(Boolean).length };
  });
  const options = { link, information: "expected" } as const;
  return { design: "trials", formula: `cbind(y, n - y) ~ ${terms}`, terms, rows: counted, options };
}

function matched(random: Random): DesignProblem {
  const [count, largest] = random.pick([
    [150, 3],
    [60, 6],
    [20, 20],
    [4, 120],
    [12, 5],
  ]);
  const { rows, terms } = drawGroups(random, count, largest, 1);
  const drawn = rows.map((row) => ({ ...row, y: outcomeOf(random, "binary", "logit", row.eta) }));
  return { design: "matched", formula: `y ~ ${terms} + strata(id)`, terms, rows: drawn, options: {} };
}

function randomIntercept(random: Random): DesignProblem {
  const model = random.pick(["binary", "ordinal", "poisson"] as const);
  const link = model === "poisson" ? undefined : random.pick(["logit", "logit", "probit", "cloglog"] as const);
  const [count, largest] = random.pick([
    [80, 4],
    [30, 12],
    [8, 60],
  ]);
  const { rows, terms } = drawGroups(random, count, largest, random.pick([0, 0.3, 1, 2]));
  const drawn = rows.map((row) => ({ ...row, y: outcomeOf(random, model, link ?? "logit", row.eta) }));
  // A count that happens to be only 0 or 1 would get sandwich errors.
  const options = { model, link, covariance: "model" } as const;
  return { design: "random", formula: `y ~ ${terms} + (1 | id)`, terms, rows: drawn, options };
}

function survey(random: Random): DesignProblem {
  const model = random.pick(["binary", "binary", "poisson", "linear"] as const);
  const link = model === "binary" ? random.pick(["logit", "probit"] as const) : undefined;
  const strata = between(random, 3, 15);
  const { rows, terms } = drawGroups(random, 2 * strata + between(random, 15, 30), 25, 0.5);
  const drawn = rows.map((row) => ({
    ...row,
    stratum: `s${row.id % strata}`,
    unit: Math.floor(row.id / strata),
    w: Math.round(300 * Math.exp(random.normal() / 2)),
    y: outcomeOf(random, model, link ?? "logit", row.eta),
  }));
  const options: FitOptions = {
    model,
    link,
    information: "expected",
    surveyStrata: "stratum",
    weights: random.chance(0.85) ? "w" : undefined,
    cluster: random.chance(0.8) ? "unit" : undefined,
    subset: random.pick([undefined, "w > 280", "level > -0.6"]),
  };
  return { design: "survey", formula: `y ~ ${terms}`, terms, rows: drawn, options };
}

/** The designs take turns. Some problems have missing cells, and all have their rows in a random order. */
export function randomDesign(seed: number, index: number): DesignProblem {
  const random = new Random(seed * 1_000_003 + index);
  const problem = [matched, randomIntercept, survey, randomIntercept, trials][index % 5](random);
  const gapShare = random.pick([0, 0, 0.05]);
  const rows = Array.from(random.permutation(problem.rows.length), (k) => {
    const { eta: _, ...row } = problem.rows[k];
    return random.chance(gapShare) ? { ...row, x: null, raw: null } : row;
  });
  return { ...problem, rows };
}
