import { numbersTable } from "../data/factor-tables.js";
import { fastlogit, systemR } from "../race/sides.js";
import { compare, type Suite } from "./suite.js";

/** The bootstrap's optimism. The corrected AUCs agree but for the draws. */
export const validate: Suite = async function* (settings) {
  const { path, numbers } = numbersTable(5000, 20);
  const options = { resamples: 200 };
  yield compare(
    {
      work: "validate, 200 resamples",
      request: { data: path(settings), formula: `y ~ ${numbers.join(" + ")}` },
      ours: fastlogit("table-validate", options),
      peers: [{ ...systemR("rms-validate"), options }],
      target: 10,
      assess: (auc: number) => ({ checks: { auc } }),
    },
    settings,
  );
};
