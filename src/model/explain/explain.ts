// Takes a row's linear predictor apart. Term t contributes β_t · (x_t - mean of x_t), which for a linear predictor is its
// Shapley value (Lundberg and Lee 2017, corollary 1).

import type { MatrixInput } from "../../core/data.js";
import type { TableInput } from "../../core/table.js";
import { sum } from "../../core/vectors.js";
import type { ModelParameters } from "../parameters.js";
import type { Contribution, ExplainOptions, Explanation } from "./explanation.js";
import { decomposeMatrix } from "./matrix.js";
import { decomposeTable } from "./table.js";
import { combined, offsetContribution, type Target, targetChooser } from "./target.js";

function sizeOf({ contribution }: Contribution): number {
  return Number.isNaN(contribution) ? Number.MAX_VALUE : Math.abs(contribution);
}

/** Largest first, with any that are missing before them. Past `top`, the rest are summed. */
function ranked(contributions: Contribution[], top = Infinity): Contribution[] {
  // Adding 0 turns -0 into 0.
  for (const each of contributions) each.contribution += 0;
  contributions.sort((a, b) => sizeOf(b) - sizeOf(a));
  if (contributions.length <= top) return contributions;
  const rest = sum(contributions.slice(top).map(({ contribution }) => contribution));
  return [...contributions.slice(0, top), { term: "(other terms)", value: null, contribution: rest }];
}

/** Each row's explanation. The data have been scored, which has checked them, and `eta` has their linear predictors. */
export function explanationsOf(
  parameters: ModelParameters,
  data: { x: MatrixInput } | { table: TableInput },
  eta: Float64Array,
  options: ExplainOptions,
): Explanation[] {
  const { family, intercepts, averages } = parameters;
  const targetOf = targetChooser(parameters, eta, options);
  if (eta.length === 0) return [];
  const { baselineOf, contributionsOf } =
    "x" in data ? decomposeMatrix(data.x, parameters) : decomposeTable(data.table, parameters, options);
  const baseline = averages ? "average" : "zero";
  const bases = new Map<Target, number>();
  const baseOf = (target: Target): number => {
    if (!bases.has(target))
      bases.set(target, (family.hasThresholds ? 0 : combined(target, intercepts, 1, 0)) + baselineOf(target));
    return bases.get(target) as number;
  };
  return Array.from({ length: eta.length / family.predictors }, (_, row): Explanation => {
    const target = targetOf(row);
    const { level, against } = target;
    const parts = contributionsOf(row, target);
    if (options.offset) parts.push(offsetContribution("offset", options.offset[row] ?? NaN, target));
    const base = baseOf(target);
    const contributions = ranked(parts, options.top);
    // A literal is made far faster than an object with a spread in it.
    if (level === undefined) return { baseline, base, contributions };
    if (against === undefined) return { level, baseline, base, contributions };
    return { level, against, baseline, base, contributions };
  });
}
