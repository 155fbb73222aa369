import { addScaled, centreAcross, dot, pick, sum, tabulate } from "../core/vectors.js";
import { interceptSign } from "../families/family.js";
import { Cholesky } from "../linalg/cholesky.js";
import { gramStart } from "../matrix/window.js";
import type { Curvature, CurvatureBlock } from "../objectives/curvature.js";
import type { RowObjective } from "../objectives/objective.js";
import type { Workspace } from "../wasm/workspace.js";
import { solverWorkspaces } from "../wasm/workspace-pool.js";
import { PRECONDITIONER } from "./tuning.js";

/** An estimate of the inverse Hessian. */
export interface Preconditioner {
  /** Parameters where `free` is 0 neither count nor move. */
  apply(gradient: Float64Array, free?: Float64Array): Float64Array;
  /** Changes some coefficients of a point, and its intercepts so that the mean linear predictors stay as they were. */
  addCentred?(point: Float64Array, change: Float64Array): void;
  /** The coefficients' gradient, if the intercepts move with them so that the mean linear predictors stay as they are. */
  centredGradient?(gradient: Float64Array): Float64Array;
  /** False where columns are so nearly dependent that f32 cannot tell how flat the objective is. */
  isReliable: boolean;
  /** Returns any memory that it holds. Call it once, after the last use. */
  release?: (() => void) | undefined;
}

/** The error of an f32 Gram matrix, as a share of its diagonal. */
const SINGLE_ERROR = 3e-7;

interface BlockSolver {
  means: Float64Array;
  /** It may overwrite the gradient, which is 0 where `free` is. */
  solve(gradient: Float64Array, free?: Float64Array): Float64Array;
  isReliable: boolean;
}

/**
 * With more columns than rows, most directions have no curvature but the ridge's, and the optimum has no part in them.
 * Steps in proportion to gradient / ridge never enter them. So only the columns that stand far out keep their own size.
 */
function flatten(diagonal: Float64Array, ridge: Float64Array, rows: number): void {
  const step = Math.ceil(diagonal.length / 2000);
  const sizes = tabulate(Math.floor(diagonal.length / step), (k) => diagonal[k * step] / ridge[k * step]).sort();
  const floor = PRECONDITIONER.outstanding * sizes[Math.max(sizes.length - Math.ceil(rows / 2 / step), 0)];
  for (let j = 0; j < diagonal.length; j++) diagonal[j] = Math.max(diagonal[j], floor * ridge[j]);
}

/** What a block's inverse needs besides its curvature. */
interface BlockSettings {
  ridge: Float64Array | undefined;
  isCentred: boolean;
  rows: number;
  /** Where a large factor may stay. */
  resident: Workspace | undefined;
}

/** Inverts a block's curvature around the columns' weighted means, where coefficients and intercept do not interact. */
function blockSolver(block: CurvatureBlock, { ridge, isCentred, rows, resident }: BlockSettings): BlockSolver {
  const { total, sums, squares, gram, exact } = block;
  const n = sums.length;
  const means = tabulate(n, (j) => (isCentred && total > 0 ? sums[j] / total : 0));
  const added = tabulate(n, (j) => (ridge ? ridge[j] : 0) + SINGLE_ERROR * squares[j]);
  if (gram) {
    const { factor, solve } = gramSolver(gram, sums, means, added, resident);
    const isReliable = squares.every(
      (square, j) =>
        factor.squaredPivot(j) >= 30 * SINGLE_ERROR * square || (ridge ? ridge[j] : 0) >= SINGLE_ERROR * square,
    );
    return { means, solve, isReliable };
  }

  const diagonal = tabulate(n, (j) => Math.max(squares[j] - sums[j] * means[j], 0) + added[j]);
  if (ridge && n > rows) flatten(diagonal, ridge, rows);
  const inverses = diagonal.map((value) => value && 1 / value);
  const { columns = new Int32Array(0) } = exact ?? {};
  const ofPart = (values: Float64Array): Float64Array => pick(values, columns);
  const partRidge = ridge ? ofPart(ridge) : new Float64Array(columns.length);
  const part = exact && gramSolver(exact.gram, ofPart(sums), ofPart(means), partRidge, undefined);
  const solve: BlockSolver["solve"] = (gradient, free) => {
    const partStep = part?.solve(ofPart(gradient), free && ofPart(free));
    for (let j = 0; j < n; j++) gradient[j] *= inverses[j];
    for (const [k, step] of partStep?.entries() ?? []) gradient[columns[k]] = step;
    return gradient;
  };
  return { means, solve, isReliable: true };
}

/** Solves by a Gram matrix, once it is centred and has gained a diagonal. It is factored anew when the free columns change. */
function gramSolver(
  gram: Float64Array,
  sums: Float64Array,
  means: Float64Array,
  added: Float64Array,
  resident: Workspace | undefined,
): Pick<BlockSolver, "solve"> & { factor: Cholesky } {
  const n = sums.length;
  const centred = new Float64Array(n * n);
  for (let a = 0; a < n; a++) {
    for (let b = 0, start = gramStart(a); b <= a; b++) centred[a * n + b] = gram[start + b] - sums[a] * means[b];
    centred[a * n + a] += added[a];
  }
  let factor = Cholesky.damped(centred, n, resident);
  let factored = new Float64Array(n).fill(1);
  const solve: BlockSolver["solve"] = (gradient, free) => {
    if (free?.some((isFree, j) => isFree !== factored[j])) {
      factored = free.slice();
      const part = centred.slice();
      for (let a = 0; a < n; a++) for (let b = 0; b <= a; b++) part[a * n + b] *= free[a] * free[b];
      factor = Cholesky.damped(part, n);
    }
    return factor.solve(gradient);
  };
  return { factor, solve };
}

/** Inverts each linear predictor's block of the Hessian, and leaves out what couples them. */
export async function blockPreconditioner(
  objective: RowObjective,
  { blocks, thresholdHessian }: Curvature,
): Promise<Preconditioner> {
  const { family, ridge, shape, monitor } = objective;
  const { columns, coefficients, intercepts } = objective.layout;
  const resident = blocks[0].gram && columns >= PRECONDITIONER.residentColumns ? solverWorkspaces.take() : undefined;
  const solvers: BlockSolver[] = [];
  for (const block of blocks) {
    // Predictors may share a block.
    solvers.push(
      solvers[blocks.indexOf(block)] ??
        blockSolver(block, { ridge, isCentred: intercepts > 0, rows: shape.rows, resident }),
    );
    if (resident && monitor.spend((columns * columns * columns) / 3)) await monitor.pause();
  }
  const thresholdFactor = thresholdHessian && Cholesky.damped(thresholdHessian, intercepts);
  const sign = interceptSign(family);

  const interceptsOf = (values: Float64Array, c: number): Float64Array =>
    thresholdHessian ? values.subarray(coefficients) : values.subarray(coefficients + c, coefficients + c + 1);
  const keepMean = (point: Float64Array, c: number, change: Float64Array): void => {
    const shift = sign * dot(solvers[c].means, change);
    const interceptPart = interceptsOf(point, c);
    for (let k = 0; k < interceptPart.length; k++) interceptPart[k] -= shift;
  };
  const addCentred = (point: Float64Array, change: Float64Array): void => {
    addScaled(point, 1, change.subarray(0, coefficients));
    for (let c = 0; c < solvers.length; c++) keepMean(point, c, change.subarray(c * columns, (c + 1) * columns));
  };

  const centredGradient = (gradient: Float64Array): Float64Array => {
    const centred = gradient.slice(0, coefficients);
    for (const [c, { means }] of solvers.entries())
      addScaled(centred.subarray(c * columns), -sign * sum(interceptsOf(gradient, c)), means);
    return centred;
  };

  const apply = (gradient: Float64Array, free?: Float64Array): Float64Array => {
    const step = new Float64Array(gradient.length);
    const interceptPart = gradient.subarray(coefficients);
    step.set(
      thresholdFactor
        ? thresholdFactor.solve(interceptPart)
        : interceptPart.map((derivative, c) => blocks[c].total && derivative / blocks[c].total),
      coefficients,
    );
    const centred = centredGradient(gradient);
    if (free) for (let k = 0; k < coefficients; k++) centred[k] *= free[k];
    for (const [c, { solve }] of solvers.entries()) {
      const [start, end] = [c * columns, (c + 1) * columns];
      const part = solve(centred.subarray(start, end), free?.subarray(start, end));
      step.set(part, start);
      keepMean(step, c, part);
    }
    // What all classes share leaves the loss unchanged, and a ridge wants it at 0. The blocks do not know that.
    if (family.isShiftInvariant && !free) {
      centreAcross(step.subarray(0, coefficients), family.predictors);
      centreAcross(step.subarray(coefficients), family.predictors);
    }
    return step;
  };
  return {
    apply,
    addCentred,
    centredGradient,
    isReliable: solvers.every((solver) => solver.isReliable),
    release: resident && (() => solverWorkspaces.giveBack(resident)),
  };
}
