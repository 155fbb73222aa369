// The forms' controls as options. A control's name is its option's, and its label is what messages call it.
import type { Control, Controls } from "./protocol.js";

/** The options that are set column by column, or by a control that holds several. */
const UNNAMED: Controls = {
  types: { label: "Read as", choices: { text: "Text", number: "Numbers" } },
  reference: { label: "Reference" },
  factors: { label: "Role: Factor" },
  order: { label: "Order of the outcome" },
  l1: { label: "Penalty", choices: { auto: "Lasso, tuned" } },
  l2: { label: "Penalty", choices: { auto: "Ridge, tuned" } },
  "cv.group": { label: "Clusters" },
};

type Field = HTMLInputElement | HTMLSelectElement;

/** The visible name of a control. */
function labelOf(field: Field): string {
  const label = field.closest("label");
  const words = Array.from(label?.childNodes ?? []).find((node) => node instanceof Text && node.data.trim());
  return words?.textContent?.trim() ?? field.name;
}

/** A choice's value. An empty one stands for the option's default, which `data-default` spells. */
function valueOfChoice({ value, dataset }: HTMLOptionElement): string {
  return value || (dataset.default ?? "");
}

/** What the user sees of each option that the forms within an element have a control for. */
export function controlsIn(root: ParentNode): Controls {
  const controls = { ...UNNAMED };
  for (const field of root.querySelectorAll<Field>("label [name]")) {
    const control: Control = { label: labelOf(field) };
    if ("columns" in field.dataset) control.column = field.disabled ? "" : field.value;
    else if ("options" in field)
      control.choices = Object.fromEntries(Array.from(field.options, (choice) => [valueOfChoice(choice), choice.text]));
    controls[field.name] = control;
  }
  return controls;
}

/** Gives a form's control an option's value, or with none its default. Says whether the form has that control. */
export function setControl(form: HTMLFormElement, option: string, value: unknown): boolean {
  const field = form.querySelector<Field>(`[name="${CSS.escape(option)}"]`);
  if (!field) return false;
  const text = String(value ?? "");
  if ("options" in field) {
    const index = Array.from(field.options).findIndex((choice) => valueOfChoice(choice) === text);
    field.selectedIndex = Math.max(index, 0);
  } else if (field.type === "checkbox") field.checked = Boolean(value);
  else field.value = text;
  return true;
}

/** Makes each closed part of a form say which of its controls are set, and open when one of them is invalid. */
export function exposeHiddenChoices(form: HTMLFormElement): void {
  const parts = form.matches("details *") ? [form.closest("details") as HTMLElement] : form.querySelectorAll("details");
  for (const part of parts) {
    const fields = Array.from(part.querySelectorAll<Field>(":is(input, select):enabled"));
    const set = fields.filter((field) =>
      "checked" in field && field.type === "checkbox" ? field.checked : field.value,
    );
    (part.querySelector("summary small") as HTMLElement).textContent = set.map(labelOf).join(", ");
    part.addEventListener("invalid", openDetails, true);
  }
}

function openDetails({ currentTarget }: Event): void {
  (currentTarget as HTMLDetailsElement).open = true;
}
