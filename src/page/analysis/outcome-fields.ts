import { byId, optionsOf, selectFirstOf } from "../dom.js";
import type { Column } from "../protocol.js";
import type { Choices } from "./choices.js";
import { LevelOrder } from "./level-order.js";

/** The fields that belong to the chosen outcome: its kind of model, event, base outcome and order. */
export class OutcomeFields {
  private readonly model = byId<HTMLSelectElement>("model");
  private readonly positive = byId<HTMLSelectElement>("positive");
  private readonly base = byId<HTMLSelectElement>("base");
  private readonly order = new LevelOrder();

  constructor(private readonly choices: Choices) {}

  /** Shows what the user chose for an outcome, and otherwise what suits it. */
  show(column: Column, isSpss: boolean): void {
    const { name, levels = [], event } = column;
    const chosen = this.choices.of(name);
    this.positive.replaceChildren(...optionsOf(levels));
    this.base.replaceChildren(new Option("Default", ""), ...optionsOf(levels));
    selectFirstOf(this.model, chosen.model, obviousModel(column));
    selectFirstOf(this.positive, chosen.positive, isSpss ? undefined : event, levels.at(-1));
    selectFirstOf(this.base, chosen.base);
    for (const key of ["model", "positive", "base"] as const) {
      this[key].onchange = () => {
        chosen[key] = this[key].value;
      };
    }
    this.order.set(column, chosen);
    this.order.setVisible(this.model.value === "ordinal" && levels.length > 0);
  }

  /** A family, or `trials` for events out of trials. */
  get kind(): string {
    return this.model.value;
  }

  /** A multinomial model's base outcome, if the user chose one. */
  get baseLevel(): string | undefined {
    return (!this.base.disabled && this.base.value) || undefined;
  }

  /** An ordinal model's levels, lowest first. */
  get levelOrder(): string[] | undefined {
    return this.kind === "ordinal" && this.order.levels.length > 0 ? [...this.order.levels] : undefined;
  }
}

/** Three or more whole numbers may be classes, ranks, counts or amounts, so there the user has to choose. */
function obviousModel({ kind, levels }: Column): string {
  if (levels && levels.length <= 2) return "binary";
  return { text: "multinomial", decimal: "linear", whole: "" }[kind];
}
