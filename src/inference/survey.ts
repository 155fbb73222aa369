// The design-based variance of a stratified sample whose units are drawn with replacement (Binder 1983).

import { addScaled, tabulate } from "../core/vectors.js";
import { type Warning, warning } from "../core/warning.js";
import { type Survey, unitCount } from "../design/membership.js";
import type { Likelihood } from "../objectives/likelihood.js";
import type { SurveySummary } from "../results/designs.js";

/**
 * Σ n / (n - 1) × Σ (s - mean)(s - mean)ᵀ, over the strata and the scores s of each one's n units, as a mean over the
 * weight. The inner sum is Σ s sᵀ - S Sᵀ / n, where S is the stratum's total.
 */
export async function surveyMeat(
  { strata, units, sizes }: Survey,
  objective: Likelihood,
  point: Float64Array,
): Promise<Float64Array> {
  const { weights } = objective.dataset;
  const productsOf = (codes: Int32Array | undefined, factorOf: (size: number) => number): Promise<Float64Array> => {
    const roots = tabulate(sizes.length, (stratum) => Math.sqrt(factorOf(sizes[stratum])));
    const scaled = tabulate(strata.codes.length, (row) => (weights ? weights[row] : 1) * roots[strata.codes[row]]);
    return objective.reweighted(scaled).scoreProducts(point, codes);
  };
  const meat = await productsOf(units?.codes, (size) => size / (size - 1));
  addScaled(meat, -1, await productsOf(strata.codes, (size) => 1 / (size - 1)));
  return meat;
}

/** The design's size, and the degrees of freedom that it leaves a model. */
export function surveySummary(survey: Survey, parameters: number, warn: (warning: Warning) => void): SurveySummary {
  const [strata, units] = [survey.sizes.length, unitCount(survey)];
  const df = units - strata + 1 - parameters;
  if (df < 1) {
    warn(
      warning(
        "few-clusters",
        `The used rows lie in ${units} sampling units of ${strata} strata, which leave no degrees of freedom for ${parameters} parameters. Tests and intervals use ${Math.max(units - strata, 1)}, and are unreliable.`,
        "use fewer terms or levels",
      ),
    );
  }
  return { name: survey.name, strata, units, df: df < 1 ? Math.max(units - strata, 1) : df };
}
