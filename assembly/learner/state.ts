// What a learner's kernels read and write. src/online/state.ts lays out the same records.
import { Frame } from "../losses/frame";

/** An array of f64. */
@unmanaged
export class Doubles {
  @inline @operator("[]") get(index: i32): f64 {
    return load<f64>(changetype<usize>(this) + ((index as usize) << 3));
  }

  @inline @operator("[]=") set(index: i32, value: f64): void {
    store<f64>(changetype<usize>(this) + ((index as usize) << 3), value);
  }

  /** The address of an element. */
  @inline at(index: i32): usize {
    return changetype<usize>(this) + ((index as usize) << 3);
  }
}

/** An array of i32, or of addresses. */
@unmanaged
export class Integers {
  @inline @operator("[]") get(index: i32): i32 {
    return load<i32>(changetype<usize>(this) + ((index as usize) << 2));
  }

  @inline @operator("[]=") set(index: i32, value: i32): void {
    store<i32>(changetype<usize>(this) + ((index as usize) << 2), value);
  }
}

/** The start of a column's record. A deviation is a value less the column's centre, which is 0 unless it is centred. */
@unmanaged
export class Column {
  /** The largest deviation that has been accepted, or 0 while there is none. */
  scale: f64 = 0;
  /** Above 0: 1 + its index among the centred columns. Below 0: minus 1 less its position in the block. */
  role: i32 = 0;
  /** Unless it is centred: the values that it has had, up to a limit, and how many of the last lay far inside the scale. */
  count: u16 = 0;
  run: u16 = 0;
}

/** Follows `Column` in the records of a learner that standardises. */
@unmanaged
export class Moments {
  /** The weighted sums of the deviations, and of their squares. */
  sum: f64 = 0;
  squares: f64 = 0;
  /** 0 for a column that is penalised on its own scale. */
  isStandardized: f64 = 0;
}

/** What one linear predictor keeps in a column's record. A column in the block uses only the last two. */
@unmanaged
export class Coefficient {
  /** The loss so far is taken to be precision × δ² / 2 - linear × δ, where δ is the coefficient less its start. */
  linear: f64 = 0;
  precision: f64 = 0;
  /** Only in a learner that began with a model: its coefficient, and that one's precision for each unit of its weight. */
  start: f64 = 0;
  anchor: f64 = 0;
}

/** The sums over rows, and the settings that are not whole numbers. */
@unmanaged
export class Totals {
  /** The weight of the learner's rows, and of the rows of the model that it began with. */
  weight: f64 = 0;
  fitWeight: f64 = 0;
  /** The number of all those rows. */
  count: f64 = 0;
  /** Old rows are forgotten by multiplying each new one's weight and count by this, which grows. */
  inflation: f64 = 0;
  /** The weighted sum over the learner's rows of their values outside the block. */
  stored: f64 = 0;
  /** The curvature since the columns were last centred. */
  recentCurvature: f64 = 0;
  /** The factor on the prior of the columns outside the block, and the loss's curvature in its log. */
  shrinkage: f64 = 0;
  shrinkageCurvature: f64 = 0;
  /** log(2) / halfLife. */
  forgetting: f64 = 0;
  l1: f64 = 0;
  l2: f64 = 0;
}

/** One linear predictor's block: the joint quadratic model of its intercept and of up to 64 columns. */
@unmanaged
export class Block {
  /** The intercept that it started with. */
  start: f64 = 0;
  /** 1 if it comes from a model. */
  isFitted: f64 = 0;
  /** What is left of the weight of the rows, once stale curvature has been discounted. */
  weight: f64 = 0;
  /** The total weight when it was last solved. */
  solvedAt: f64 = 0;
  /** The leverage of the rows since then. */
  leverage: f64 = 0;
  /** Keeps the vectors that follow aligned. */
  spare: f64 = 0;
}

/** A learner's state, and its scratch. */
@unmanaged
export class Learner {
  frame: Frame;
  totals: Totals;
  predictors: i32 = 0;
  isQuadratic: i32 = 0;
  hasIntercept: i32 = 0;
  /** 1 during the first rows, which set the scales of centred columns freely. */
  isYoung: i32 = 0;
  /** The most values that a column counts. */
  mostCount: i32 = 0;

  /** The columns' records, and their layout in bytes. `momentsAt` is 0 without `Moments`. */
  records: usize = 0;
  recordBytes: usize = 0;
  momentsAt: usize = 0;
  coefficientsAt: usize = 0;
  coefficientBytes: usize = 0;

  /** The centred columns: each one's record, position in the block or -1, and centre; and its mean and range since it was centred. */
  centred: i32 = 0;
  centredRecords: Integers;
  centredPositions: Integers;
  centres: Doubles;
  means: Doubles;
  highest: Doubles;
  lowest: Doubles;

  /** A block's positions are the intercept, `gaps` gaps between thresholds, and columns. `width` is even. */
  size: i32 = 0;
  width: i32 = 0;
  gaps: i32 = 0;
  gapStarts: Doubles;
  jointRecords: Integers;
  blocks: usize = 0;
  blockBytes: usize = 0;

  /** Scratch for the centred columns: a copy of their scales, and the present row's values and deviations. */
  scales: Doubles;
  values: Doubles;
  deviations: Doubles;
  /** The present row's entries outside the block: records and deviations, and for each linear predictor two arrays like these. */
  entries: i32 = 0;
  entryRecords: Integers;
  entryDeviations: Doubles;
  steps: Doubles;
  /** Its deviations past their columns' scales. */
  excesses: i32 = 0;
  excessRecords: Integers;
  excessSizes: Doubles;
  /** A `Term` for each linear predictor. */
  terms: usize = 0;
  thresholds: Doubles;
  /** Rows that wait to enter the blocks: their values, and for each linear predictor their curvatures and responses. */
  pendingRows: Doubles;
  pendingFactors: Doubles;
  pending: i32 = 0;
  /** Scratch for solving a block: two square matrices and seven vectors. */
  solver: Doubles;

  @inline block(c: i32): Block {
    return changetype<Block>(this.blocks + (c as usize) * this.blockBytes);
  }

  @inline coefficient(column: Column, c: i32): Coefficient {
    return changetype<Coefficient>(
      changetype<usize>(column) + this.coefficientsAt + (c as usize) * this.coefficientBytes,
    );
  }

  /** The record of the column at a position of the blocks. */
  @inline jointColumn(position: i32): Column {
    return changetype<Column>(this.jointRecords[position]);
  }

  /** The gap below threshold k, at some δ. */
  @inline gapAt(k: i32, delta: Doubles): f64 {
    return this.gapStarts[k - 1] + delta[k];
  }

  @inline entryColumn(k: i32): Column {
    return changetype<Column>(this.entryRecords[k]);
  }

  @inline centredColumn(k: i32): Column {
    return changetype<Column>(this.centredRecords[k]);
  }

  /** The mean number of a row's values outside the block. */
  @inline get valuesOutside(): f64 {
    return this.totals.stored / this.totals.weight;
  }

  @inline moments(column: Column): Moments {
    return changetype<Moments>(changetype<usize>(column) + this.momentsAt);
  }

  @inline get hasStart(): bool {
    return this.coefficientBytes == offsetof<Coefficient>();
  }

  /** What one row of ordinary weight weighs now. Priors are measured in it. */
  @inline get unit(): f64 {
    return (this.totals.inflation * (this.totals.weight + this.totals.fitWeight)) / this.totals.count;
  }

  @inline term(c: i32): Term {
    return changetype<Term>(this.terms + (c as usize) * offsetof<Term>());
  }
}

/** One linear predictor in the present row. */
@unmanaged
export class Term {
  /** Its value, and the block's part of that without the starts. */
  eta: f64 = 0;
  blockEta: f64 = 0;
  /** Its variance from the block, and from the other columns: how far a unit of gradient would move it. */
  blockVariance: f64 = 0;
  diagonalVariance: f64 = 0;
  /** The weighted loss is taken to be quadratic, with this gradient at `eta` and this curvature. */
  gradient: f64 = 0;
  curvature: f64 = 0;
  /** Its derivative by the log of `Totals.shrinkage`. */
  byShrinkage: f64 = 0;
  /** The direction of an implicit step. */
  direction: f64 = 0;
  /** 1 if the block has been solved for this row. */
  isSolved: f64 = 0;
}
