import type { Estimability } from "../inference/contrasts/estimability.js";
import type { Coverage } from "../inference/effects/coverage.js";
import type { Role, Summary, TracePoint } from "../results/summary.js";
import type { Checksum } from "./checksums.js";
import type { StoredCovariance } from "./covariance.js";

/** A summary without the parts that follow from the model's parameters. */
export type Facts = Omit<Summary, "coefficients" | "thresholds" | "scale" | "slopes" | "tellingWords">;

/** What a model keeps of its fit, beside what it scores with. Lists go by coefficients and then intercepts. */
export interface FitRecord {
  summary: Facts;
  hasIntercept: boolean;
  /** The columns that were left out. */
  aliasedColumns: number[];
  /** The coefficients, all 0, of the words that the model no longer has. */
  prunedCoefficients?: number | undefined;
  /** Standard errors: `null` where a parameter has none. */
  errors?: (number | null)[] | undefined;
  covariance?: StoredCovariance | undefined;
  /** Profile limits: the lower and the upper of each parameter in turn, `null` where there is none. */
  limits?: (number | null)[] | undefined;
  /** Beside those: the signed root of each parameter's likelihood-ratio test. */
  roots?: (number | null)[] | undefined;
  estimability?: Estimability | undefined;
  coverage?: Coverage | undefined;
  /** With nominal or scale terms: each column's role. */
  roles?: Role[] | undefined;
  /** Least squares: each column's standard deviation over the outcome's. */
  spreads?: number[] | undefined;
  /** The number of parameters that a likelihood was maximised over, without any dispersion. */
  parameterCount?: number | undefined;
  /** What tells whether two models were fitted to the same rows. */
  checksums?: Checksum[] | undefined;
  trace?: TracePoint[] | undefined;
}

/** A record as JSON. */
export type SavedRecord = Omit<FitRecord, "covariance"> & { covariance?: StoredCovariance<number[]> };
