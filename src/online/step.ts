// One step for each row. Steps adapt to each column's scale and to the curvature met so far, after AdaGrad (Duchi,
// Hazan and Singer 2011) and its normalised form (Ross, Mineiro and Langford 2013).
import { writeDerivatives } from "./loss.js";
import { addRow, MOST_WHITENED, selectMoments, writeDirection, YOUNG_ROWS } from "./moments.js";
import type { LearnerOptions } from "./options.js";
import { emptyMoments, type LearnerState, type PredictorState, priorRows } from "./state.js";

/** One row's values and their columns, none of them twice. Without `indices`, value j is column j. */
export interface Row {
  values: ArrayLike<number>;
  indices?: ArrayLike<number> | undefined;
  count: number;
}

/** With curvature H so far and p values in a row, early steps are EARLY_RATE / √(pH), in standard deviations. */
const EARLY_RATE = 2;
/** Late steps are this many times Newton's 1 / H, to make up for directions that are flatter than the average. */
const WHITENED_BOOST = 6;
const DIAGONAL_BOOST = 25;
/** The curvature that every column starts with: one row's, at a probability of a half. */
const FIRST_CURVATURE = 0.25;
/** A confident mistake has no curvature to damp it, so a row may move a classifier's linear predictor only this far. */
const LONGEST_MOVE = 4;
/** The common factor on all linear predictors: its boost, its first curvature, and the most that one row changes it by. */
const COMMON_FACTOR = { boost: 3, firstCurvature: 20, largestChange: 0.1 };
/** Dividing by a smaller mean square could overflow, so such a column counts as constant. */
const SMALLEST_SQUARE = 1e-250;

/** Takes steps on a state, in place. Make a new one whenever the state's columns have moved. */
export class Stepper {
  private readonly l1: number;
  private readonly l2: number;
  private readonly isPenalised: boolean;
  /** Each column's position among the dense ones, counted from 1, or 0 for a sparse one. */
  private readonly positions: Int32Array;
  private dense = new Float64Array(0);
  private direction = new Float64Array(0);
  private readonly sparseColumns: number[] = [];
  private readonly sparseValues: number[] = [];
  private readonly sparseSteps: number[] = [];
  private eta = new Float64Array(0);
  private gradients = new Float64Array(0);
  private curvatures = new Float64Array(0);

  /** `isText` says which columns `standardize` leaves alone. */
  constructor(
    readonly state: LearnerState,
    private readonly options: LearnerOptions,
    private readonly isText: boolean[] = [],
  ) {
    this.l1 = options.l1 ?? 0;
    this.l2 = options.l2 ?? 0;
    this.isPenalised = this.l1 > 0 || this.l2 > 0;
    this.positions = new Int32Array(state.counts.length);
    this.placeDense();
  }

  /** Before the first row, names the columns to centre. A penalty acts on each alone, so it rules out whitening. */
  begin(denseColumns: number[]): void {
    this.state.moments = emptyMoments(denseColumns, !this.isPenalised && denseColumns.length <= MOST_WHITENED);
    this.placeDense();
  }

  /** Stops centring the columns that a sparse row lacks, so that a step costs no more than the row's stored values. */
  narrowTo(indices: ArrayLike<number>, count: number): void {
    const { state, positions } = this;
    const { moments } = state;
    if (!moments.columns.length) return;
    const kept: number[] = [];
    for (let k = 0; k < count; k++) if (positions[indices[k]]) kept.push(positions[indices[k]] - 1);
    if (kept.length === moments.columns.length) return;
    state.moments = selectMoments(moments, kept, state.rows);
    for (const column of moments.columns) positions[column] = 0;
    this.placeDense();
    moments.columns.forEach((column, k) => {
      const square = moments.variances[k] + moments.means[k] * moments.means[k];
      if (positions[column] || square === 0) return;
      state.counts[column] = state.rows;
      state.squares[column] = square;
      state.settled[column] = state.time;
      for (const line of state.lines) line.curvatures[column] = line.curvature;
    });
  }

  /** A coefficient with the penalty that it still owes. Reading it changes nothing. */
  coefficient(line: PredictorState, column: number): number {
    return this.state.settled[column] === this.state.time
      ? line.slopes[column]
      : this.settledCoefficient(line, column, false);
  }

  /** Learns from one row. */
  step(row: Row, target: number, weight: number, offset: number): void {
    const { state } = this;
    const { lines } = state;
    const sparseCount = this.split(row);
    state.rows++;
    state.weight += weight;
    const share = (weight * state.rows) / state.weight;
    const hasIntercept = this.options.intercept !== false;
    addRow(state.moments, this.dense, state.rows, hasIntercept, this.rescaleDense);
    const leverage = writeDirection(state.moments, this.dense, this.direction);
    // However large the outcome's mean is, no step has to travel there.
    if (state.rows === 1 && state.kind === "linear" && hasIntercept && !lines[0].prior) {
      lines[0].intercept = target - offset;
    }
    if (this.eta.length !== lines.length) {
      [this.eta, this.gradients, this.curvatures] = [0, 1, 2].map(() => new Float64Array(lines.length));
    }
    for (let c = 0; c < lines.length; c++) this.eta[c] = this.linearPredictor(lines[c], sparseCount) + offset;
    writeDerivatives(state, this.eta, target, this.gradients, this.curvatures);
    for (let c = 0; c < lines.length; c++) this.stepPredictor(c, share, leverage, sparseCount);
    if (state.kind !== "linear" && !this.isPenalised && sparseCount === 0) this.rescaleAll(share, offset);
    state.time += share;
  }

  /**
   * A Newton step on one factor that multiplies all linear predictors. Where classes are far apart, the loss is far flatter along
   * the coefficients than across them, and ordinary steps would take too long to make the coefficients steep enough.
   */
  private rescaleAll(share: number, offset: number): void {
    const { state, eta, gradients } = this;
    const { columns } = state.moments;
    let gradient = 0;
    for (let c = 0; c < eta.length; c++) gradient += gradients[c] * (eta[c] - offset);
    // The squared gradient estimates the curvature. The cap keeps one outlier from ending these steps.
    state.stretchCurvature += share * Math.min(gradient * gradient, COMMON_FACTOR.firstCurvature);
    const total = (state.stretchCurvature + COMMON_FACTOR.firstCurvature) * (1 + priorRows(state) / state.rows);
    const change = (-COMMON_FACTOR.boost * share * gradient) / total;
    const factor = 1 + Math.sign(change) * Math.min(Math.abs(change), COMMON_FACTOR.largestChange);
    for (const line of state.lines) {
      line.intercept *= factor;
      for (let k = 0; k < columns.length; k++) line.slopes[columns[k]] *= factor;
    }
  }

  private placeDense(): void {
    const { columns } = this.state.moments;
    for (let k = 0; k < columns.length; k++) this.positions[columns[k]] = k + 1;
    this.dense = new Float64Array(columns.length);
    this.direction = new Float64Array(columns.length);
  }

  /** Sorts a row's values into the dense and the sparse ones, and returns the number of the latter. */
  private split({ values, indices, count }: Row): number {
    const { positions, dense, sparseColumns, sparseValues } = this;
    let sparseCount = 0;
    dense.fill(0);
    for (let k = 0; k < count; k++) {
      const column = indices ? indices[k] : k;
      if (positions[column]) dense[positions[column] - 1] = values[k];
      else if (values[k] !== 0) {
        this.meetSparse(column, values[k]);
        sparseColumns[sparseCount] = column;
        sparseValues[sparseCount++] = values[k];
      }
    }
    this.state.stored += dense.length + sparseCount;
    return sparseCount;
  }

  /** Applies the penalty that a sparse column has missed, and takes its new value into its scale. */
  private meetSparse(column: number, value: number): void {
    const { counts, squares, settled, time, lines } = this.state;
    const before = squares[column];
    for (let c = 0; this.isPenalised && c < lines.length; c++)
      lines[c].slopes[column] = this.settledCoefficient(lines[c], column, true);
    settled[column] = time;
    const after = before + (value * value - before) / ++counts[column];
    squares[column] = counts[column] > YOUNG_ROWS ? Math.min(after, 2 * before) : after;
    if (before > 0 && squares[column] > 2 * before) this.rescale(column, Math.sqrt(before / after), 0);
  }

  /** A coefficient after the penalty that has come due since its sparse column last occurred. */
  private settledCoefficient(line: PredictorState, column: number, isRecorded: boolean): number {
    const { counts, squares, settled, time, rows } = this.state;
    if (!this.isPenalised || !counts[column]) return line.slopes[column];
    const step = this.sparseStep(line, column) * (time - settled[column]);
    return this.shrunk(line, column, step, (squares[column] * counts[column]) / rows, isRecorded);
  }

  private readonly rescaleDense = (position: number, ratio: number): void => {
    this.rescale(this.state.moments.columns[position], ratio, this.state.moments.means[position]);
  };

  /** What was learnt while a column seemed narrow is too steep once it proves wide. */
  private rescale(column: number, ratio: number, mean: number): void {
    for (const line of this.state.lines) {
      const change = (ratio - 1) * (line.slopes[column] - (line.prior ? line.start[column] : 0));
      line.slopes[column] += change;
      line.intercept -= change * mean;
    }
  }

  private linearPredictor({ intercept, slopes }: PredictorState, sparseCount: number): number {
    const { dense, sparseColumns, sparseValues } = this;
    const { columns } = this.state.moments;
    let total = intercept;
    for (let k = 0; k < dense.length; k++) total += slopes[columns[k]] * dense[k];
    for (let k = 0; k < sparseCount; k++) total += slopes[sparseColumns[k]] * sparseValues[k];
    return total;
  }

  /** The step on a standardised column. A fit's rows are taken to have had the curvature that the new ones have. */
  private rate(line: PredictorState, curvature: number, boost: number): number {
    const { rows, stored } = this.state;
    const total = curvature + FIRST_CURVATURE;
    return 1 / (Math.sqrt(total * (1 + stored / rows)) / EARLY_RATE + total / boost + (total * line.prior) / rows);
  }

  private sparseStep(line: PredictorState, column: number): number {
    const square = this.state.squares[column];
    return square > SMALLEST_SQUARE ? this.rate(line, line.curvatures[column], DIAGONAL_BOOST) / square : 0;
  }

  private stepPredictor(c: number, share: number, leverage: number, sparseCount: number): void {
    const { state, direction, sparseColumns, sparseValues, sparseSteps } = this;
    const { columns, means, variances, factor } = state.moments;
    const line = state.lines[c];
    const { slopes } = line;
    const gradient = this.gradients[c];
    const curvature = this.curvatures[c];
    const constant = this.options.intercept === false ? 0 : 1;
    const rate = this.rate(line, line.curvature, factor.length ? WHITENED_BOOST : DIAGONAL_BOOST);
    // How far a unit of gradient would move this row's own linear predictor.
    let reach = rate * (constant + leverage);
    for (let k = 0; k < sparseCount; k++) {
      sparseSteps[k] = this.sparseStep(line, sparseColumns[k]) * sparseValues[k];
      reach += sparseSteps[k] * sparseValues[k];
    }
    // An implicit step (Toulis and Airoldi 2017), to first order: it cannot overshoot, whatever the row.
    let move = (-share * gradient) / (1 + share * curvature * reach);
    const isLinear = state.kind === "linear";
    if (!isLinear && Math.abs(move) * reach > LONGEST_MOVE) move = (Math.sign(move) * LONGEST_MOVE) / reach;

    let shift = rate * move * constant;
    for (let k = 0; k < columns.length; k++) {
      const before = slopes[columns[k]];
      slopes[columns[k]] += rate * move * direction[k];
      if (this.isPenalised && variances[k] > SMALLEST_SQUARE) {
        slopes[columns[k]] = this.shrunk(line, columns[k], (rate * share) / variances[k], variances[k], true);
      }
      // Coefficients turn about the columns' means.
      shift -= (slopes[columns[k]] - before) * means[k];
    }
    line.intercept += shift;
    // The squared gradient has the curvature's mean, and unlike it is large after a confident mistake.
    const gain = share * (isLinear ? 1 : (curvature + Math.min(gradient * gradient, 1)) / 2);
    line.curvature += gain;
    for (let k = 0; k < sparseCount; k++) {
      slopes[sparseColumns[k]] += move * sparseSteps[k];
      line.curvatures[sparseColumns[k]] += gain;
    }
  }

  /** A coefficient after a proximal step. The lasso's is cumulative (Tsuruoka, Tsujii and Ananiadou 2009), so zeros hold. */
  private shrunk(line: PredictorState, column: number, step: number, variance: number, isRecorded: boolean): number {
    const square = this.options.standardize && !this.isText[column] ? variance : 1;
    let coefficient = line.slopes[column];
    if (this.l1 > 0) {
      const due = line.due[column] + step * this.l1 * Math.sqrt(square);
      const sign = Math.sign(coefficient);
      const change = -sign * Math.min(Math.abs(coefficient), due + sign * line.applied[column]);
      coefficient += change;
      if (isRecorded) {
        line.due[column] = due;
        line.applied[column] += change;
      }
    }
    return coefficient / (1 + step * this.l2 * square);
  }
}
