// A WebAssembly binary as printable ASCII. Four bytes in five take one character, so it gzips better than hexadecimal.

/** The digits run up to BASE. The two after them add BASE and twice BASE to the next digit. */
const BASE = 90;
const DIGITS = 92;
/**
 * For the digits by falling frequency. Gzip codes the text together with the code, so this is roughly the order of
 * frequency in minified code, refined by trial.
 */
const CHARACTERS = "rnsth,i:0ec(.)[a}ld]=w{ko?f1&4+-v2|F3u*!9D;>/ 7bmpMU<8TCPGHg65AJYLOy$zxVIBjq_SRZXNWQE'^K%#~@";
/** Adding this, modulo 256, brings the prefix of every SIMD instruction, 253, among the small values. */
const SHIFT = 3;

/** The opcodes of local.get, local.set and local.tee, which the number of a variable follows. */
const FIRST_ACCESS = 32;
const LAST_ACCESS = 34;

function digitsOf(byte: number): number[] {
  const value = (byte + SHIFT) % 256;
  return value < BASE ? [value] : [BASE - 1 + Math.floor(value / BASE), value % BASE];
}

/**
 * The text that the build embeds: each digit's character, and then the digits. Runs of instructions recur with other
 * variables, so the variables' numbers are set apart, from the end backwards. Data that only look like such an
 * instruction come back just as well.
 */
export function bytesToText(bytes: Uint8Array): string {
  const instructions: number[] = [];
  const variables: number[] = [];
  for (let i = 0; i < bytes.length; i++) {
    instructions.push(bytes[i]);
    if (bytes[i] >= FIRST_ACCESS && bytes[i] <= LAST_ACCESS && ++i < bytes.length) variables.push(bytes[i]);
  }
  const digits = [...instructions.flatMap(digitsOf), ...variables.flatMap(digitsOf).reverse()];
  const alphabet = Array.from({ length: DIGITS }, (_, digit) => digit);
  const counts = alphabet.map((digit) => digits.filter((other) => other === digit).length);
  const ranked = alphabet.toSorted((a, b) => counts[b] - counts[a]);
  return [...alphabet, ...digits].map((digit) => CHARACTERS[ranked.indexOf(digit)]).join("");
}

/** The bytes that `bytesToText` was given. */
export function textToBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  const digits = new Uint8Array(128);
  for (let digit = 0; digit < DIGITS; digit++) digits[text.charCodeAt(digit)] = digit;
  let length = 0;
  let isVariable = false;
  for (let start = DIGITS, end = text.length; start < end; ) {
    const digit: number = digits[text.charCodeAt(isVariable ? --end : start++)];
    if (digit < BASE) {
      bytes[length] += digit - SHIFT;
      isVariable = !isVariable && bytes[length] >= FIRST_ACCESS && bytes[length] <= LAST_ACCESS;
      length++;
    } else bytes[length] = (digit - BASE + 1) * BASE;
  }
  return bytes.subarray(0, length);
}
