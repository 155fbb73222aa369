// Decodes the padded names, labels and cells of an SPSS file.
import { createDecoder, refuseEncoding } from "../text.js";

const SPACE = 32;

/** Turns the padded bytes of a name, label or cell into text. */
export type Decode = (bytes: Uint8Array) => string;

/**
 * The decoder for a file's texts. SPSS cuts a text that overfills its field, even within a character, and that last part
 * is dropped. It may have been padded since. But where the file does not declare the encoding, a broken last character
 * before padding more likely shows a wrong one, as "café" in Latin-1 does under UTF-8.
 */
export async function createDecode(encoding: string, isDeclared: boolean): Promise<Decode> {
  const decoder = await createDecoder(encoding);
  return (bytes) => {
    let end = bytes.length;
    while (end > 0 && (bytes[end - 1] === SPACE || bytes[end - 1] === 0)) end--;
    let text: string;
    try {
      text = decoder.decode(bytes.subarray(0, end), { stream: true });
    } catch {
      refuseEncoding(decoder.encoding);
    }
    try {
      decoder.decode();
    } catch {
      if (end < bytes.length && !isDeclared) refuseEncoding(decoder.encoding);
    }
    return text.trim();
  };
}
