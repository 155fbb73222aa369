import { option, phrase, type Remedy } from "../core/wording.js";
import type { FitOptions } from "../problem/options.js";

/** The lasso and the ridge, on the mean loss. */
export interface Penalty {
  l1: number;
  l2: number;
}

/** The penalties that the options give as numbers. */
export function penaltyOf({ l1, l2 }: FitOptions): Penalty {
  return { l1: typeof l1 === "number" ? l1 : 0, l2: typeof l2 === "number" ? l2 : 0 };
}

/** Whether a penalty is above 0. */
export function isPenalized({ l1, l2 }: Penalty): boolean {
  return l1 > 0 || l2 > 0;
}

/** A ridge gives any problem a single finite optimum. */
export const ADD_RIDGE: Remedy = {
  advice: phrase`add a penalty, such as ${option("l2", "auto")}`,
  fix: { set: { l2: "auto" } },
};
