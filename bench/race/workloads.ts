import type { DatasetName, Recipe } from "../data/datasets.js";
import type { Dataset } from "../data/matrix.js";
import type { Side } from "./driver.js";
import { largestUsefulPenalty, type Problem } from "./objective.js";
import { fastglm, glum, intel, sklearn, statsmodels, systemR } from "./sides.js";

/** A peer, and the tolerance at which the search for its loosest one starts. A direct solver has none. */
export type Entrant = [peer: Side, tolerance?: number];

/** A race at equal accuracy. */
export interface Workload {
  data: DatasetName | Recipe;
  problem(dataset: Dataset): Problem;
  /** The most that (objective - optimum) / optimum may be. */
  gap: number;
  /** Whether the fit includes standard errors. */
  errors?: boolean;
  /** The least that the fastest peer's time over ours should be. */
  target: number;
  peers: Entrant[];
  /** The tight run that finds the optimum, in f64. */
  reference: Entrant;
}

/** scikit-learn's default solver. */
export const lbfgs = sklearn("logistic", { solver: "lbfgs" });
/** scikit-learn's Newton method with the whole Hessian. */
export const cholesky = sklearn("logistic", { solver: "newton-cholesky" });
/** scikit-learn's Newton method with conjugate gradients. */
export const newtonCg = sklearn("logistic", { solver: "newton-cg" });
/**
 * liblinear penalises the intercept. Here that is small and costs far less than the gap, whereas a larger
 * `intercept_scaling` would slow the dual solver several times.
 */
export const liblinear = (dual: boolean) => sklearn("logistic", { solver: "liblinear", dual });

/** The twelve races that bench/README.md describes. */
export const workloads = {
  tall: {
    data: "tall",
    problem: () => ({ model: "binary", l2: 1e-6 }),
    gap: 1e-6,
    target: 4,
    peers: [
      [intel("logistic"), 100],
      [lbfgs, 1e-4],
    ],
    reference: [cholesky, 1e-10],
  },
  raw: {
    data: "raw",
    problem: () => ({ model: "binary" }),
    gap: 1e-10,
    errors: true,
    target: 5,
    peers: [
      [cholesky, 1e-2],
      [fastglm, 1e-4],
    ],
    reference: [fastglm, 1e-13],
  },
  rare: {
    data: "rare",
    problem: () => ({ model: "binary", l2: 2e-6 }),
    gap: 1e-6,
    target: 6,
    peers: [
      [glum, 3e-5],
      [cholesky, 1e-4],
    ],
    reference: [cholesky, 1e-11],
  },
  embeddings: {
    data: "embeddings",
    problem: () => ({ model: "binary", l2: 1e-6 }),
    gap: 1e-6,
    target: 4,
    peers: [
      [intel("logistic"), 0.1],
      [cholesky, 1e-3],
    ],
    reference: [cholesky, 1e-10],
  },
  text: {
    data: "text",
    problem: () => ({ model: "binary", l2: 1e-6 }),
    gap: 1e-6,
    target: 8,
    peers: [
      [liblinear(true), 3],
      [newtonCg, 1e-6],
    ],
    reference: [newtonCg, 1e-11],
  },
  "text-l1": {
    data: "text",
    problem: () => ({ model: "binary", l1: 1e-5 }),
    gap: 1e-6,
    target: 2,
    peers: [
      [systemR("glmnet"), 3e4],
      [liblinear(false), 1e-3],
    ],
    reference: [systemR("glmnet"), 1e-13],
  },
  softmax: {
    data: "softmax",
    problem: () => ({ model: "multinomial", l2: 5e-6 }),
    gap: 1e-6,
    target: 3,
    peers: [
      [intel("logistic"), 10],
      [lbfgs, 1e-4],
    ],
    reference: [newtonCg, 1e-9],
  },
  fashion: {
    data: "fashion",
    problem: () => ({ model: "multinomial", l2: 1e-3 }),
    gap: 1e-4,
    target: 8,
    peers: [
      [intel("logistic"), 3],
      [newtonCg, 1e-4],
    ],
    reference: [newtonCg, 1e-6],
  },
  ordinal: {
    data: "ordinal",
    problem: () => ({ model: "ordinal" }),
    gap: 1e-10,
    errors: true,
    target: 40,
    peers: [
      [systemR("clm"), 10],
      [systemR("orm"), 100],
    ],
    reference: [systemR("clm"), 1e-7],
  },
  "least-squares": {
    data: "least-squares",
    problem: () => ({ model: "linear", l2: 1e-6 }),
    gap: 1e-6,
    target: 2,
    peers: [[intel("ridge")], [sklearn("ridge")]],
    reference: [sklearn("ridge")],
  },
  lasso: {
    data: "lasso",
    problem: (dataset) => ({ model: "linear", l1: largestUsefulPenalty(dataset) / 20 }),
    gap: 1e-6,
    target: 3,
    peers: [
      [intel("lasso-fallback"), 3e-4],
      [sklearn("lasso"), 1e-4],
    ],
    reference: [sklearn("lasso"), 1e-11],
  },
  small: {
    data: "small",
    problem: () => ({ model: "binary" }),
    gap: 1e-10,
    errors: true,
    target: 3,
    peers: [
      [fastglm, 1e-4],
      [statsmodels, 3e-2],
    ],
    reference: [statsmodels, 1e-12],
  },
} satisfies Record<string, Workload>;

/** A workload, as the command line names it. */
export type WorkloadName = keyof typeof workloads;

/** In the order in which they run. */
export const workloadNames = Object.keys(workloads) as WorkloadName[];
