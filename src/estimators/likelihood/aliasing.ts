// Tells aliased columns from ill-conditioned ones, and puts the latter in a form that the normal equations can solve.

import { addScaled, dot, indicesWhere, range, scale, tabulate } from "../../core/vectors.js";
import { linearFamily } from "../../families/linear.js";
import { submatrix } from "../../linalg/symmetric.js";
import { FullMatrix, type SymmetricMatrix } from "../../linalg/symmetric-matrix.js";
import { valueError } from "../../matrix/moments.js";
import { gram, products, productsSync } from "../../matrix/passes.js";
import { mapParts, partsOf } from "../../matrix/streamed.js";
import { type Basis, narrowed, type RescaledBasis } from "../../objectives/basis.js";
import { convertPoint } from "../../objectives/convert-point.js";
import type { GlmObjective } from "../../objectives/glm.js";
import { withElimination } from "../../solvers/minimize.js";

/** A column is weak when earlier ones explain all but this share of its sum of squares. */
const WEAK = 1e-5;

/** Each round gains about five digits for the columns that it reaches. */
const MOST_ROUNDS = 40;

/** A column takes part in a linear relation if its term is this share of that of the column which the relation explains. */
const IN_RELATION = 1e-5;

/** The most values of residual columns that are computed at once. */
const MOST_VALUES = 1e7;

/** A factor for each of the basis's columns, and last for the constant. */
type Combination = Float64Array;

/** What is to be done about a basis's columns. */
interface Repairs {
  aliased: Set<number>;
  /** The weak columns, each with the combination that is its residual on earlier ones. */
  replaced: Map<number, Combination>;
  /** The basis with these repairs, if it was made to check them. */
  made?: IndependentBasis | undefined;
}

/** A basis without its aliased columns, which it lists. */
export type IndependentBasis = Basis & { aliased: number[] };

/**
 * Replaces each weak column by its residual on earlier ones, computed from the rows, until none is weak: Gram-Schmidt
 * with reorthogonalisation, on the few columns that need it. A column is aliased if its residual is within the
 * rounding error of the values that it was made from. Gives nothing if all columns are sound as they are. `suspects` are
 * the only columns that may take part in a relation, once those that are `known` to be aliased are gone.
 */
export async function independentBasis(
  basis: RescaledBasis,
  suspects?: Int32Array,
  known: number[] = [],
): Promise<IndependentBasis | undefined> {
  const repairs = suspects ? await repairsAmong(basis, suspects) : await findRepairs(basis);
  if (repairs.made && known.length === 0) return repairs.made;
  for (const column of known) repairs.aliased.add(column);
  return repairs.aliased.size + repairs.replaced.size > 0 ? repaired(basis, repairs) : undefined;
}

async function repairsAmong(basis: RescaledBasis, columns: Int32Array): Promise<Repairs> {
  const all = basis.objective.layout.columns;
  const widened = (combination: Combination): Combination => {
    const wide = new Float64Array(all + 1);
    for (const [k, factor] of combination.entries()) wide[columns[k] ?? all] = factor;
    return wide;
  };
  const { aliased, replaced } = await findRepairs(narrowed(basis, columns));
  return {
    aliased: new Set(Array.from(aliased, (k) => columns[k])),
    replaced: new Map(Array.from(replaced, ([k, combination]) => [columns[k], widened(combination)])),
  };
}

/** The weighted cross-products of the columns and any constant, and the column that each of their indices stands for. */
async function crossProducts(objective: GlmObjective): Promise<{ matrix: SymmetricMatrix; order: number[] }> {
  const { dataset, layout, monitor, totals } = objective;
  const { columns, intercepts } = layout;
  const squares = await withElimination(objective.with({ family: linearFamily, base: undefined, ridge: undefined }));
  if (squares.withArrowHessian) {
    const { hessian } = await squares.withArrowHessian(new Float64Array(squares.layout.size));
    return { matrix: hessian, order: [...range(hessian.n)] };
  }
  const order = [...(intercepts ? [columns] : []), ...range(columns)];
  const sums = submatrix(await gram(dataset.matrix, dataset.weights, monitor), columns + 1, order);
  return { matrix: new FullMatrix(scale(sums, 1 / totals.weight), order.length), order };
}

async function findRepairs(basis: RescaledBasis): Promise<Repairs> {
  const { objective, shifts, scales } = basis;
  const { columns } = objective.layout;
  const error = valueError(objective.shape);
  const repairs: Repairs = { aliased: new Set(), replaced: new Map() };
  const { aliased, replaced } = repairs;
  // The root mean square of each column in the basis, and a bound on that of its values as the user gave them.
  const spreads = new Float64Array(columns + 1);
  const sizes = tabulate(columns + 1, (j) => (j < columns ? Math.abs(shifts[j] * scales[j]) : 0));
  const noiseOf = (combination: Combination): number => error * dot(combination.map(Math.abs), sizes);

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const kept = indicesWhere(columns, (j) => !aliased.has(j));
    const made = round > 0 ? await repaired(basis, repairs) : undefined;
    const { matrix, order } = await crossProducts(made?.objective ?? objective);
    const original = order.map((k) => kept[k] ?? columns);
    const diagonal = matrix.diagonal();
    if (round === 0) {
      for (const [k, j] of original.entries()) spreads[j] = Math.sqrt(diagonal[k]);
      addScaled(sizes, 1, spreads);
    }
    const factor = matrix.factor((k) => {
      const residual = replaced.get(original[k]);
      const noise = residual ? noiseOf(residual) : error * sizes[original[k]];
      // The constant follows a large factor, and cannot be replaced.
      return original[k] === columns ? 0 : Math.max(WEAK * diagonal[k], noise * noise);
    });
    const weak = [...indicesWhere(order.length, (k) => factor.squaredPivot(k) === 0)];
    if (weak.length === 0) return { ...repairs, made };
    for (const k of weak) if (diagonal[k] === 0) aliased.add(original[k]);
    const explained = weak.filter((k) => diagonal[k] > 0);
    const combinations = explained.map((k) => inOriginalColumns(factor.nullVector(k), original, repairs, columns));
    const residuals = await rootMeanSquares(objective, combinations);
    const isRelation = (c: number): boolean =>
      !(residuals[c] > noiseOf(combinations[c])) || original[explained[c]] === columns;
    const relations = explained.flatMap((k, c) =>
      isRelation(c) ? [combinations[c].map((factor, j) => (factor * spreads[j]) / spreads[original[k]])] : [],
    );
    for (const column of lastColumnsOf(relations, columns)) aliased.add(column);

    // Where a large factor was taken first, a relation's last column may be in the residuals that were found so far.
    const isOutOfOrder = explained.some((k, c) => isRelation(c) && !aliased.has(original[k]));
    const isRefined = explained.some((_, c) => !isRelation(c));
    for (const [c, k] of explained.entries()) if (!isRelation(c)) replaced.set(original[k], combinations[c]);
    for (const column of replaced.keys()) if (isOutOfOrder || aliased.has(column)) replaced.delete(column);
    if (!isRefined && !isOutOfOrder) break;
  }
  return repairs;
}

/** A combination of the present columns, of which some are replaced, as one of the original columns. */
function inOriginalColumns(
  factors: Float64Array,
  original: ArrayLike<number>,
  { replaced }: Repairs,
  columns: number,
): Combination {
  const combination = new Float64Array(columns + 1);
  for (let k = 0; k < factors.length; k++) {
    const residual = factors[k] === 0 ? undefined : replaced.get(original[k]);
    if (residual) addScaled(combination, factors[k], residual);
    else combination[original[k]] += factors[k];
  }
  return combination;
}

/** The weighted root mean square of each combination's values, from the rows. */
async function rootMeanSquares(
  { dataset, layout, monitor, totals }: GlmObjective,
  combinations: Combination[],
): Promise<Float64Array> {
  const { columns } = layout;
  const squares = new Float64Array(combinations.length);
  if (combinations.length === 0) return squares;
  for await (const { matrix, weights } of partsOf(dataset)) {
    const step = Math.ceil(MOST_VALUES / Math.max(matrix.rows, columns));
    for (let first = 0; first < combinations.length; first += step) {
      const some = combinations.slice(first, first + step);
      const vectors = new Float64Array(some.length * columns);
      for (const [c, combination] of some.entries()) vectors.set(combination.subarray(0, columns), c * columns);
      const values = await products(matrix, vectors, some.length, monitor);
      for (const [c, combination] of some.entries()) {
        for (let i = 0; i < matrix.rows; i++) {
          const value = values[c * matrix.rows + i] + combination[columns];
          squares[first + c] += (weights ? weights[i] : 1) * value * value;
        }
      }
    }
  }
  return squares.map((square) => Math.sqrt(square / totals.weight));
}

/**
 * The columns that linear relations make redundant, if later ones give way to earlier: Gaussian elimination from the end.
 * A relation has the size of each column's term, and is overwritten.
 */
function lastColumnsOf(relations: Float64Array[], columns: number): number[] {
  let open = relations;
  const lasts: number[] = [];
  for (let j = columns - 1; j >= 0 && open.length > 0; j--) {
    const having = open.filter((terms) => Math.abs(terms[j]) > IN_RELATION);
    if (having.length === 0) continue;
    const pivot = having.reduce((best, terms) => (Math.abs(terms[j]) > Math.abs(best[j]) ? terms : best));
    for (const terms of having) if (terms !== pivot) addScaled(terms, -terms[j] / pivot[j], pivot);
    open = open.filter((terms) => terms !== pivot);
    lasts.push(j);
  }
  return lasts;
}

/** The basis with those repairs made. It has a large factor only if the given one has. */
async function repaired(basis: RescaledBasis, repairs: Repairs): Promise<IndependentBasis> {
  const { objective } = basis;
  const { columns } = objective.layout;
  const { aliased, replaced } = repairs;
  const kept = indicesWhere(columns, (j) => !aliased.has(j));
  const positions = indicesWhere(kept.length, (k) => replaced.has(kept[k]));
  const residuals = Array.from(positions, (k) => replaced.get(kept[k]) as Combination);
  const matrix = mapParts(objective.dataset.matrix, (part) => {
    const narrow = kept.length < columns ? part.selectColumns(kept) : part;
    if (residuals.length === 0) return narrow;
    const values = residuals.map((combination) => productsSync(part, combination));
    return narrow.replaceColumns(positions, (row, k) => values[k][row] + residuals[k][columns]);
  });
  const plain = objective.with({}, matrix);
  const independent = objective.largeFactor ? await withElimination(plain) : plain;
  const expand = (coefficients: Float64Array, out: Float64Array): number => {
    const combination = inOriginalColumns(coefficients, kept, repairs, columns);
    out.set(combination.subarray(0, columns));
    return combination[columns];
  };
  return {
    objective: independent,
    aliased: [...indicesWhere(columns, (j) => aliased.has(j))],
    toUser: (point) => basis.toUser(convertPoint(independent, point, columns, expand)),
  };
}
