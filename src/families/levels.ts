import type { Label } from "../core/data.js";
import type { Family } from "./family.js";

/** An outcome's levels as users see them. */
export interface OutcomeLevels {
  /** Empty for a numeric outcome. */
  levels: readonly Label[];
  /** Where the model has an event: its index in `levels`. A family numbers it 1, wherever it stands. */
  event?: number | undefined;
}

/** A level's number in its family from its index in `levels`, or the reverse. */
export function levelCode({ event }: Pick<OutcomeLevels, "event">, index: number): number {
  return event === 0 ? 1 - index : index;
}

/** The intercept's name among the coefficients. */
export const INTERCEPT = "(Intercept)";

/** The name of intercept or threshold k. */
export function interceptName(family: Family, levels: readonly Label[], k: number): string {
  return family.hasThresholds ? `${levels[k]}|${levels[k + 1]}` : INTERCEPT;
}
