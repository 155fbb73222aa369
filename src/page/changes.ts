// What a remedy's fix changes on the page. Its button's text and its button's work both come from here.
import type { Fix } from "fastlogit";
import type { Role } from "./analysis/choices.js";
import type { Controls } from "./protocol.js";

/** The control that writes each kind of term. */
export const TERM_CONTROLS = { sets: "matched", random: "random", exposure: "exposure" };

/** The uses of a column that have a control of their own. */
const JOB_CONTROLS: Record<string, string | undefined> = { sets: "matched", cluster: "cluster" };

/** The role for each other use. */
const ROLES: Record<string, Role> = { factor: "factor", number: "covariate", text: "text" };

/** What a fix asks of the page's controls. An option that is `undefined` goes back to its default. */
export interface Changes {
  options: Record<string, unknown>;
  role?: { column: string; role: Role };
}

/** The changes that make a fix. There are none if the page has no control for it. */
export function changesFor(fix: Fix, controls: Controls): Changes | undefined {
  if ("set" in fix) return Object.keys(fix.set).every((option) => controls[option]) ? { options: fix.set } : undefined;
  if ("omit" in fix) return { options: reset(fix.omit.filter((option) => controls[option])) };
  if (!("drop" in fix || "as" in fix)) return undefined;
  const [column, use] = "drop" in fix ? [fix.drop, ""] : [fix.column, fix.as];
  const job = JOB_CONTROLS[use];
  const left = reset(Object.values(TERM_CONTROLS).filter((option) => controls[option]?.column === column));
  return job ? { options: { ...left, [job]: column } } : { options: left, role: { column, role: ROLES[use] ?? "" } };
}

function reset(options: string[]): Changes["options"] {
  return Object.fromEntries(options.map((option) => [option, undefined]));
}
