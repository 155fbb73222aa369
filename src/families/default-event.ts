// Which of two levels is the event, by their words.

import type { Label } from "../core/data.js";

/** Words for the absence of a thing. docs/formulas.md lists them. */
const ABSENCE_WORDS = new Set(
  `no non not none never without false negative neg absent absence control controls
  nein nicht kein keine falsch negativ kontrolle nee niet geen negatief controle nej nei ikke inte ei nie
  pas aucun sans faux négatif témoin não nao sin sem falso negativo ausente assente controllo hayır yok tidak
  нет не ні отрицательный контроль لا नहीं いいえ 아니오 아니요 없음 음성 대조군`.split(/\s+/),
);

/** The marks of absence in Chinese and Japanese, which put no spaces around a word. */
const ABSENCE_CHARACTERS = /^[不未非无無否没沒]|阴性|陰性|对照|對照|対照|なし$/;

function isAbsence(level: Label, other: Label): boolean {
  if (typeof level !== "string") return false;
  const [text, otherText] = [level, String(other)].map((label) => label.normalize("NFKC"));
  // Capitals and underscores part words too, as in NotFraud and no_show.
  const words =
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/[\p{L}\p{M}]+/gu) ?? [];
  return (
    words.some((word) => ABSENCE_WORDS.has(word)) ||
    ABSENCE_CHARACTERS.test(text) ||
    ["non", "not", "no", "nicht"].some(
      (prefix) => words.join("") === prefix + otherText.toLowerCase().replace(/\P{L}/gu, ""),
    )
  );
}

/** The index of the event among two levels, where the user names none: the last, unless only that is a word for absence. */
export function defaultEvent([first, last]: readonly Label[]): 0 | 1 {
  return isAbsence(last, first) && !isAbsence(first, last) ? 0 : 1;
}
