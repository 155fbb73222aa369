// Writes the elements of SVG and HTML.
import { printable } from "../../core/wording.js";

/** An element's attributes. Those that are `undefined` are left out. */
export type Attributes = Record<string, string | number | undefined>;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** Text that XML can hold. It has no way to write a control character, half a surrogate pair, or the last two code points. */
export function xmlCharacters(text: string): string {
  return printable(text).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

/** Text that stays text in HTML and XML, within an element or a quoted attribute. */
export function escapeMarkup(text: string): string {
  return xmlCharacters(text).replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

/** A coordinate, to a tenth of a pixel. */
export function pixels(value: number): string {
  return String(Math.round(10 * value) / 10);
}

/** An element around markup that is already escaped. Numbers among the attributes are coordinates. */
export function element(name: string, attributes: Attributes, ...children: string[]): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${typeof value === "number" ? pixels(value) : escapeMarkup(value)}"`,
  );
  return `<${name}${written.join("")}>${children.join("")}</${name}>`;
}
