import type { Likelihood } from "../objectives/likelihood.js";

/** The parameters whose whole covariance is computed: all, or all but a large factor's. Vectors are in the maximum's basis. */
export interface ParameterSpace {
  /** Their indices in a point on the user's columns. Left out if they are all. */
  indices?: Int32Array | undefined;
  /** The same in the maximum's basis, which lacks the aliased columns. */
  basisIndices?: Int32Array | undefined;
  /** Their part of the inverse of the mean information. */
  bread: Float64Array;
  /** The linear map to the same parameters on the user's columns. Left out if it changes nothing. */
  toUser?: ((vector: Float64Array) => Float64Array) | undefined;
  /** For some of the rows: what `Likelihood.scoreProducts` gives, as it bears on these parameters. */
  scoreProducts(part: Likelihood, groups?: Int32Array): Promise<Float64Array>;
  /** The diagonal of that inverse for the other parameters, on the user's columns. */
  otherVariances?(): { indices: Int32Array; variances: Float64Array };
}
