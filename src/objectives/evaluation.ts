import type { SymmetricMatrix } from "../linalg/symmetric-matrix.js";

/** The objective at a point. The value is Infinity outside the domain, so a line search backs off. */
export interface PointEvaluation {
  point: Float64Array;
  value: number;
  gradient: Float64Array;
  /** From an objective that keeps them: the weighted loss's derivative by each η, predictor by predictor. */
  residuals?: Float64Array | undefined;
}

/** An evaluation with the exact Hessian, row-major. */
export interface HessianEvaluation extends PointEvaluation {
  hessian: Float64Array;
}

/** An evaluation with the exact Hessian, in the storage that suits it. */
export interface NewtonEvaluation extends PointEvaluation {
  hessian: SymmetricMatrix;
}
