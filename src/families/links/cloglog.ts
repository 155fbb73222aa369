import { exp, expm1, log, log1p } from "../../core/elementary.js";
import type { ProbabilityLink } from "./link.js";

const density = (eta: number): number => exp(eta - exp(eta));

/** The complementary log-log link: F(η) = 1 - exp(-e^η). */
export const cloglog: ProbabilityLink = {
  name: "cloglog",
  kernelId: 2,
  isLogConcave: true,
  apply: (probability) => log(-log1p(-probability)),
  inverse: (eta) => -expm1(-exp(eta)),
  complement: (eta) => exp(-exp(eta)),
  derivative: density,
};
