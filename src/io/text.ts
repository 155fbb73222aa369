import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { FastlogitError } from "../core/error.js";
import { quote } from "../core/wording.js";
import { checkLimit } from "./limits.js";

/** A strict decoder for an encoding. */
export async function createDecoder(encoding: string): Promise<InstanceType<typeof TextDecoder>> {
  const name = normalizeEncoding(encoding);
  if (name === null || name === "replacement") {
    const message = `Unknown encoding ${quote(encoding)}. Give --encoding a name such as windows-1252, gbk or shift_jis.`;
    throw new FastlogitError("invalid-option", message);
  }
  // The tables of the East Asian encodings are large, so Unicode does without them.
  const library = name.startsWith("utf-") ? { TextDecoder } : await import("@exodus/bytes/encoding.js");
  return new library.TextDecoder(name, { fatal: true });
}

/** The refusal of bytes that are not text in an encoding. */
export function wrongEncoding(encoding: string): FastlogitError {
  return new FastlogitError(
    "invalid-file",
    `The file's text is not ${encoding.toUpperCase()}. Name its encoding, as in --encoding windows-1252, ` +
      "--encoding gbk or --encoding utf-16le, or save it as UTF-8.",
  );
}

/** UTF-16 without a byte-order mark is valid UTF-8, but for these. */
function nullCharacter(): FastlogitError {
  return new FastlogitError(
    "invalid-file",
    "The file has a NUL character, which text does not. If it is UTF-16, give --encoding utf-16le. " +
      "Otherwise remove the character, or save the data as CSV.",
  );
}

/**
 * Decodes a file that starts with `head`, a part at a time, with every line ending as `\n`. A byte-order mark outranks
 * the given encoding.
 */
export async function createTextDecoder(
  head: Uint8Array,
  encoding = "utf-8",
): Promise<(bytes: Uint8Array, isLast: boolean) => string> {
  const decoder = await createDecoder(getBOMEncoding(head) ?? encoding);
  let undecided = "";
  return (bytes, isLast) => {
    let text: string;
    try {
      text = undecided + decoder.decode(bytes, { stream: !isLast });
    } catch {
      throw wrongEncoding(decoder.encoding);
    }
    if (text.includes("\0")) throw nullCharacter();
    // DOS programs end a file with Control-Z, and a carriage return may be the first half of a line ending.
    undecided = text.endsWith("\x1a") || (!isLast && text.endsWith("\r")) ? text.slice(-1) : "";
    if (undecided) text = text.slice(0, -1);
    return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  };
}

/** The text of a whole file. */
export async function decodeText(bytes: Uint8Array, encoding?: string): Promise<string> {
  checkLimit("bytes of text", bytes.length);
  return (await createTextDecoder(bytes, encoding))(bytes, true);
}
