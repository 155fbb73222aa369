import { log } from "../core/elementary.js";
import { sum } from "../core/vectors.js";
import type { Family } from "./family.js";

/** Softmax, with a score for every level. Adding the same to all scores changes nothing. */
export function multinomialFamily(levels: number): Family {
  return {
    kind: "multinomial",
    link: "logit",
    levels,
    predictors: levels,
    intercepts: levels,
    nullIntercepts(shares) {
      // A level that a fold lacks gets a small share, so that the start is finite.
      const logs = shares.map((share) => log(share || 1e-9));
      const mean = sum(logs) / levels;
      return logs.map((value) => value - mean);
    },
    margins(outcomes, scores, intercepts) {
      const rows = outcomes.length;
      const margins = new Float64Array(scores.length);
      for (let i = 0; i < rows; i++) {
        const own = scores[outcomes[i] * rows + i] + intercepts[outcomes[i]];
        for (let c = 0; c < levels; c++) margins[c * rows + i] = own - (scores[c * rows + i] + intercepts[c]);
      }
      return margins;
    },
  };
}
