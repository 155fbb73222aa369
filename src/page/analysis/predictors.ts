import { isNameable } from "../../shell/column-names.js";
import { contentOf } from "../column-text.js";
import { byId, create, optionsOf, redraw, selectFirstOf } from "../dom.js";
import type { Column } from "../protocol.js";
import type { Choices, ColumnChoices, Role } from "./choices.js";
import { obviousRole, type Predictor, ROLE_NAMES, rolesOf } from "./roles.js";
import { limitsOf } from "./typed-values.js";

type Detail = "reference" | "df" | "limits";

/** The further choice that a role comes with. */
const DETAILS: Partial<Record<Role, Detail>> = { factor: "reference", spline: "df", bands: "limits" };

/** One column's line: its role, and the control for that role's detail. */
class Row {
  readonly element: HTMLElement;
  private readonly role: HTMLSelectElement;
  private detail: { key: Detail; control: HTMLSelectElement | HTMLInputElement } | undefined;

  constructor(
    readonly column: Column,
    private readonly chosen: ColumnChoices,
  ) {
    const { name, label } = column;
    const roles = rolesOf(column).map((role) => new Option(ROLE_NAMES[role], role));
    this.role = create("select", { ariaLabel: `Role of ${name}`, disabled: !isNameable(name) }, ...roles);
    this.role.onchange = () => {
      chosen.role = this.role.value as Role;
    };
    const notes = [label, describe(column)].flatMap((note) => (note ? create("small", {}, note) : []));
    this.element = create("li", {}, create("div", {}, create("bdi", {}, name), ...notes), this.role);
  }

  /** Shows the user's choice, or else the obvious one. A column that has another job is hidden. */
  refresh(isTaken: boolean, isSpss: boolean): void {
    const { column, chosen } = this;
    this.element.hidden = isTaken;
    selectFirstOf(this.role, chosen.role, obviousRole(column, isSpss));
    const key = isTaken ? undefined : DETAILS[this.role.value as Role];
    if (key !== this.detail?.key) {
      this.detail?.control.remove();
      this.detail = key && { key, control: this.controlFor(key) };
      if (this.detail) this.element.append(this.detail.control);
    }
    const isValid = key !== "limits" || limitsOf(chosen.limits ?? "").length > 0;
    this.detail?.control.setCustomValidity(isValid ? "" : "Type the limits between the bands, such as 18, 40, 65.");
  }

  /** Nothing if the column is not used. */
  get predictor(): Predictor | undefined {
    const { column, detail } = this;
    const role = this.role.value as Role;
    if (this.element.hidden || !role) return undefined;
    return { column, role, ...(detail && { [detail.key]: detail.control.value }) };
  }

  private controlFor(key: Detail): HTMLSelectElement | HTMLInputElement {
    const { name, levels = [] } = this.column;
    let control: HTMLSelectElement | HTMLInputElement;
    if (key === "limits") {
      const value = this.chosen.limits ?? "";
      control = create("input", { ariaLabel: `Limits of the bands of ${name}`, placeholder: "18, 40, 65", value });
    } else {
      control =
        key === "df"
          ? create("select", { ariaLabel: `Degrees of freedom of ${name}` }, ...[3, 2, 4, 5, 6].map(dfOption))
          : create(
              "select",
              { ariaLabel: `Reference level of ${name}` },
              new Option("Default", ""),
              ...optionsOf(levels),
            );
      selectFirstOf(control, this.chosen[key]);
    }
    control.onchange = () => {
      this.chosen[key] = control.value;
    };
    return control;
  }
}

/** The list in which each column is left out or given a role. */
export class Predictors {
  private rows: Row[] = [];

  constructor(private readonly choices: Choices) {}

  set(columns: readonly Column[]): void {
    this.rows = columns.map((column) => new Row(column, this.choices.of(column.name)));
    redraw(
      byId("predictors"),
      this.rows.map(({ element }) => element),
    );
  }

  /** Shows the choices. The columns that are `taken` have another job. */
  refresh(taken: readonly string[], isSpss: boolean): void {
    for (const row of this.rows) row.refresh(taken.includes(row.column.name), isSpss);
  }

  /** The columns in use. */
  get used(): Predictor[] {
    return this.rows.flatMap(({ predictor }) => predictor ?? []);
  }
}

function dfOption(df: number): HTMLOptionElement {
  return new Option(`${df} df`, String(df));
}

function describe(column: Column): string {
  const { name, missing, levels } = column;
  if (!isNameable(name)) return "To use it, take the back quote out of its name";
  return missing > 0 && levels?.length !== 0 ? `${contentOf(column)}, ${missing} missing` : contentOf(column);
}
