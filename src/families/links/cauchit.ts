import { cauchyTail } from "../../core/elementary.js";
import { rootOf } from "../../core/roots.js";
import type { ProbabilityLink } from "./link.js";

const cauchyCdf = (eta: number): number => (eta < 0 ? cauchyTail(-eta) : 1 - cauchyTail(eta));
const density = (eta: number): number => 1 / (Math.PI * (1 + eta * eta));

/** F(η) = 1/2 + atan(η) / π. Its heavy tails can give the likelihood several maxima. */
export const cauchit: ProbabilityLink = {
  name: "cauchit",
  kernelId: 4,
  isLogConcave: false,
  apply: (probability) => rootOf((eta) => cauchyCdf(eta) - probability),
  inverse: cauchyCdf,
  complement: (eta) => cauchyCdf(-eta),
  derivative: density,
};
