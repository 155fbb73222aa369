/** Printable ASCII and Latin letters and signs, each of which takes one cell. */
const LATIN = /^[ -~\u00ae-\u024f]*$/;

/** The terminal cells that text takes: two for a wide character or an emoji, and none for a combining mark. */
export function cellWidth(text: string): number {
  if (LATIN.test(text)) return text.length;
  // The library takes 40 ms to set up its Unicode tables, which `require` puts off until they are needed.
  const { default: stringWidth }: typeof import("string-width") = require("string-width");
  return stringWidth(text);
}
