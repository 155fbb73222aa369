/** Thai, Lao, Myanmar, Khmer, kana and Han, which put no spaces between words. */
export const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\u{20000}-\u{3ffff}]/gu;

/**
 * A text's lower-cased words. In a script without spaces each character is a word, so pairs of words are pairs of
 * characters. `Intl.Segmenter` is of no use here: its dictionaries differ between runtimes.
 */
export function wordsOf(text: string): string[] {
  const spaced = text.normalize("NFKC").toLowerCase().replace(UNSPACED, " $& ");
  return spaced.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** A text's words, and each pair of neighbours with a space between. */
export function tokensOf(text: string): string[] {
  const words = wordsOf(text);
  return words.concat(words.slice(1).map((word, k) => `${words[k]} ${word}`));
}
