import { binary } from "./binary.js";
import { linear } from "./linear.js";
import { multilabel } from "./multilabel.js";
import { multinomial } from "./multinomial.js";
import { ordinal } from "./ordinal.js";
import { poisson } from "./poisson.js";

/** Every family, by the name that the option `model` gives it. */
export const FAMILIES = { binary, multinomial, ordinal, linear, poisson, multilabel };

/** A value of the option `model`. */
export type FamilyName = keyof typeof FAMILIES;

/** The keys of `FAMILIES`. */
export const FAMILY_NAMES = Object.keys(FAMILIES) as FamilyName[];
