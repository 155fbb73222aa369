// All that a learner remembers of the rows that it has seen. It is plain data, so that saving it loses nothing,
// and its keys are those of the saved format: a "line" is a linear predictor, and its "slopes" are its coefficients.
import type { Label } from "../core/data.js";
import type { LinkName } from "../families/links/registry.js";

/** One linear predictor: the only one, or one class's. */
export interface PredictorState {
  intercept: number;
  slopes: Float64Array;
  /** The curvature of the loss, summed over all rows, and over the rows that store each sparse column. */
  curvature: number;
  curvatures: Float64Array;
  /** The rows of the fit that the line comes from, and that fit's slopes. 0 and empty without one. */
  prior: number;
  start: Float64Array;
  /** The lasso's shrinkage of each coefficient: all that was due, and the signed sum of what was applied. Empty without `l1`. */
  due: Float64Array;
  applied: Float64Array;
}

/** Running statistics of the dense columns: those that every row has. */
export interface Moments {
  columns: number[];
  means: Float64Array;
  variances: Float64Array;
  /** Lower triangles, row-major, of the covariances and of the correlations' Cholesky factor. Empty if not kept. */
  covariances: Float64Array;
  factor: Float64Array;
}

/** What the steps read and write. */
export interface LearnerState {
  /** A classifier is `binary` until it meets a third class. */
  kind: "binary" | "multinomial" | "linear";
  link: LinkName;
  levels: Label[];
  /** Binary: the event's index in `levels`. It is 1 while only the other level has come. */
  event: number;
  needsOffset: boolean;
  lines: PredictorState[];
  moments: Moments;
  rows: number;
  /** Sums over rows: of weights, of weights relative to their mean so far, and of values that are not 0. */
  weight: number;
  time: number;
  stored: number;
  /** The summed curvature of the loss in a common factor on all scores. */
  stretchCurvature: number;
  /** For each sparse column: the rows that store it, their mean square, and the `time` up to which it is penalised. */
  counts: Float64Array;
  squares: Float64Array;
  settled: Float64Array;
}

const zeros = (length: number): Float64Array => new Float64Array(length);

/** A line at zero. */
export function emptyPredictor(columns: number, hasLasso: boolean, hasStart = false): PredictorState {
  return {
    intercept: 0,
    slopes: zeros(columns),
    curvature: 0,
    curvatures: zeros(columns),
    prior: 0,
    start: zeros(hasStart ? columns : 0),
    due: zeros(hasLasso ? columns : 0),
    applied: zeros(hasLasso ? columns : 0),
  };
}

/** Statistics of no rows. */
export function emptyMoments(columns: number[], keepsCovariances: boolean): Moments {
  const { length } = columns;
  const size = keepsCovariances ? length * length : 0;
  return { columns, means: zeros(length), variances: zeros(length), covariances: zeros(size), factor: zeros(size) };
}

/** The state before the first row, without lines. */
export function emptyState(kind: LearnerState["kind"], columns: number): LearnerState {
  return {
    kind,
    link: "logit",
    levels: [],
    event: 1,
    needsOffset: false,
    lines: [],
    moments: emptyMoments([], false),
    rows: 0,
    weight: 0,
    time: 0,
    stored: 0,
    stretchCurvature: 0,
    counts: zeros(columns),
    squares: zeros(columns),
    settled: zeros(columns),
  };
}

/** The rows of the fit that the learner comes from, or 0. A class that came later has none of its own. */
export function priorRows({ lines }: LearnerState): number {
  return lines.reduce((most, line) => Math.max(most, line.prior), 0);
}

/** A copy of the state with `width` columns, in which column j lies at `indices[j]`, or nowhere if that is -1. */
export function moveColumns(state: LearnerState, indices: Int32Array, width: number, hasLasso: boolean): LearnerState {
  const move = (values: Float64Array, isKept = true): Float64Array => {
    const moved = zeros(isKept ? width : 0);
    for (let j = 0; j < values.length; j++) if (indices[j] >= 0) moved[indices[j]] = values[j];
    return moved;
  };
  return {
    ...state,
    lines: state.lines.map((line) => ({
      ...line,
      slopes: move(line.slopes),
      curvatures: move(line.curvatures),
      start: move(line.start, line.prior > 0),
      due: move(line.due, hasLasso),
      applied: move(line.applied, hasLasso),
    })),
    moments: { ...state.moments, columns: state.moments.columns.map((column) => indices[column]) },
    counts: move(state.counts),
    squares: move(state.squares),
    settled: move(state.settled),
  };
}
