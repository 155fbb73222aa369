import { indicesWhere } from "../core/vectors.js";
import type { Family } from "../families/family.js";

/** The columns from `start` up to `end`. */
export interface ColumnRange {
  start: number;
  end: number;
}

/** Where the parameters stand in a point: each linear predictor's coefficients in turn, and then the intercepts. */
export class Layout {
  /** The number of coefficients, which is also the index of the first intercept. */
  readonly coefficients: number;
  /** 0 for a model without any. */
  readonly intercepts: number;
  readonly size: number;

  constructor(
    private readonly family: Family,
    readonly columns: number,
    hasIntercept: boolean,
    /** The number of parameters that follow the intercepts, such as a random intercept's standard deviation. */
    others = 0,
  ) {
    this.coefficients = family.predictors * columns;
    this.intercepts = hasIntercept ? family.intercepts : 0;
    this.size = this.coefficients + this.intercepts + others;
  }

  /** A point's intercepts, or zeros for a model without any. */
  interceptsOf(point: Float64Array): Float64Array {
    return this.intercepts
      ? point.slice(this.coefficients, this.coefficients + this.intercepts)
      : new Float64Array(this.family.intercepts);
  }

  /** The indices of the coefficients of a range of columns. */
  indicesIn({ start, end }: ColumnRange): Int32Array {
    return indicesWhere(this.coefficients, (k) => k % this.columns >= start && k % this.columns < end);
  }

  /** For each parameter of the model on some of the columns, its index here. */
  indicesOfSubset(columns: Int32Array): Int32Array {
    const { predictors } = this.family;
    const indices = new Int32Array(predictors * columns.length + this.intercepts);
    let count = 0;
    for (let c = 0; c < predictors; c++) {
      for (let k = 0; k < columns.length; k++) indices[count++] = c * this.columns + columns[k];
    }
    for (let k = 0; k < this.intercepts; k++) indices[count++] = this.coefficients + k;
    return indices;
  }

  /** The indices in the order that users see and give them: for each linear predictor, its intercepts and its coefficients. */
  userOrder(): Int32Array {
    const interceptsEach = this.intercepts / this.family.predictors;
    const order: number[] = [];
    for (let c = 0; c < this.family.predictors; c++) {
      for (let k = 0; k < interceptsEach; k++) order.push(this.coefficients + c * interceptsEach + k);
      for (let j = 0; j < this.columns; j++) order.push(c * this.columns + j);
    }
    return Int32Array.from(order);
  }
}
