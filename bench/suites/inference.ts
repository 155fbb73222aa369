import { mixedCsv, mixedFormula } from "../data/tables.js";
import { fastlogit, systemR } from "../race/sides.js";
import { compare, type Suite } from "./suite.js";

const peers = [
  ["binary", systemR("glm-drop1")],
  ["ordinal", systemR("clm-drop1")],
] as const;

/** A fit with its whole summary and a test of each term. The log-likelihoods show that the models are the same. */
export const inference: Suite = async function* (settings) {
  for (const [model, peer] of peers) {
    yield compare(
      {
        work: `full inference, ${model}`,
        request: { data: mixedCsv(model, 100_000, settings), formula: mixedFormula, model },
        ours: fastlogit("table", { inference: "full" }),
        peers: [peer],
        assess: (logLik: number) => ({ checks: { logLik } }),
      },
      settings,
    );
  }
};
