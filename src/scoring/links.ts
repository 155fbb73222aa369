import { cauchyTail, exp, expm1, millsRatio } from "../core/elementary.js";
import { sigmoid } from "../core/logistic.js";

/** In the order of `Link` in assembly/losses/links.ts. */
export const LINKS = ["logit", "probit", "cloglog", "loglog", "cauchit"] as const;

/** The distribution function F that turns a score into a probability. */
export type Link = (typeof LINKS)[number];

/** The standard normal distribution function. */
export function normalCdf(x: number): number {
  const tail = exp(-0.5 * x * x - 0.9189385332046728) * millsRatio(Math.min(Math.abs(x), 99));
  return x < 0 ? tail : 1 - tail;
}

const cloglog = (x: number): number => -expm1(-exp(x));
const loglog = (x: number): number => exp(-exp(-x));
const cauchy = (x: number): number => (x < 0 ? cauchyTail(-x) : 1 - cauchyTail(x));

/** For each link, F(x) and 1 - F(-x). The second gives the upper tail without a subtraction. */
export const TAILS: Record<Link, [(x: number) => number, (x: number) => number]> = {
  logit: [sigmoid, sigmoid],
  probit: [normalCdf, normalCdf],
  cloglog: [cloglog, loglog],
  loglog: [loglog, cloglog],
  cauchit: [cauchy, cauchy],
};
