/** In the order of MODEL_KINDS in src/scoring/probabilities.ts. */
export enum Kind {
  Linear,
  Binary,
  Multinomial,
  Ordinal,
}

/**
 * A family, and the per-row arrays of one block. All arrays are f64.
 * `scores`, `slopes` and `curvatures` hold one array for each predictor, `stride` elements apart.
 * `stride` is even and above the number of rows, and what lies past the last row is finite.
 */
@unmanaged
export class Frame {
  kind: i32 = 0;
  link: i32 = 0;
  predictors: i32 = 0;
  intercepts: i32 = 0;
  stride: i32 = 0;
  /** 0 where all weights are 1. */
  isWeighted: i32 = 0;
  /** In: level numbers from 0, or values for the linear family. */
  outcomes: usize = 0;
  weights: usize = 0;
  /** In: 0 where there are none. */
  offsets: usize = 0;
  /** In: the products of rows and coefficients. The multinomial kernel leaves its probabilities here. */
  scores: usize = 0;
  /** Out: the weighted loss's first and second derivative by each score. */
  slopes: usize = 0;
  curvatures: usize = 0;
  /** Ordinal only: thirteen arrays, of which five return derivatives by a row's bounds. See ordinal.ts. */
  bounds: usize = 0;
}
