import { tabulate } from "../core/vectors.js";
import type { GlmObjective } from "./glm.js";

/** About the Hessian's diagonal at a point, from one pass. A threshold has the curvature of its linear predictor. */
export async function curvaturesAt(objective: GlmObjective, point = objective.nullPoint()): Promise<Float64Array> {
  const { columns, coefficients } = objective.layout;
  const { blocks } = (await objective.withCurvature(point)).curvature;
  return tabulate(point.length, (k) =>
    Math.abs(
      k < coefficients
        ? blocks[Math.floor(k / columns)].squares[k % columns]
        : (blocks[k - coefficients] ?? blocks[0]).total,
    ),
  );
}
