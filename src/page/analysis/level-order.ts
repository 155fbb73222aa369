import { button, byId, create, showField } from "../dom.js";

/** The order of an ordinal outcome's levels, which the user can change one place at a time. */
export class LevelOrder {
  private readonly list = byId("order");
  private readonly agreed = byId<HTMLInputElement>("order-agreed");
  private isKnown = false;
  levels: string[] = [];

  /** An order that is not known is only the alphabet's, and the form is not sent until the user has agreed to it. */
  set(levels: readonly string[], isKnown: boolean): void {
    this.levels = [...levels];
    this.isKnown = isKnown;
    this.agreed.checked = false;
    this.draw();
  }

  setVisible(isVisible: boolean): void {
    byId("order-field").hidden = !isVisible;
    showField(byId("order-question"), isVisible && !this.isKnown);
  }

  private draw(): void {
    this.list.replaceChildren(
      ...this.levels.map((level, place) =>
        create(
          "li",
          {},
          create("span", {}, level),
          button("↑", () => this.move(place, -1), `Move ${level} up`),
          button("↓", () => this.move(place, 1), `Move ${level} down`),
        ),
      ),
    );
  }

  private move(place: number, step: -1 | 1): void {
    const target = place + step;
    if (target < 0 || target >= this.levels.length) return;
    this.levels.splice(target, 0, ...this.levels.splice(place, 1));
    this.draw();
    this.list.children[target].querySelectorAll("button")[step < 0 ? 0 : 1].focus();
    this.list.dispatchEvent(new Event("change", { bubbles: true }));
  }
}
