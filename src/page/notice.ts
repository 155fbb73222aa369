import { type Fix, type Remedy, wordDiagnostic } from "fastlogit";
import { controlsIn } from "./controls.js";
import { button, create } from "./dom.js";
import type { Notice } from "./protocol.js";
import { vocabularyOf } from "./vocabulary.js";

/** What a view can do about a fix. */
export interface Fixer {
  /** The element that holds the view's forms. */
  root: HTMLElement;
  /** Whether the fix would change anything. */
  canApply(fix: Fix): boolean;
  apply(fix: Fix): void;
}

/** A refusal or a warning in the page's own terms. Each remedy that the fixer can apply is a button. */
export function noticeOf({ code, problem, remedies }: Notice, kind: "refusal" | "warning", fixer?: Fixer): HTMLElement {
  const vocabulary = vocabularyOf(controlsIn(fixer?.root ?? document));
  const buttons: HTMLElement[] = [];
  const inWords: Remedy[] = [];
  for (const remedy of remedies) {
    const { fix } = remedy;
    if (!fix || !fixer) inWords.push(remedy);
    else if (vocabulary.advice?.(remedy) && fixer.canApply(fix)) {
      const sentence = wordDiagnostic({ problem: [], remedies: [remedy] }, vocabulary);
      buttons.push(button(sentence.trim().slice(0, -1), () => fixer.apply(fix)));
    }
  }
  const notice = create(
    "div",
    { className: kind },
    create("p", {}, wordDiagnostic({ problem, remedies: inWords }, vocabulary)),
    ...(buttons.length > 0 ? [create("div", { className: "actions small" }, ...buttons)] : []),
  );
  if (code) notice.dataset.code = code;
  return notice;
}
