// What a vocabulary must not give away of the people who wrote its texts.

/** From this many rows on, a token that only one has is more likely a name than a signal. */
export const FEWEST_ROWS_FOR_PRIVACY = 500;

/** Whether a word, or a pair without its space, has six digits in a row, as an account, card or telephone number has. */
export function holdsLongNumber(token: string): boolean {
  return /(?:\p{Nd} ?){6}/u.test(token);
}

/** A 32-bit hash of a token. Each step can be undone, so tokens that differ in one character never share it. */
export function hashToken(token: string, seed = 0): number {
  let hash = seed ^ token.length;
  for (let k = 0; k < token.length; k++) {
    hash = Math.imul(hash ^ token.charCodeAt(k), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash >>> 0;
}

/** No token begins with this and a letter. */
const MASK = "?";

/** What stands for a token in a saved learner until a second row has it: 64 bits of hash, as 16 letters. */
export function maskOf(token: string): string {
  const digits = [1, 0x7f4a7c15].map((seed) => hashToken(token, seed).toString(16).padStart(8, "0")).join("");
  return MASK + digits.replace(/\d/g, (digit) => "ghijklmnop"[Number(digit)]);
}

/** Whether a word of a vocabulary is a mask. */
export function isMask(word: string): boolean {
  return word.startsWith(MASK) && /^.\w/.test(word);
}
