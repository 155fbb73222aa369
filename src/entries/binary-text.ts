// A WebAssembly binary as printable ASCII. Four bytes in five take one character, so it gzips better than hexadecimal.

/** The digits run from "#" to "|". The two characters after them add BASE and twice BASE to the next digit. */
const FIRST_DIGIT = 35;
const BASE = 90;
/** Adding this, modulo 256, brings the prefix of every SIMD instruction, 253, among the small values. */
const SHIFT = 3;

/** Whether a digit stands for local.get, local.set or local.tee, which the number of a variable follows. */
const isLocalAccess = (digit: number): boolean => digit >= 0x20 + SHIFT && digit <= 0x22 + SHIFT;

/**
 * The text that the build embeds. Runs of instructions recur with other variables, so the variables' numbers are
 * set apart, from the end backwards. Data that only look like such an instruction come back just as well.
 */
export function bytesToText(bytes: Uint8Array): string {
  const digits = [...bytes].flatMap((byte) => {
    const value = (byte + SHIFT) % 256;
    return value < BASE ? value : [BASE - 1 + Math.floor(value / BASE), value % BASE];
  });
  const instructions: number[] = [];
  const variables: number[] = [];
  for (let i = 0; i < digits.length; i++) {
    instructions.push(digits[i]);
    if (isLocalAccess(digits[i]) && ++i < digits.length) variables.push(digits[i]);
  }
  return [...instructions, ...variables.reverse()].map((digit) => String.fromCharCode(FIRST_DIGIT + digit)).join("");
}

/** The bytes that `bytesToText` was given. */
export function textToBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  let isVariable = false;
  for (let start = 0, end = text.length; start < end; ) {
    const digit: number = text.charCodeAt(isVariable ? --end : start++) - FIRST_DIGIT;
    isVariable = !isVariable && isLocalAccess(digit);
    if (digit < BASE) bytes[length++] += digit - SHIFT;
    else bytes[length] = (digit - BASE + 1) * BASE;
  }
  return bytes.subarray(0, length);
}
