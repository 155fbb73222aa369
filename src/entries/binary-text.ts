// A WebAssembly binary as printable ASCII. Four bytes in five take one character, so it gzips better than hexadecimal.

/** The digits run from "#" to "|". The two characters after them add BASE and twice BASE to the next digit. */
const FIRST_DIGIT = 35;
const BASE = 90;
/** Adding this, modulo 256, brings the prefix of every SIMD instruction, 253, among the small values. */
const SHIFT = 3;

/** The text that the build embeds. */
export function bytesToText(bytes: Uint8Array): string {
  const digits = [...bytes].flatMap((byte) => {
    const value = (byte + SHIFT) % 256;
    return value < BASE ? value : [BASE - 1 + Math.floor(value / BASE), value % BASE];
  });
  return digits.map((digit) => String.fromCharCode(FIRST_DIGIT + digit)).join("");
}

/** The bytes that `bytesToText` was given. */
export function textToBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i) - FIRST_DIGIT;
    if (digit < BASE) bytes[length++] += digit - SHIFT;
    else bytes[length] = (digit - BASE + 1) * BASE;
  }
  return bytes.subarray(0, length);
}
