import { normalCdf, normalDensity } from "../../core/distributions.js";
import { rootOf } from "../../core/roots.js";
import type { ProbabilityLink } from "./link.js";

/** F is the standard normal distribution function. */
export const probit: ProbabilityLink = {
  name: "probit",
  kernelId: 1,
  isLogConcave: true,
  apply: (probability) => rootOf((eta) => normalCdf(eta) - probability),
  inverse: normalCdf,
  complement: (eta) => normalCdf(-eta),
  derivative: normalDensity,
};
