import { cauchit } from "./cauchit.js";
import { cloglog } from "./cloglog.js";
import { logit } from "./logit.js";
import { loglog } from "./loglog.js";
import { probit } from "./probit.js";

/** The links that the option `link` chooses among. */
export const LINKS = { logit, probit, cloglog, loglog, cauchit };

/** The link of a binary or ordinal model. */
export type LinkName = keyof typeof LINKS;

/** The keys of `LINKS`. */
export const LINK_NAMES = Object.keys(LINKS) as LinkName[];
