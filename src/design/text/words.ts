/** Thai, Lao, Myanmar, Khmer, kana and Han, which put no spaces between words. */
export const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\u{20000}-\u{3ffff}]/u;

/** 2³² over the golden ratio. A product with it spreads any change to the high bits (Knuth 1998, section 6.4). */
const GOLDEN = 0x9e3779b1;

const SEPARATOR = 1;
const LETTER = 2;
const WHOLE_WORD = 3;

/** The kind of each code point, or 0 until it is met. */
let knownKinds: Uint8Array | undefined;

function learnKind(kinds: Uint8Array, code: number): number {
  const character = String.fromCodePoint(code);
  kinds[code] = /[\p{L}\p{M}\p{N}]/u.test(character) ? (UNSPACED.test(character) ? WHOLE_WORD : LETTER) : SEPARATOR;
  return kinds[code];
}

/** Takes a word as a stretch of `plain`, with a hash of it, so that no string need be made. */
export type WordVisitor = (plain: string, start: number, end: number, hash: number) => void;

/**
 * Finds a text's lower-cased words. In a script without spaces each character is a word, so pairs of words are pairs of
 * characters. `Intl.Segmenter` is of no use here: its dictionaries differ between runtimes.
 */
export function scanWords(text: string, visit: WordVisitor): void {
  const plain = text.normalize("NFKC").toLowerCase();
  knownKinds ??= new Uint8Array(0x110000);
  const kinds = knownKinds;
  // One step past the end finishes the last word.
  for (let at = 0, start = 0, hash = 0; at <= plain.length; ) {
    const code = at < plain.length ? (plain.codePointAt(at) as number) : 0;
    const next = at + (code > 0xffff ? 2 : 1);
    const kind = kinds[code] || learnKind(kinds, code);
    if (kind === LETTER) hash = Math.imul(hash ^ code, GOLDEN);
    else {
      if (start < at) visit(plain, start, at, hash);
      if (kind === WHOLE_WORD) visit(plain, at, next, Math.imul(code, GOLDEN));
      start = next;
      hash = 0;
    }
    at = next;
  }
}

/** A text's words, and each pair of neighbours with a space between. */
export function tokensOf(text: string): string[] {
  const words: string[] = [];
  scanWords(text, (plain, start, end) => words.push(plain.slice(start, end)));
  return words.concat(words.slice(1).map((word, k) => `${words[k]} ${word}`));
}
