// Every node that holds a user's text is made here, as text and never as markup.

/** The element of index.html with an id. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** A new element. `ariaLabel` and `role` are set as attributes, since not every browser has the properties. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  { ariaLabel, role, ...properties }: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  if (ariaLabel) element.setAttribute("aria-label", ariaLabel);
  if (role) element.setAttribute("role", role);
  element.append(...children);
  return element;
}

/** A button that submits nothing. */
export function button(text: string, onclick: () => void, ariaLabel?: string): HTMLButtonElement {
  return create("button", { type: "button", onclick, ariaLabel }, text);
}

/** Options whose values are exactly these texts. Without a value of its own, an option's spaces would collapse. */
export function optionsOf(texts: readonly string[]): HTMLOptionElement[] {
  return texts.map((text) => new Option(text, text));
}

/** Gives a list the first of some values that it has a choice for, or else its first choice. */
export function selectFirstOf(select: HTMLSelectElement, ...values: (string | undefined)[]): void {
  const offered = Array.from(select.options, ({ value }) => value);
  select.value = values.find((value) => value !== undefined && offered.includes(value)) ?? offered[0];
}

/** Replaces an element's children, and gives the focus back to the new control that has the old one's label. */
export function redraw(parent: HTMLElement, children: Node[]): void {
  const label = parent.contains(document.activeElement) && document.activeElement?.getAttribute("aria-label");
  parent.replaceChildren(...children);
  if (label) parent.querySelector<HTMLElement>(`[aria-label="${CSS.escape(label)}"]`)?.focus();
}

/** Makes a double click on a button one click, whatever has come under the pointer by the second. */
export function absorbSecondClick(target: HTMLElement): void {
  let isTarget = false;
  const onClick = (event: MouseEvent): void => {
    if (event.detail <= 1) isTarget = event.target === target;
    else if (isTarget) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  document.addEventListener("click", onClick, true);
}

/** Shows or hides a field. A hidden one is disabled too, so that its form neither checks nor reads it. */
export function showField(field: HTMLElement, isShown: boolean): void {
  field.hidden = !isShown;
  for (const control of field.querySelectorAll<HTMLInputElement>("input, select")) control.disabled = !isShown;
}

/** The options that a form's named controls hold. An empty or disabled control leaves its option at the default. */
export function namedValues(form: HTMLFormElement): Record<string, string | number | boolean> {
  const values: Record<string, string | number | boolean> = {};
  for (const { name, type, value, checked, dataset } of form.querySelectorAll<HTMLInputElement>("[name]:enabled")) {
    if (value === "" || (type === "checkbox" && !checked)) continue;
    if (type === "checkbox" || "boolean" in dataset) values[name] = value !== "false";
    else values[name] = type === "number" ? Number(value) : value;
  }
  return values;
}

/** Hands a file to the browser's downloads. */
export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  create("a", { href, download: name }).click();
  // A browser may read the address some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
