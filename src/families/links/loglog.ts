import { log } from "../../core/elementary.js";
import { cloglog } from "./cloglog.js";
import type { ProbabilityLink } from "./link.js";

/** F(η) = exp(-e^-η), the mirror image of the complementary log-log link. */
export const loglog: ProbabilityLink = {
  name: "loglog",
  kernelId: 3,
  isLogConcave: true,
  apply: (probability) => -log(-log(probability)),
  inverse: (eta) => cloglog.complement(-eta),
  complement: (eta) => cloglog.inverse(-eta),
  derivative: (eta) => cloglog.derivative(-eta),
};
