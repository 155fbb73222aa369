// The commonest separation, found without a fit: a column whose rows all gain as its coefficient grows, such as a level
// with only one outcome. Newton's method would take about 35 steps to follow it, and a factor may have thousands.

import { addScaled, indicesWhere, pick } from "../../core/vectors.js";
import { interceptSign, type Outcomes, type Separability, sharesPredictor } from "../../families/family.js";
import type { Matrix } from "../../matrix/matrix.js";
import { heldRows, partsOf } from "../../matrix/streamed.js";
import type { GlmObjective } from "../../objectives/glm.js";

/** A direction that makes no margin worse, by its components that are not 0. */
interface Ray {
  indices: number[];
  values: number[];
  /** A parameter that moves with this direction, and that no other ray has as its `pivot`. */
  pivot: number;
  /** Whether it moves all its rows' linear predictors by 1. */
  isEven: boolean;
}

/** Rows whose linear predictor has moved this far have no loss left, unless the link has heavy tails. */
const FAR = 50;

/** So many rows, spread over all, rule out most columns. */
const FIRST_ROWS = [500, 8000];

const UNSEEN = 0;
const TWO_SIDED = 2;

/** The one-sided directions of an objective. */
export class OneSided {
  private constructor(
    private readonly objective: GlmObjective,
    private readonly rays: Ray[],
  ) {}

  /** Nothing if there are none. */
  static async of(objective: GlmObjective): Promise<OneSided | undefined> {
    const { family, dataset } = objective;
    if (!family.separability || (family.predictors > 1 && !family.isShiftInvariant)) return undefined;
    const sides = new ColumnSides(objective, family.separability);
    const held = heldRows(dataset.matrix);
    for (const rows of FIRST_ROWS)
      if (held.rows > 4 * rows) sides.addRows(held, dataset.outcomes, Math.ceil(held.rows / rows));
    if (sides.open > 0)
      for await (const { matrix, outcomes } of partsOf(dataset)) sides.addOpenColumns(matrix, outcomes);
    const rays = sides.rays();
    return rays.length > 0 ? new OneSided(objective, rays) : undefined;
  }

  /** One parameter for each direction. */
  get pivots(): number[] {
    return this.rays.map(({ pivot }) => pivot);
  }

  /** Whether `farFrom` leaves none of their rows any loss. */
  get areAllFar(): boolean {
    return this.objective.family.isConvex && this.rays.every(({ isEven }) => isEven);
  }

  /** A direction that improves every margin that any of them does. Their multiples differ, so that none cancel. */
  get together(): Float64Array {
    return this.combine(this.rays, (k) => 1 + k / this.rays.length);
  }

  /** Each direction by itself. */
  each(): Float64Array[] {
    return this.rays.map((ray) => this.combine([ray], () => 1));
  }

  /** A step less its part along each direction. It moves the margins that they leave alone as the whole step does. */
  without(step: Float64Array): Float64Array {
    const rest = step.slice();
    // A ray that moves a softmax's base level has its pivot elsewhere, and stays in the step.
    for (const { indices, values, pivot } of this.rays) {
      const multiple = indices.includes(pivot) ? step[pivot] / values[indices.indexOf(pivot)] : 0;
      for (let j = 0; j < indices.length; j++) rest[indices[j]] -= multiple * values[j];
    }
    return rest;
  }

  /** A start, moved to where these rows are fitted already. */
  farFrom(start: Float64Array): Float64Array {
    const far = start.slice();
    const even = this.objective.family.isConvex ? this.rays.filter(({ isEven }) => isEven) : [];
    addScaled(
      far,
      FAR,
      this.combine(even, () => 1),
    );
    return far;
  }

  private combine(rays: Ray[], multipleOf: (k: number) => number): Float64Array {
    const direction = new Float64Array(this.objective.layout.size);
    for (const [k, { indices, values }] of rays.entries())
      for (let j = 0; j < indices.length; j++) direction[indices[j]] += multipleOf(k) * values[j];
    return this.objective.identified(direction);
  }
}

/**
 * For each coefficient, the sign that all rows so far want it to have. With a large factor and an intercept, one more
 * column stands for the reference level: the rows that have none of the factor's columns.
 */
class ColumnSides {
  /** The columns that may still be one-sided. */
  open: number;
  private readonly width: number;
  private readonly sides: Int8Array;
  /** For each column: its coefficients that may still be one-sided, and the least and greatest size of its values. */
  private readonly openCoefficients: Int32Array;
  private readonly least: Float64Array;
  private readonly greatest: Float64Array;

  constructor(
    private readonly objective: GlmObjective,
    private readonly separability: Separability,
  ) {
    const { layout, family, largeFactor } = objective;
    this.width = layout.columns + Number(!!largeFactor && layout.intercepts > 0);
    this.open = this.width;
    this.sides = new Int8Array(family.predictors * this.width);
    this.openCoefficients = new Int32Array(this.width).fill(family.predictors);
    this.least = new Float64Array(this.width).fill(Infinity);
    this.greatest = new Float64Array(this.width);
  }

  /** All rows, of the columns that are still in question. */
  addOpenColumns(matrix: Matrix, outcomes: Outcomes): void {
    const { openCoefficients } = this;
    const { columns } = matrix;
    // The reference level is told by the lack of all others.
    const { start = 0, end = 0 } = (openCoefficients[columns] > 0 && this.objective.largeFactor) || {};
    const needed = indicesWhere(columns, (j) => openCoefficients[j] > 0 || (j >= start && j < end));
    const narrow = needed.length < columns ? matrix.selectColumns(needed) : matrix;
    const rows = end > start ? undefined : narrow.occupiedRows?.();
    this.addRows(rows ? narrow.selectRows(rows) : narrow, rows ? pick(outcomes, rows) : outcomes, 1, needed);
  }

  /** Every `step`th row. `chosen` has the columns that the matrix is a copy of, if not of all. */
  addRows(matrix: Matrix, outcomes: Outcomes, step: number, chosen?: Int32Array): void {
    const { openCoefficients } = this;
    const { columns } = this.objective.layout;
    const { start = 0, end = 0 } = this.objective.largeFactor ?? {};
    const { read, values, indices } = matrix.reader();
    for (let i = 0; i < matrix.rows && this.open > 0; i += step) {
      let isReference = this.width > columns;
      for (let k = 0, count = read(i); k < count; k++) {
        const position = indices ? indices[k] : k;
        const column = chosen ? chosen[position] : position;
        if (values[k] === 0) continue;
        if (column >= start && column < end) {
          isReference = false;
          // The intercept can stand in for the levels only if they are dummies.
          if (values[k] !== 1 && openCoefficients[columns] > 0) this.close(columns);
        }
        if (openCoefficients[column] > 0) this.addValue(column, values[k], outcomes[i]);
      }
      if (isReference && openCoefficients[columns] > 0) this.addValue(columns, 1, outcomes[i]);
    }
  }

  rays(): Ray[] {
    const { family, layout, settings } = this.objective;
    const { predictors } = family;
    const rays: Ray[] = [];
    for (let column = 0; column < this.width; column++) {
      if (this.openCoefficients[column] === 0 || this.greatest[column] === 0) continue;
      const sides = Array.from({ length: predictors }, (_, c) => this.sides[c * this.width + column]);
      // In a softmax, raising the only class that a column's rows have is the same as lowering all the others.
      const lone = predictors > 1 && sides.every((side) => side !== TWO_SIDED);
      const present = lone
        ? sides.findIndex((side) => sides.indexOf(side) === sides.lastIndexOf(side))
        : sides.indexOf(TWO_SIDED);
      for (const [c, side] of sides.entries()) {
        if (side === TWO_SIDED || (predictors > 1 && c === present)) continue;
        const moved = c === settings.base ? present : c;
        const value = side / this.greatest[column];
        const isEven = this.least[column] === this.greatest[column];
        if (column === layout.columns) rays.push(this.referenceRay(c, side, moved));
        else
          rays.push({
            indices: [c * layout.columns + column],
            values: [value],
            pivot: moved * layout.columns + column,
            isEven,
          });
      }
    }
    return rays;
  }

  private addValue(column: number, value: number, outcome: number): void {
    const { sides, width } = this;
    this.least[column] = Math.min(this.least[column], Math.abs(value));
    this.greatest[column] = Math.max(this.greatest[column], Math.abs(value));
    for (let c = 0, k = column; k < sides.length; c++, k += width) {
      if (sides[k] === TWO_SIDED) continue;
      const side = Math.sign(value) * this.separability.sideOf(outcome, c);
      const agrees = Math.abs(side) === 1 && (sides[k] === UNSEEN || sides[k] === side);
      sides[k] = agrees ? side : TWO_SIDED;
      if (!agrees && --this.openCoefficients[column] === 0) this.close(column);
    }
  }

  private close(column: number): void {
    this.openCoefficients[column] = 0;
    this.open--;
  }

  /** The intercept moves the reference level, and each other level moves back. */
  private referenceRay(c: number, side: number, moved: number): Ray {
    const { family, layout, largeFactor } = this.objective;
    const { start = 0, end = 0 } = largeFactor ?? {};
    const intercepts = sharesPredictor(family) ? Array.from({ length: layout.intercepts }, (_, k) => k) : [c];
    const levels = Array.from({ length: end - start }, (_, k) => c * layout.columns + start + k);
    return {
      indices: [...intercepts.map((k) => layout.coefficients + k), ...levels],
      values: [...intercepts.map(() => interceptSign(family) * side), ...levels.map(() => -side)],
      pivot: layout.coefficients + moved,
      isEven: true,
    };
  }
}
