// The roles that a column can have, and the formula's term for each.
import { inFormula, isNameable } from "../../shell/column-names.js";
import type { Column } from "../protocol.js";
import type { ColumnChoices, Role } from "./choices.js";
import { limitsOf } from "./typed-values.js";

/** A column in use, with its role and that role's details. */
export interface Predictor extends Pick<ColumnChoices, "reference" | "df" | "limits"> {
  column: Column;
  role: Role;
}

/** What the user sees of each role. */
export const ROLE_NAMES: Record<Role, string> = {
  "": "Not used",
  factor: "Factor",
  covariate: "Covariate",
  spline: "Spline",
  bands: "Bands",
  text: "Words",
};

/** The roles that a column's values allow. */
export function rolesOf({ kind, codes }: Column): Role[] {
  return kind === "text" && !codes ? ["", "factor", "text"] : ["", "factor", "covariate", "spline", "bands"];
}

/** Whether a column can tell a model anything: it is not empty, constant or a row number. */
export function isInformative({ name, levels, isIdentifier }: Column): boolean {
  return isNameable(name) && !isIdentifier && (levels?.length ?? Infinity) > 1;
}

/** Whether a column has the labelled codes 0 and 1. SPSS takes such a variable as a number. */
function isLabelledIndicator({ codes }: Column): boolean {
  return codes?.join() === "0,1";
}

/** A column with a fault stays in, so that the fit is refused rather than run without it unnoticed. */
export function obviousRole(column: Column, isSpss: boolean): Role {
  const { kind, levels, diagnostic } = column;
  if (!isInformative(column)) return "";
  if (kind !== "text" || (isSpss && isLabelledIndicator(column))) return "covariate";
  return levels || diagnostic ? "factor" : "";
}

/** A predictor as the formula has it. */
export function termOf({ column, role, df, limits = "" }: Predictor): string {
  const name = inFormula(column.name);
  if (role === "spline") return `ns(${name}, ${df})`;
  if (role === "bands") return `cut(${name}, c(-Inf, ${limitsOf(limits).join(", ")}, Inf))`;
  if (role === "text") return `text(${name})`;
  // A bare text column is a factor already, and is refused if it looks like an ID.
  return role === "factor" && (column.kind !== "text" || isLabelledIndicator(column)) ? `factor(${name})` : name;
}
