import type { Role, Summary } from "../results/summary.js";

/** One point of a trace. */
export interface TracePoint {
  /** The epochs done, or the default solver's iterations. */
  epoch: number;
  /** The weight updates done. */
  update: number;
  /** Intercept first; for a multinomial model, level by level. */
  weights: number[];
  /** The objective on all rows. */
  loss: number;
}

/** A summary without the parts that follow from the model's parameters. */
export type Facts = Omit<Summary, "coefficients" | "thresholds" | "scale" | "slopes" | "tellingWords">;

/** What a model keeps of its fit, beside what it scores with. Lists go by slopes and then intercepts. */
export interface FitRecord {
  summary: Facts;
  hasIntercept: boolean;
  /** The columns that were left out. */
  aliasedColumns: number[];
  /** `null` where a parameter has none. */
  errors?: (number | null)[] | undefined;
  /** Profile limits: the lower and the upper of each parameter in turn, `null` where there is none. */
  limits?: (number | null)[] | undefined;
  /** With nominal or scale terms: each column's role. */
  roles?: Role[] | undefined;
  /** Least squares: each column's standard deviation over the outcome's. */
  spreads?: number[] | undefined;
  trace?: TracePoint[] | undefined;
}
