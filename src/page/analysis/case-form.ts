import type { Label } from "fastlogit";
import type { Client } from "../client.js";
import { cellText, isDateUnit, titleOf } from "../column-text.js";
import { byId, create, optionsOf, selectFirstOf } from "../dom.js";
import type { Analysis } from "../protocol.js";
import { TaskBar } from "../task-bar.js";
import type { CaseField } from "../worker/case.js";
import { predictionNodes } from "./case-tables.js";
import { numberOf } from "./typed-values.js";

/** The control for one column of a case. */
interface Entry {
  field: CaseField;
  control: HTMLInputElement | HTMLSelectElement;
}

/** The form in which the user enters one case, and what the model says of it. */
export class CaseForm {
  private readonly form = byId<HTMLFormElement>("case-form");
  private readonly bar: TaskBar;
  private entries: Entry[] = [];

  constructor(private readonly client: Client) {
    this.bar = new TaskBar(byId("case-task"), client, byId("predict"));
    this.form.oninput = () => this.clear();
  }

  /** Asks for a model's columns. What was entered for the model before stays. */
  show(analysis: Analysis, fields: CaseField[]): void {
    const entered = new Map(this.entries.map(({ field, control }) => [field.name, control.value]));
    this.entries = fields.map((field) => ({ field, control: controlFor(field, entered.get(field.name)) }));
    const labels = this.entries.map(({ field, control }) =>
      create("label", {}, create("bdi", {}, captionOf(field)), control),
    );
    byId("case-fields").replaceChildren(...labels);
    byId("case").hidden = fields.length === 0;
    this.clear();
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.predict(analysis);
    };
  }

  private clear(): void {
    this.bar.clear();
    byId("case-result").replaceChildren();
  }

  private async predict(analysis: Analysis): Promise<void> {
    const row = Object.fromEntries(this.entries.map((entry) => [entry.field.name, cellOf(entry)]));
    const unreadable = this.entries.find(({ field }) => Number.isNaN(row[field.name]));
    if (unreadable) {
      const problem = [{ column: unreadable.field.name }, " needs a number, written as 1500 or 1.5."];
      return this.bar.refuse({ problem, remedies: [] });
    }
    const prediction = await this.bar.run("Predicting", () => this.client.run("predictCase", { analysis, row }));
    if (!prediction) return;
    const warnings = this.entries.filter(isOutOfRange).map(({ field }) => {
      const text = `In the file, ${field.name} runs from ${rangeText(field)}. The model may not hold outside that.`;
      return create("p", { className: "warning" }, text);
    });
    byId("case-result").replaceChildren(...warnings, ...predictionNodes(prediction));
  }
}

function captionOf(field: CaseField): string {
  return field.unit && !isDateUnit(field.unit) ? `${titleOf(field)} (${field.unit})` : titleOf(field);
}

function controlFor(field: CaseField, value = ""): Entry["control"] {
  const { levels, range, unit, isOptional } = field;
  if (!levels) {
    const type = isDateUnit(unit) ? { type: "date" } : {};
    return create("input", { ...type, value, ...(range && { required: !isOptional, placeholder: rangeText(field) }) });
  }
  const select = create("select", {}, ...optionsOf(levels.map((level) => cellText(level, unit))));
  selectFirstOf(select, value);
  return select;
}

function rangeText({ range = [0, 0], unit }: CaseField): string {
  return range.map((value) => cellText(value, unit)).join(" to ");
}

/** A date goes to the model as its text. */
function cellOf({ field: { levels, range, unit }, control }: Entry): Label | null {
  if ("selectedIndex" in control && levels) return levels[control.selectedIndex];
  if (range && control.value === "") return null;
  return range && !isDateUnit(unit) ? numberOf(control.value) : control.value;
}

function isOutOfRange(entry: Entry): boolean {
  const { range, unit } = entry.field;
  // The texts of dates sort as the dates do.
  const [lowest, highest] =
    range?.map((value) => (isDateUnit(unit) ? cellText(value, unit).slice(0, 10) : value)) ?? [];
  const cell = cellOf(entry);
  return cell !== null && (cell < lowest || cell > highest);
}
