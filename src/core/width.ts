/** Ideographs, emoji, and the blocks of Hangul, kana, CJK signs and full-width forms (Unicode Standard Annex 11). */
const WIDE =
  /[\p{Ideo}\p{EPres}\u1100-\u115f\u2329\u232a\u2630-\u2637\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\ufe10-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{1f200}-\u{1f2ff}](?<!\p{RI})/u;

/** Whether a character takes two cells of a terminal. Each of a flag's two letters takes one. */
export function isWide(character: string): boolean {
  return WIDE.test(character);
}
