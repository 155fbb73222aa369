import { log, log1p } from "../../core/elementary.js";
import { sigmoid } from "../../core/logistic.js";
import type { ProbabilityLink } from "./link.js";

const density = (eta: number): number => sigmoid(eta) * sigmoid(-eta);

/** F(η) = 1 / (1 + e^-η). */
export const logit: ProbabilityLink = {
  name: "logit",
  kernelId: 0,
  isLogConcave: true,
  apply: (probability) => log(probability) - log1p(-probability),
  inverse: sigmoid,
  complement: (eta) => sigmoid(-eta),
  derivative: density,
};
