// From linear predictors to probabilities or means, in SQL.

import type { ModelParameters } from "../model/parameters.js";
import { caseOf, clamped, folded, literal, polynomial, sumOf } from "./arithmetic.js";
import type { Dialect } from "./dialects.js";

/** Gives some values a step of their own, in which they are computed once. Returns their names, for the next step. */
export type Step = (values: string[]) => string[];

/** PostgreSQL throws where e^x overflows or underflows. */
const MOST_EXPONENT = 700;

const exponential = (x: string): string => `exp(${clamped(x, -MOST_EXPONENT, MOST_EXPONENT)})`;
const doubleExponential = (x: string): string => exponential(`(0 - ${exponential(x)})`);

/** Hart's rational approximation 5666 to the normal tail over e^(-x² / 2), by rising power. The error is below 1e-15. */
const NORMAL_TAIL = {
  numerator: [
    220.206867912376, 221.213596169931, 112.079291497871, 33.912866078383, 6.37396220353165, 0.700383064443688,
    0.0352624965998911,
  ],
  denominator: [
    440.413735824752, 793.826512519948, 637.333633378831, 296.564248779674, 86.7807322029461, 16.064177579207,
    1.75566716318264, 0.0883883476483184,
  ],
  /** The tail underflows soon after. */
  farthest: 37,
};

function normalCdf(x: string): string {
  const size = clamped(`abs(${x})`, 0, NORMAL_TAIL.farthest);
  const [above, below] = [NORMAL_TAIL.numerator, NORMAL_TAIL.denominator].map((each) =>
    polynomial(size, each.map(literal)),
  );
  const tail = `exp(-0.5 * ${size} * ${size}) * ${above} / ${below}`;
  return caseOf([[`${x} < 0`, tail]], `1 - ${tail}`);
}

/** The inverse of each link, by its name. */
const INVERSES: Record<string, (eta: string) => string> = {
  identity: (eta) => eta,
  log: exponential,
  logit: (eta) => `1 / (1 + ${exponential(`(0 - ${eta})`)})`,
  probit: normalCdf,
  cloglog: (eta) => `1 - ${doubleExponential(eta)}`,
  loglog: (eta) => doubleExponential(`(0 - ${eta})`),
  cauchit: (eta) => `0.5 + atan(${eta}) / ${literal(Math.PI)}`,
};

/** The largest linear predictor is taken from each, so that no exponential overflows. */
function softmax(linearPredictors: string[], step: Step, { greatest }: Dialect): string[] {
  const [largest, ...etas] = step([folded(linearPredictors, greatest), ...linearPredictors]);
  const odds = step(etas.map((eta) => exponential(`(${eta} - ${largest})`)));
  const [total, ...shares] = step([sumOf(odds), ...odds]);
  return shares.map((share) => `${share} / ${total}`);
}

/** P(outcome <= j) = F((threshold j - η) / scale). Where the lines of nominal terms cross, there is no prediction. */
function ordinal({ family, intercepts }: ModelParameters, etas: string[], step: Step): string[] {
  const scale = family.hasScale ? ` / ${exponential(etas[intercepts.length])}` : "";
  const cuts = step(Array.from(intercepts, (cut, j) => `(${literal(cut)} - ${etas[family.hasScale ? j : 0]})${scale}`));
  const below = step(cuts.map(INVERSES[family.link.name]));
  const crossings = below.slice(1).map((upper, j): [string, string] => [`${upper} < ${below[j]}`, "NULL"]);
  const cumulative = ["0", ...below, "1"];
  return cumulative.slice(1).map((upper, j) => caseOf(family.hasScale ? crossings : [], `${upper} - ${cumulative[j]}`));
}

/** The probability of each level, or the mean, in terms of the last step's names. */
export function sqlFittedValues(
  parameters: ModelParameters,
  linearPredictors: string[],
  step: Step,
  dialect: Dialect,
): string[] {
  const { family, event } = parameters;
  const etas = step(linearPredictors);
  if (family.isShiftInvariant) return softmax(etas, step, dialect);
  if (family.hasThresholds) return ordinal(parameters, etas, step);
  const means = etas.map(INVERSES[family.link.name]);
  if (event === undefined) return means;
  return event === 1 ? [`1 - (${means[0]})`, means[0]] : [means[0], `1 - (${means[0]})`];
}
