import type { Label } from "../core/data.js";
import { termStarts } from "../design/design.js";
import { sizeOf, termOf } from "../design/terms/registry.js";
import { textTerm } from "../design/terms/text.js";
import { hasPredictorByLevel } from "../families/family.js";
import type { Summary } from "../results/summary.js";
import type { ModelParameters } from "./parameters.js";

const LISTED_WORDS = 10;

type Words = NonNullable<Summary["tellingWords"]>;

/** The classes that words may speak for: each with its linear predictor, and the sign that favours it. */
function sidesOf({ family, levels, event }: ModelParameters): { outcome: Label; predictor: number; sign: number }[] {
  if (hasPredictorByLevel(family)) return levels.map((outcome, predictor) => ({ outcome, predictor, sign: 1 }));
  const [high, low] =
    event === undefined ? [levels.at(-1) ?? "higher", levels[0] ?? "lower"] : [levels[event], levels[1 - event]];
  return [
    { outcome: high, predictor: 0, sign: 1 },
    { outcome: low, predictor: 0, sign: -1 },
  ];
}

/** For each class, the words and pairs that speak most for it. A word in an interaction has no one effect, and is left out. */
export function tellingWords(parameters: ModelParameters): Words {
  const { columns, coefficients, design } = parameters;
  const { variables = [], terms = [] } = design ?? {};
  const starts = termStarts(terms, variables.map(sizeOf));
  return sidesOf(parameters).map(({ outcome, predictor, sign }) => {
    const words: Words[number]["words"] = [];
    for (const [t, term] of terms.entries()) {
      const variable = variables[term[0][0]];
      if (term.length > 1 || termOf(variable) !== textTerm) continue;
      for (let j = starts[t]; j < starts[t + 1]; j++) {
        const estimate = coefficients[predictor * columns + j];
        const weakest = words[LISTED_WORDS - 1]?.estimate ?? 0;
        if (!(sign * (estimate - weakest) > 0)) continue;
        words.push({ word: textTerm.label?.(variable, j - starts[t]) as string, term: variable.name, estimate });
        words.sort((a, b) => sign * (b.estimate - a.estimate)).splice(LISTED_WORDS);
      }
    }
    return { outcome: String(outcome), words };
  });
}
