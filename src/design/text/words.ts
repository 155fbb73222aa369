// Splits a text into words. `Intl.Segmenter` is of no use here: its dictionaries differ between runtimes.

import { once } from "../../core/once.js";
import type { Variable } from "../design.js";

/** Thai, Lao, Myanmar, Khmer, kana and Han, which put no spaces between words. */
export const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\u{20000}-\u{3ffff}]/u;

/** The rules that new models split text by. */
export const TOKENIZER = 2;

/** Soft hyphens, word joiners, marks of direction and variation selectors break no word (UAX #29, rule WB4). */
const IGNORED = /[\u00ad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|\p{Variation_Selector}/gu;

/** The pictographs that NFKC turns into letters, which would then join their neighbours. */
const LETTERLIKE = /[™ℹⓂ]/g;

/** Whether a text may have either. Most have not, and this is the quicker test. */
const MAY_NEED_TIDYING = /[\u180b-\u24c2\u00ad\u061c\udb40]|[\ufe00-\ufeff]/;

/** Text without these is in every normal form already. */
const BEYOND_ASCII = /[\u0080-\uffff]/;

/** A flag; or a pictograph with its skin tone or tags, and those that are joined to it (UTS #51, section 1.4.9). */
const EMOJI_SEQUENCE =
  /\p{RI}{1,2}|\p{Extended_Pictographic}(?:\p{Emoji_Modifier}|[\u{e0020}-\u{e007f}]|\u200d\p{Extended_Pictographic})*/uy;

/** 2³² over the golden ratio. A product with it spreads any change to the high bits (Knuth 1998, section 6.4). */
const GOLDEN = 0x9e3779b1;

const SEPARATOR = 1;
const LETTER = 2;
/** A character that is a word by itself. */
const UNSPACED_LETTER = 3;
/** A combining mark belongs to the character before it. */
const MARK = 4;
/** A zero-width joiner or non-joiner is part of a word that goes on after it. */
const JOINER = 5;
const EMOJI = 6;
/** Makes an emoji of the digit or sign before it. */
const KEYCAP = 7;

/** One version's rules. */
interface Rules {
  tidy(text: string): string;
  kindOf(character: string): number;
  /** The kind of each code point, or 0 until it is met. */
  kinds(): Uint8Array;
}

/** Version 0.3.0 knew only letters, among which it counted marks. Its saved models still split text so. */
const FIRST_RULES: Rules = {
  tidy: (text) => text,
  kindOf: (character) =>
    /[\p{L}\p{M}\p{N}]/u.test(character) ? (UNSPACED.test(character) ? UNSPACED_LETTER : LETTER) : SEPARATOR,
  kinds: once(() => new Uint8Array(0x110000)),
};

const RULES: Rules = {
  tidy: (text) => (MAY_NEED_TIDYING.test(text) ? text.replace(IGNORED, "").replace(LETTERLIKE, " $& ") : text),
  kindOf(character) {
    if (character === "\u20e3") return KEYCAP;
    if (/\p{M}/u.test(character)) return MARK;
    if (/\p{Join_Control}/u.test(character)) return JOINER;
    return /[\p{Extended_Pictographic}\p{RI}]/u.test(character) ? EMOJI : FIRST_RULES.kindOf(character);
  },
  kinds: once(() => new Uint8Array(0x110000)),
};

/** An editor may turn a typed quotation mark or dash into one of these. */
const TYPOGRAPHIC: [RegExp, string][] = [
  [/[\u2018-\u201b]/g, "'"],
  [/[\u201c-\u201f]/g, '"'],
  [/[\u2010-\u2015]/g, "-"],
];

/** Each punctuation mark and symbol is a word too. */
const PUNCTUATED_RULES: Rules = {
  tidy: (text) => TYPOGRAPHIC.reduce((plain, [marks, typed]) => plain.replace(marks, typed), RULES.tidy(text)),
  kindOf(character) {
    const kind = RULES.kindOf(character);
    return kind === SEPARATOR && /[\p{P}\p{S}]/u.test(character) ? UNSPACED_LETTER : kind;
  },
  kinds: once(() => new Uint8Array(0x110000)),
};

/** With punctuation, this mark stands at both ends of a text, so that pairs tell how it begins and ends. */
export const TEXT_END = "¶";

/** What decides how a text is split. */
export type Splitting = Pick<Variable, "tokenizer" | "punctuation">;

/** Takes a word as a stretch of `plain`, with a hash of it, so that no string need be made. */
export type WordVisitor = (plain: string, start: number, end: number, hash: number) => void;

function hashOf(plain: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ plain.charCodeAt(at), GOLDEN);
  return hash;
}

/** The kind of the character at a position. Past the end is a separator. */
function kindAt(plain: string, at: number, kinds: Uint8Array, rules: Rules): number {
  const code = plain.codePointAt(at) ?? 0;
  kinds[code] ||= rules.kindOf(String.fromCodePoint(code));
  return kinds[code];
}

function nextAfter(plain: string, at: number): number {
  return at + ((plain.codePointAt(at) as number) > 0xffff ? 2 : 1);
}

function plainText(text: string, rules: Rules): string {
  return (BEYOND_ASCII.test(text) ? rules.tidy(text).normalize("NFKC") : text).toLowerCase();
}

const SPACED_RUN = new RegExp(`[^\\s\\p{Cc}${UNSPACED.source.slice(1, -1)}]+`, "gu");

/** A text's words as they are written between spaces, with their punctuation. Scripts without spaces have none. */
export function spacedWordsOf(text: string): string[] {
  return plainText(text, RULES).match(SPACED_RUN) ?? [];
}

/**
 * Finds a text's lower-cased words and its emoji. In a script without spaces each character is a word, so pairs of words
 * are pairs of characters.
 */
export function scanWords(text: string, visit: WordVisitor, { tokenizer, punctuation }: Splitting): void {
  const rules = punctuation ? PUNCTUATED_RULES : tokenizer ? RULES : FIRST_RULES;
  const plain = plainText(text, rules);
  const hasEnds = punctuation && plain.trim() !== "";
  if (hasEnds) scanPlain(TEXT_END, visit, rules);
  scanPlain(plain, visit, rules);
  if (hasEnds) scanPlain(TEXT_END, visit, rules);
}

function scanPlain(plain: string, visit: WordVisitor, rules: Rules): void {
  const kinds = rules.kinds();
  // One step past the end finishes the last word.
  for (let at = 0, start = 0, hash = 0; at <= plain.length; ) {
    let code = 0;
    // Most characters are letters that were met before.
    for (; at < plain.length; at++) {
      code = plain.charCodeAt(at);
      if (kinds[code] !== LETTER) break;
      hash = Math.imul(hash ^ code, GOLDEN);
    }
    if (at === plain.length) code = 0;
    // Half of a surrogate pair says nothing by itself.
    const isHalf = code >>> 11 === 0x1b;
    let kind = (!isHalf && kinds[code]) || kindAt(plain, at, kinds, rules);
    let next = isHalf ? nextAfter(plain, at) : at + 1;
    if (kind === MARK) kind = start < at ? LETTER : SEPARATOR;
    else if (kind === JOINER)
      kind = start < at && [LETTER, MARK].includes(kindAt(plain, next, kinds, rules)) ? LETTER : SEPARATOR;
    if (kind === LETTER) {
      hash = Math.imul(hash ^ code, GOLDEN);
      if (next > at + 1) hash = Math.imul(hash ^ plain.charCodeAt(at + 1), GOLDEN);
      at = next;
      continue;
    }
    if (kind === KEYCAP) {
      if (/[\d#*]/.test(plain.charAt(at - 1))) hash = hashOf(plain, start, --at);
      else kind = SEPARATOR;
    }
    if (start < at) visit(plain, start, at, hash);
    if (kind === EMOJI) {
      EMOJI_SEQUENCE.lastIndex = at;
      if (EMOJI_SEQUENCE.test(plain)) next = EMOJI_SEQUENCE.lastIndex;
    } else if (kind === UNSPACED_LETTER) {
      while (kindAt(plain, next, kinds, rules) === MARK) next = nextAfter(plain, next);
    }
    if (kind !== SEPARATOR) visit(plain, at, next, hashOf(plain, at, next));
    start = at = next;
    hash = 0;
  }
}

/** A text's words, and each pair of neighbours with a space between. */
export function tokensOf(text: string, splitting: Splitting): string[] {
  const words: string[] = [];
  scanWords(text, (plain, start, end) => words.push(plain.slice(start, end)), splitting);
  return words.concat(words.slice(1).map((word, k) => `${words[k]} ${word}`));
}
