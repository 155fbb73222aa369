// Parses JSON and JSON Lines, with the values that Python writes beyond the standard.
import { refuse } from "../../core/error.js";
import { isObject } from "../../core/schema.js";
import { phrase } from "../../core/wording.js";
import { describeError } from "../refusals.js";

/** A parsed object. */
export type JsonObject = Record<string, unknown>;

/** One document, or the values of JSON Lines with the line of each. */
export type ParsedJson = { document: unknown } | { values: unknown[]; lines: Uint32Array };

// Python writes NaN and Infinity, which JSON lacks, and JSON.parse rounds long whole numbers.
const FRAGILE_VALUE = String.raw`(?<=[:,[]\s{0,200})(?:NaN|-?Infinity|-?\d{16,})(?=\s*[,\]}])`;

/** Whether text begins like JSON, even under a comment, and not like a header such as `[mg],[ml]`. */
export function isJson(text: string): boolean {
  return /^\s*(?:(?:\/\/|```).*\n\s*)?(?:\{\s*["}']|\[\s*(?:[[{\]"]|(?:-?\d[\d.eE+-]*|null|true|false)\s*,))/.test(
    text,
  );
}

/** Whether a parsed value is an object, and no array. */
export function isJsonObject(value: unknown): value is JsonObject {
  return isObject(value) && !Array.isArray(value);
}

/** Parses text as one document, or else as one value on each line. */
export function parseJson(original: string): ParsedJson {
  const text = quoteFragileValues(original);
  try {
    return { document: JSON.parse(text) };
  } catch (documentError) {
    return parseLines(text, documentError);
  }
}

function parseLines(text: string, documentError: unknown): ParsedJson {
  const values: unknown[] = [];
  const lines: number[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    try {
      values.push(JSON.parse(line));
      lines.push(index + 1);
    } catch (lineError) {
      // If not even the first line stands alone, the file is one broken document.
      const problem =
        values.length > 0
          ? phrase`${{ line: index + 1 }} is not valid JSON (${describeError(lineError)}).`
          : `The file is not valid JSON (${describeError(documentError)}).`;
      refuse("invalid-file", problem, "correct it", "save it again");
    }
  }
  return { values, lines: Uint32Array.from(lines) };
}

function quoteFragileValues(text: string): string {
  if (!/NaN|Infinity|(?<![\d.])\d{16}/.test(text)) return text;
  // Strings are matched too, to the end of the line if unclosed, so that nothing inside one is touched.
  const pattern = new RegExp(String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|(?=[NI\d-])${FRAGILE_VALUE}`, "g");
  return text.replace(pattern, (token) => {
    if (token.startsWith('"')) return token;
    return token === "NaN" ? "null" : `"${token}"`;
  });
}
