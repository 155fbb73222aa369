import type { Objective } from "../objectives/glm.js";

/**
 * The places of a point's parameters in the order that users see and give them: intercepts first, and for a
 * multinomial model level by level.
 */
export function userOrder({ family, columns, slopes, intercepts, parameterCount }: Objective): Int32Array {
  const own = intercepts / family.predictors;
  const width = own + columns;
  return new Int32Array(parameterCount).map((_, k) => {
    const c = Math.floor(k / width);
    const j = k % width;
    return j < own ? slopes + c * own + j : c * columns + j - own;
  });
}
