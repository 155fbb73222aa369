import type { Label } from "../core/data.js";
import { columnNamer } from "../design/names.js";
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

/** For each class, the words and pairs of some `text()` terms that speak most for it. */
export function tellingWords(parameters: ModelParameters, textTerms: string[]): Words {
  const { columns, coefficients, design } = parameters;
  const nameOf = columnNamer(design);
  return sidesOf(parameters).map(({ outcome, predictor, sign }) => {
    const words: Words[number]["words"] = [];
    for (let j = 0; j < columns; j++) {
      const estimate = coefficients[predictor * columns + j];
      const weakest = words[LISTED_WORDS - 1]?.estimate ?? 0;
      if (!(sign * (estimate - weakest) > 0)) continue;
      const term = textTerms.find((name) => nameOf(j).startsWith(`${name}[`));
      if (term === undefined) continue;
      words.push({ word: nameOf(j).slice(term.length + 1, -1), term, estimate });
      words.sort((a, b) => sign * (b.estimate - a.estimate)).splice(LISTED_WORDS);
    }
    return { outcome: String(outcome), words };
  });
}
