import type { Side } from "./driver.js";
import { runtimes } from "./runtimes.js";

/** A task of drivers/fastlogit.ts. */
export function fastlogit(task: string, options?: Side["options"]): Side {
  return { name: "fastlogit", runtime: runtimes.fastlogit, task, options };
}

/** One of our sides, in another runtime than Node. */
export function hosted(side: Side, host: "Chromium" | "workerd"): Side {
  return { ...side, runtime: host === "Chromium" ? runtimes.chromium : runtimes.workerd };
}

/** A task of drivers/python.py, named after its solver if the options choose one. */
export function sklearn(task: string, options?: Side["options"]): Side {
  return { name: `sklearn-${options?.solver ?? task}`, runtime: runtimes.python, task, options };
}

/** A task of drivers/intel.py. */
export function intel(task: string): Side {
  return { name: `intel-${task}`, runtime: runtimes.intel, task };
}

/** A task of drivers/peers.R, in the system's R. */
export function systemR(task: string): Side {
  return { name: task, runtime: runtimes.systemR, task };
}

/** A task of drivers/javascript.ts. */
export function javascript(task: string): Side {
  return { name: task, runtime: runtimes.javascript, task };
}

/** Binary or Poisson, with a ridge. */
export const glum: Side = { name: "glum", runtime: runtimes.python, task: "glum" };
/** Binary, with standard errors. */
export const statsmodels: Side = { name: "statsmodels", runtime: runtimes.python, task: "statsmodels" };
/** Binary, with standard errors, in conda-forge's R. */
export const fastglm: Side = { name: "fastglm", runtime: runtimes.condaR, task: "fastglm" };
