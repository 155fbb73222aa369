import type { Label } from "fastlogit";

/** How a column enters the model. It is not used if the role is empty. */
export type Role = "" | "covariate" | "factor" | "text" | "spline" | "bands";

/** What the user has chosen for one column. What is left out follows from the column's values. */
export interface ColumnChoices {
  /** How it is read. */
  type?: "text" | "number" | undefined;
  /** An empty list says that it has none. */
  missingCodes?: Label[] | undefined;

  role?: Role | undefined;
  reference?: string;
  /** A spline's degrees of freedom. */
  df?: string;
  /** The limits between its bands, as typed. */
  limits?: string;

  /** As an outcome: the kind of model, the event, the base outcome, and the order that the user has agreed to. */
  model?: string;
  positive?: string;
  base?: string;
  order?: string[];
  isOrderAgreed?: boolean;
}

/** The user's choices by the name of their column, so that they outlast another outcome, reading or copy of the file. */
export class Choices {
  private readonly byColumn = new Map<string, ColumnChoices>();

  /** A column's choices, to read or to change. */
  of(name: string): ColumnChoices {
    const choices = this.byColumn.get(name) ?? {};
    this.byColumn.set(name, choices);
    return choices;
  }

  /** One kind of choice, for those of some columns that have made it. */
  collect<Key extends keyof ColumnChoices>(key: Key, names: readonly string[]): [string, ColumnChoices[Key] & {}][] {
    return names.flatMap((name) => {
      const value = this.byColumn.get(name)?.[key];
      return value === undefined ? [] : [[name, value]];
    });
  }

  clear(): void {
    this.byColumn.clear();
  }
}
