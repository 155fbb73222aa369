// Poisson regression on the predictors of `tall` and of `table`.
import { correlated, recipe, scored } from "../data/datasets.js";
import { countTable } from "../data/factor-tables.js";
import { countOutcome } from "../data/outcomes.js";
import { runtimes } from "../race/runtimes.js";
import { fastlogit, glum, sklearn } from "../race/sides.js";
import type { Workload } from "../race/workloads.js";
import { compare, type Suite } from "./suite.js";
import { requestOf } from "./tables.js";
import { workloadSuite } from "./workload.js";

const TARGET = 3;

const cholesky = sklearn("poisson", { solver: "newton-cholesky" });

const tall: Workload = {
  data: recipe(1_000_000, correlated(50), scored(countOutcome, 1)),
  problem: () => ({ model: "poisson", l2: 1e-6 }),
  gap: 1e-6,
  target: TARGET,
  peers: [
    [sklearn("poisson", { solver: "lbfgs" }), 1e-3],
    [cholesky, 1e-2],
    [glum, 1e-2],
  ],
  reference: [cholesky, 1e-10],
};

/** scikit-learn gives no standard errors, and its time includes the one-hot encoding. */
const table: Suite = async function* (settings) {
  yield compare(
    {
      work: "poisson-table",
      request: { ...requestOf(countTable, "y", settings), model: "poisson" },
      ours: fastlogit("table", { inference: "coefficients" }),
      peers: [
        { name: "glum", runtime: runtimes.python, task: "glum-table" },
        sklearn("poisson-table", { solver: "newton-cholesky" }),
        // Its default tolerance stops short of the maximum.
        sklearn("poisson-table", { solver: "lbfgs", tol: 1e-5 }),
      ],
      target: TARGET,
      assess: (logLik: number) => ({ checks: { logLik } }),
    },
    settings,
  );
};

/** The benchmarks of counts, by name. */
export const poissonSuites: Record<string, Suite> = {
  "poisson-tall": workloadSuite("poisson-tall", tall),
  "poisson-table": table,
};
