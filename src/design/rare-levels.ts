// The option `rareLevels`, which pools the levels that few training rows have.

import { pick } from "../core/vectors.js";
import type { Coded } from "./codes.js";
import { countLevels } from "./levels.js";
import type { TrainingRows } from "./trainers/trainer.js";

/** The level of the rare ones, and of any that a model never saw. */
export const OTHER_LEVEL = "(other)";

/**
 * A sorted factor with one level, after the rest but before the blanks, for all that have fewer than `fewest` training rows.
 * Nothing if no training row would have it.
 */
export function poolRareLevels(coded: Coded, fewest: number, { rows, frequencies }: TrainingRows): Coded | undefined {
  const { levels, codes } = coded;
  const counts = countLevels(coded, frequencies, rows);
  const isRare = levels.map((level, code) => level === OTHER_LEVEL || (level !== null && counts[code] < fewest));
  if (!isRare.some((rare, code) => rare && counts[code] > 0)) return undefined;
  const pooled = levels.filter((level, code) => level !== null && !isRare[code]);
  const other = pooled.push(OTHER_LEVEL) - 1;
  if (levels.includes(null)) pooled.push(null);
  let kept = 0;
  const indices = Int32Array.from(levels, (level, code) =>
    level === null ? other + 1 : isRare[code] ? other : kept++,
  );
  return { levels: pooled, codes: pick(indices, codes) };
}
