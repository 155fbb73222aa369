// A case's prediction and its explanation, as tables.
import { create } from "../dom.js";
import type { CasePrediction } from "../worker/case.js";

/** The tables and the note for one case. */
export function predictionNodes(prediction: CasePrediction): HTMLElement[] {
  return [estimatesTable(prediction), ...explanationNodes(prediction)];
}

function tableOf(caption: string, header: string[], rows: (Node | string)[][], textColumns: number): HTMLElement {
  const line = (tag: "th" | "td", cells: (Node | string)[]): HTMLElement =>
    create(
      "tr",
      {},
      ...cells.map((cell, index) => create(tag, { className: index < textColumns ? "" : "number" }, cell)),
    );
  const head = create("thead", {}, line("th", header));
  const body = create("tbody", {}, ...rows.map((cells) => line("td", cells)));
  return create("div", { className: "scroll" }, create("table", {}, create("caption", {}, caption), head, body));
}

/** A probability is never shown as 0% or 100%, which no model can give. */
function percentage(probability: number): string {
  if (probability < 0.0005) return "<0.1%";
  return probability >= 0.9995 ? ">99.9%" : `${(100 * probability).toFixed(1)}%`;
}

function amount(value: number): string {
  return value.toLocaleString(
    "en",
    Math.abs(value) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 },
  );
}

function estimatesTable({ outcome, estimates, confidence = 0.95, group }: CasePrediction): HTMLElement {
  const isMean = estimates[0].level === undefined;
  const format = isMean ? amount : percentage;
  const hasIntervals = estimates.some(({ lower }) => Number.isFinite(lower));
  const rows = estimates.map(({ level, estimate, lower = NaN, upper = NaN }) => [
    String(level ?? outcome),
    format(estimate),
    ...(hasIntervals ? [Number.isNaN(lower) ? "none" : `${format(lower)} to ${format(upper)}`] : []),
  ]);
  const header = [
    isMean ? "Outcome" : outcome,
    isMean ? "Mean" : "Probability",
    ...(hasIntervals ? [`${amount(100 * confidence)}% CI`] : []),
  ];
  return tableOf(group === undefined ? "Prediction" : `Prediction for a typical ${group}`, header, rows, 1);
}

function explanationNodes({ outcome, explanation, isLogOdds }: CasePrediction): HTMLElement[] {
  const { level, against, contributions } = explanation;
  const largest = Math.max(...contributions.map(({ contribution }) => Math.abs(contribution)));
  const rows = contributions.map(({ term, value, contribution }) => {
    const bar = create("span", { className: contribution < 0 ? "bar lowers" : "bar" });
    bar.style.width = `${(100 * Math.abs(contribution)) / (largest || 1)}%`;
    const added = contribution.toLocaleString("en", {
      minimumSignificantDigits: 3,
      maximumSignificantDigits: 3,
      signDisplay: "exceptZero",
    });
    return [term, String(value ?? ""), added, bar];
  });
  const favoured = level === undefined ? `a higher ${outcome}` : `${outcome} = ${level}`;
  const note =
    `Each term's part of the ${isLogOdds ? "log odds" : "linear predictor"}, against the average case. ` +
    `A positive one speaks for ${favoured}${against === undefined ? "" : ` rather than ${against}`}.`;
  return [tableOf("Explanation", ["Term", "Value", "Adds", ""], rows, 2), create("p", { className: "hint" }, note)];
}
