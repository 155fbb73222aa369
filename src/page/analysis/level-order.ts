import { button, byId, create, redraw, showField } from "../dom.js";
import type { Column } from "../protocol.js";
import type { ColumnChoices } from "./choices.js";

/** The order of an ordinal outcome's levels, which the user can change one place at a time. */
export class LevelOrder {
  private readonly list = byId("order");
  private readonly agreed = byId<HTMLInputElement>("order-agreed");
  private choices: ColumnChoices = {};
  private isKnown = false;
  levels: string[] = [];

  constructor() {
    this.agreed.onchange = () => this.remember();
  }

  /**
   * Shows a column's levels as the user left them, with any new ones last. The form is not sent until the user has agreed
   * to an order that is only the alphabet's, or that has such new levels.
   */
  set({ levels = [], isOrdered }: Column, choices: ColumnChoices): void {
    const kept = choices.order?.filter((level) => levels.includes(level)) ?? [];
    const added = levels.filter((level) => !kept.includes(level));
    this.choices = choices;
    this.levels = [...kept, ...added];
    this.isKnown = isOrdered && (kept.length === 0 || added.length === 0);
    this.agreed.checked = Boolean(choices.isOrderAgreed) && added.length === 0;
    this.draw();
  }

  setVisible(isVisible: boolean): void {
    byId("order-field").hidden = !isVisible;
    showField(byId("order-question"), isVisible && !this.isKnown);
  }

  private remember(): void {
    this.choices.order = [...this.levels];
    this.choices.isOrderAgreed = this.agreed.checked;
  }

  private draw(): void {
    const items = this.levels.map((level, index) =>
      create(
        "li",
        {},
        create("span", {}, level),
        button("↑", () => this.move(index, -1), `Move ${level} up`),
        button("↓", () => this.move(index, 1), `Move ${level} down`),
      ),
    );
    redraw(this.list, items);
  }

  private move(index: number, step: -1 | 1): void {
    const target = index + step;
    if (target < 0 || target >= this.levels.length) return;
    this.levels.splice(target, 0, ...this.levels.splice(index, 1));
    this.remember();
    this.draw();
    this.list.dispatchEvent(new Event("change", { bubbles: true }));
  }
}
