import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { refuse, refuseOption } from "../core/error.js";
import { option, phrase, quote, useOption } from "../core/wording.js";
import { checkLimit } from "./limits.js";

/** A strict decoder for an encoding. */
export async function createDecoder(encoding: string): Promise<InstanceType<typeof TextDecoder>> {
  const name = normalizeEncoding(encoding);
  if (name === null || name === "replacement") {
    refuseOption(
      `The encoding ${quote(encoding)} is unknown.`,
      phrase`give ${option("encoding")} a name such as windows-1252, gbk or shift_jis`,
    );
  }
  // The tables of the East Asian encodings are large, so Unicode does without them.
  const library = name.startsWith("utf-") ? { TextDecoder } : await import("@exodus/bytes/encoding.js");
  return new library.TextDecoder(name, { fatal: true });
}

/** Refuses bytes that are not text in an encoding. */
export function refuseEncoding(encoding: string): never {
  refuse(
    "invalid-file",
    `The file's text is not ${encoding.toUpperCase()}.`,
    useOption("encoding", "windows-1252", "for a Western language"),
    useOption("encoding", "gbk", "for Chinese"),
    useOption("encoding", "utf-16le"),
    phrase`give ${option("encoding")} its name`,
    "save it as UTF-8",
  );
}

/** UTF-16 without a byte-order mark is often valid UTF-8, and only its NUL characters give it away. */
function refuseNulCharacter(): never {
  refuse(
    "invalid-file",
    "The file has a NUL character, which does not belong in text.",
    useOption("encoding", "utf-16le", "if it is UTF-16"),
    "remove the character",
    "save the data as CSV",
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
  let heldBack = "";
  return (bytes, isLast) => {
    let text: string;
    try {
      text = heldBack + decoder.decode(bytes, { stream: !isLast });
    } catch {
      refuseEncoding(decoder.encoding);
    }
    if (text.includes("\0")) refuseNulCharacter();
    // DOS programs end a file with Control-Z, and a carriage return may be the first half of a line ending.
    heldBack = text.endsWith("\x1a") || (!isLast && text.endsWith("\r")) ? text.slice(-1) : "";
    if (heldBack) text = text.slice(0, -1);
    return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  };
}

/** The text of a whole file. */
export async function decodeText(bytes: Uint8Array, encoding?: string): Promise<string> {
  checkLimit("bytes of text", bytes.length);
  return (await createTextDecoder(bytes, encoding))(bytes, true);
}
