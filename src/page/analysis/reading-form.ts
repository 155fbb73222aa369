import type { ReadOptions } from "fastlogit/io";
import { button, byId, create, namedValues } from "../dom.js";
import type { Column } from "../protocol.js";
import { mentionedOptions, wordForPage } from "../vocabulary.js";

type ColumnType = "text" | "number";

/** The options of `readTable`. It opens by itself, at the right field, when a refusal mentions one of them. */
export class ReadingForm {
  private readonly details = byId<HTMLDetailsElement>("reading");
  private readonly form = byId<HTMLFormElement>("reading-form");
  private readonly types = new Map<string, ColumnType>();

  constructor(private readonly onChange: () => void) {
    this.form.onchange = onChange;
    this.form.onsubmit = (event) => event.preventDefault();
  }

  get options(): ReadOptions {
    return { ...namedValues(this.form), ...(this.types.size > 0 && { types: Object.fromEntries(this.types) }) };
  }

  /** Forgets what was set for another file. */
  reset(): void {
    this.form.reset();
    this.types.clear();
    this.details.hidden = this.details.open = false;
    byId("faults").replaceChildren();
    byId("sheets").replaceChildren();
  }

  /** Shows what a read left unsettled: the options that the file's refusal mentions, or the faults of its columns. */
  show(unsettled: readonly string[], columns: readonly Column[]): void {
    const doubtful = columns.filter(({ name, diagnostic }) => diagnostic || this.types.has(name));
    const named = [
      ...unsettled,
      ...doubtful.flatMap(({ diagnostic }) => (diagnostic ? mentionedOptions(diagnostic) : [])),
    ];
    for (const field of this.form.querySelectorAll<HTMLInputElement>("[name]")) {
      const isNamed = named.includes(field.name);
      field.closest("label")?.classList.toggle("named", isNamed);
      if (isNamed) this.details.open = true;
    }
    if (doubtful.length > 0) this.details.open = true;
    const focused = document.activeElement?.id ?? "";
    byId("faults").replaceChildren(...doubtful.map((column) => this.faultOf(column)));
    if (focused.startsWith("type of ")) document.getElementById(focused)?.focus();
  }

  /** Shows a button for each sheet of a workbook. They stay until another file is opened. */
  offerSheets(names: readonly string[]): void {
    const choose = (name: string): void => {
      byId<HTMLInputElement>("sheet").value = name;
      this.onChange();
    };
    byId("sheets").replaceChildren(...names.map((name) => button(`Sheet ${name}`, () => choose(name))));
  }

  private faultOf({ name, diagnostic }: Column): HTMLElement {
    const message = create("p", { className: "warning" }, diagnostic ? wordForPage(diagnostic) : "");
    if (!this.types.has(name) && !(diagnostic && mentionedOptions(diagnostic).includes("types"))) return message;
    const choices = [new Option("As found", ""), new Option("Text", "text"), new Option("Numbers", "number")];
    const select = create("select", { id: `type of ${name}` }, ...choices);
    select.value = this.types.get(name) ?? "";
    // This runs before the form's own handler, which reads the file again.
    select.onchange = () => (select.value ? this.types.set(name, select.value as ColumnType) : this.types.delete(name));
    return create("div", {}, message, create("label", {}, `Read ${name} as`, select));
  }
}
