import { inFormula, isNameable } from "../../shell/column-names.js";
import { byId, create, optionsOf } from "../dom.js";
import type { Column } from "../protocol.js";

interface Row {
  column: Column;
  element: HTMLElement;
  role: HTMLSelectElement;
  reference: HTMLSelectElement;
}

/** The list in which each column is left out, or made a covariate, a factor with its reference level, or text. */
export class Predictors {
  private rows: Row[] = [];

  /** Lists the columns. Without `chosen`, all that have an obvious role are in use. */
  set(columns: readonly Column[], chosen?: readonly string[]): void {
    this.rows = columns.map(rowOf);
    this.use(({ name }) => chosen?.includes(name) ?? true);
    byId("predictors").replaceChildren(...this.rows.map(({ element }) => element));
  }

  /** Gives the columns that pass their obvious role, and leaves out the others. */
  use(isWanted: (column: Column) => boolean): void {
    for (const { column, role } of this.rows) role.value = isWanted(column) ? obviousRole(column) : "";
  }

  /** Hides the columns that have another job, and offers each factor's levels. */
  refresh(taken: readonly unknown[]): void {
    for (const { column, element, role, reference } of this.rows) {
      element.hidden = taken.includes(column.name);
      reference.hidden = role.value !== "factor" || !column.levels;
      if (!reference.hidden && reference.length === 1) reference.append(...optionsOf(column.levels ?? []));
    }
  }

  /** The formula's terms. */
  get terms(): string[] {
    return this.used.map(({ column: { name, kind }, role: { value: role } }) =>
      // A bare text column is a factor already, and is refused if it looks like an ID.
      role === "text" || (role === "factor" && kind !== "text") ? `${role}(${inFormula(name)})` : inFormula(name),
    );
  }

  /** The reference levels that the user chose, by column. */
  get references(): [string, string][] {
    return this.used
      .filter(({ reference }) => !reference.hidden && reference.value)
      .map(({ column, reference }) => [column.name, reference.value]);
  }

  private get used(): Row[] {
    return this.rows.filter(({ element, role }) => !element.hidden && role.value);
  }
}

/** A column with a fault stays in, so that the fit is refused rather than run without it unnoticed. */
function obviousRole({ name, kind, levels, diagnostic }: Column): string {
  if (!isNameable(name)) return "";
  return kind !== "text" ? "covariate" : levels || diagnostic ? "factor" : "";
}

function describe({ name, kind, levels, missing, diagnostic }: Column): string {
  if (!isNameable(name)) return "To use it, take the back quote out of its name";
  if (diagnostic) return "See the reading options";
  const content = kind !== "text" ? "Numbers" : levels ? `${levels.length} levels` : "Many different texts";
  return missing > 0 ? `${content}, ${missing} missing` : content;
}

function rowOf(column: Column): Row {
  const { name, kind } = column;
  const role = create(
    "select",
    { ariaLabel: `Role of ${name}`, disabled: !isNameable(name) },
    new Option("Not used", ""),
    new Option("Factor", "factor"),
    kind === "text" ? new Option("Words", "text") : new Option("Covariate", "covariate"),
  );
  const reference = create("select", { ariaLabel: `Reference level of ${name}` }, new Option("Default", ""));
  const label = create("div", {}, create("bdi", {}, name), create("small", {}, describe(column)));
  return { column, role, reference, element: create("li", {}, label, role, reference) };
}
