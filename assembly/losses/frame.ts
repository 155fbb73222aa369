/**
 * A family, and the per-row arrays of one block. All arrays are f64.
 * `linearPredictors`, `gradients` and `curvatures` hold one array for each linear predictor, `stride` elements apart.
 * `stride` is even and above the number of rows, and what lies past the last row is finite.
 */
@unmanaged
export class Frame {
  /** One of `Family` in family.ts. */
  family: i32 = 0;
  link: i32 = 0;
  predictors: i32 = 0;
  intercepts: i32 = 0;
  /** 1 where the intercepts are rising thresholds, from which the linear predictor is subtracted. */
  hasThresholds: i32 = 0;
  stride: i32 = 0;
  /** 0 where all weights are 1. */
  isWeighted: i32 = 0;
  /** In: level numbers from 0, or the values of a numeric outcome. Multi-label: an array of 0 and 1 for each label. */
  outcomes: usize = 0;
  weights: usize = 0;
  /** In: 0 where there are none. */
  offsets: usize = 0;
  /** In: the products of rows and coefficients. The multinomial kernel leaves its probabilities here. */
  linearPredictors: usize = 0;
  /** Out: the weighted loss's first and second derivative by each linear predictor. */
  gradients: usize = 0;
  curvatures: usize = 0;
  /** As many more arrays as the family asks for. The ordinal kernel returns its derivatives by the bounds here. */
  scratch: usize = 0;
}
