import type { Side } from "./driver.js";
import { runtimes } from "./runtimes.js";

export function fastlogit(task: string, options?: Side["options"]): Side {
  return { name: "fastlogit", runtime: runtimes.fastlogit, task, options };
}

/** One of our sides, in another runtime than Node. */
export function hosted(side: Side, host: "Chromium" | "workerd"): Side {
  return { ...side, runtime: host === "Chromium" ? runtimes.chromium : runtimes.workerd };
}

export function sklearn(task: string, options?: Side["options"]): Side {
  return { name: `sklearn-${options?.solver ?? task}`, runtime: runtimes.python, task, options };
}

export function intel(task: string): Side {
  return { name: `intel-${task}`, runtime: runtimes.intel, task };
}

export function systemR(task: string): Side {
  return { name: task, runtime: runtimes.systemR, task };
}

export function javascript(task: string): Side {
  return { name: task, runtime: runtimes.javascript, task };
}

export const glum: Side = { name: "glum", runtime: runtimes.python, task: "glum" };
export const statsmodels: Side = { name: "statsmodels", runtime: runtimes.python, task: "statsmodels" };
export const fastglm: Side = { name: "fastglm", runtime: runtimes.condaR, task: "fastglm" };
