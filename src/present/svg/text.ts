// Text in a picture. There is no font to measure, so widths are estimates that allow for a wide one.

import { group } from "d3-array";
import { cellWidth } from "../../core/text-width.js";
import { printable } from "../../core/wording.js";
import { type Attributes, element, escapeMarkup } from "./markup.js";

/** The size of all text but a title, in pixels. */
export const FONT_SIZE = 12;

/** The distance between lines of text. */
export const LINE_HEIGHT = 17;

/** A long name is wrapped into this many lines at most, and they are this far apart. */
export const MOST_NAME_LINES = 4;
export const NAME_LINE_HEIGHT = 14;

/** Texts that still look alike after this many tries are numbered. */
const MOST_ROUNDS = 3;

function advanceOf(character: string): number {
  if (/[\p{M}\p{Cf}]/u.test(character)) return 0;
  if (cellWidth(character) > 1 || /[mwMW@%…]/.test(character)) return 1;
  if (/[ijlftrI.,:;|!'()[\] -]/.test(character)) return 0.36;
  return /\p{Lu}/u.test(character) ? 0.73 : 0.63;
}

/** About how many pixels some text takes. */
export function textWidth(text: string): number {
  let width = 0;
  for (const character of printable(text)) width += advanceOf(character);
  return width * FONT_SIZE;
}

/** The width of the widest of some texts. */
export function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);
}

/** How many of some characters fit into a width. */
function countFitting(characters: readonly string[], width: number): number {
  let used = 0;
  const count = characters.findIndex((character) => {
    used += textWidth(character);
    return used > width;
  });
  return count < 0 ? characters.length : count;
}

/** Cuts the middle out of text that is too wide, since long names often differ only at one end. */
export function shorten(text: string, width: number): string {
  if (textWidth(text) <= width + 0.01) return text;
  const characters = [...text];
  const room = width - FONT_SIZE;
  const head = characters.slice(0, countFitting(characters, 0.6 * room));
  const tail = characters.slice(characters.length - countFitting(characters.toReversed(), 0.4 * room));
  return `${head.join("")}…${tail.join("")}`;
}

/** The number of characters that some texts all begin with, back to the start of a word if there is one. */
function sharedStart(texts: string[][]): number {
  const [first] = texts;
  let length = 0;
  while (length < first.length && texts.every((text) => text[length] === first[length])) length++;
  return first.slice(0, length).findLastIndex((character) => /[^\p{L}\p{N}]/u.test(character)) + 1 || length;
}

/** `shorten`, for texts that must stay distinct. Those that would look alike show the part in which they differ. */
export function shortenAll(texts: readonly string[], width: number): string[] {
  const shown = new Map(texts.map((text) => [text, shorten(text, width)]));
  const lookalikes = (): string[][] =>
    [...group(shown.keys(), (text) => shown.get(text)).values()].filter(({ length }) => length > 1);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    for (const alike of lookalikes()) {
      const letters = alike.map((text) => [...text]);
      const start = sharedStart(letters);
      const head = letters[0].slice(0, Math.min(start, countFitting(letters[0], 0.25 * width))).join("");
      for (const [k, text] of alike.entries()) {
        const whole = [...(head.length < start ? `${head}…${letters[k].slice(start).join("")}` : text)];
        const isCut = countFitting(whole, width) < whole.length;
        shown.set(text, isCut ? `${whole.slice(0, countFitting(whole, width - FONT_SIZE)).join("")}…` : whole.join(""));
      }
    }
  }
  for (const [k, text] of lookalikes().flat().entries()) {
    shown.set(text, `${shorten(text, width - textWidth(` #${k + 1}`))} #${k + 1}`);
  }
  return texts.map((text) => shown.get(text) as string);
}

/** Breaks each text into at most some lines of a width, if all fit so without a cut. */
export function wrapAll(texts: readonly string[], width: number, mostLines: number): string[][] | undefined {
  const wrapped = texts.map((text) => wrap(text, width));
  const isWhole = texts.every((text) => widest(text.split(" ")) <= width);
  return isWhole && wrapped.every(({ length }) => length <= mostLines) ? wrapped : undefined;
}

/** Breaks text into lines at its spaces. A word that is wider than a line is shortened. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const last = lines.length - 1;
    if (last >= 0 && textWidth(`${lines[last]} ${word}`) <= width) lines[last] += ` ${word}`;
    else lines.push(shorten(word, width));
  }
  return lines;
}

/** A line of text whose middle is at height `y`. */
export function label(text: string, x: number, y: number, attributes: Attributes = {}): string {
  // Office programs ignore dominant-baseline.
  return element("text", { x, y: y + 0.35 * FONT_SIZE, ...attributes }, escapeMarkup(text));
}
