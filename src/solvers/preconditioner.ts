import { addScaled, dot, sum, tabulate } from "../core/vectors.js";
import { interceptSign } from "../families/ordinal.js";
import { Cholesky } from "../linalg/cholesky.js";
import { gramStart } from "../matrix/window.js";
import type { Curvature, CurvatureBlock } from "../objectives/curvature.js";
import type { Objective } from "../objectives/glm.js";
import { Workspace } from "../wasm/workspace.js";

/** An estimate of the inverse Hessian. */
export interface Preconditioner {
  /** Parameters where `free` is 0 neither count nor move. */
  apply(gradient: Float64Array, free?: Float64Array): Float64Array;
  /** Changes some slopes of a point, and its intercepts so that the mean scores stay as they were. */
  addCentred?(point: Float64Array, change: Float64Array): void;
  /** False where columns are so nearly dependent that f32 cannot tell how flat the objective is. */
  isReliable: boolean;
}

/** The error of an f32 Gram matrix, as a share of its diagonal. */
const SINGLE_ERROR = 3e-7;

/** A column stands far out when it is this much larger than all but half as many columns as there are rows. */
const FLAT = 4;

/** From this many columns on, the factors are worth a workspace of their own. */
const RESIDENT_COLUMNS = 300;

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
  const floor = FLAT * sizes[Math.max(sizes.length - Math.ceil(rows / 2 / step), 0)];
  for (let j = 0; j < diagonal.length; j++) diagonal[j] = Math.max(diagonal[j], floor * ridge[j]);
}

/** Inverts a block's curvature around the columns' weighted means, where slopes and intercept do not interact. */
function blockSolver(
  { mass, sums, squares, gram }: CurvatureBlock,
  ridge: Float64Array | undefined,
  isCentred: boolean,
  home: Workspace | undefined,
  rows: number,
): BlockSolver {
  const n = sums.length;
  const means = tabulate(n, (j) => (isCentred && mass > 0 ? sums[j] / mass : 0));
  const added = tabulate(n, (j) => (ridge ? ridge[j] : 0) + SINGLE_ERROR * squares[j]);
  if (!gram) {
    const diagonal = tabulate(n, (j) => Math.max(squares[j] - sums[j] * means[j], 0) + added[j]);
    if (ridge && n > rows) flatten(diagonal, ridge, rows);
    const inverses = diagonal.map((value) => value && 1 / value);
    const solve = (gradient: Float64Array): Float64Array => {
      for (let j = 0; j < n; j++) gradient[j] *= inverses[j];
      return gradient;
    };
    return { means, solve, isReliable: true };
  }
  const centred = new Float64Array(n * n);
  for (let a = 0; a < n; a++) {
    for (let b = 0, start = gramStart(a); b <= a; b++) centred[a * n + b] = gram[start + b] - sums[a] * means[b];
    centred[a * n + a] += added[a];
  }
  let factor = Cholesky.damped(centred, n, home);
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
  const isReliable = squares.every(
    (square, j) =>
      factor.squaredPivot(j) >= 30 * SINGLE_ERROR * square || (ridge ? ridge[j] : 0) >= SINGLE_ERROR * square,
  );
  return { means, solve, isReliable };
}

/** Subtracts from each of `count` vectors, which follow each other, their mean. */
export function centreAcross(values: Float64Array, count: number): void {
  const length = values.length / count;
  const mean = new Float64Array(length);
  for (let c = 0; c < count; c++) addScaled(mean, 1 / count, values.subarray(c * length, (c + 1) * length));
  for (let c = 0; c < count; c++) addScaled(values.subarray(c * length, (c + 1) * length), -1, mean);
}

export async function preconditioner(objective: Objective, { blocks, corner }: Curvature): Promise<Preconditioner> {
  const { family, columns, slopes, intercepts, settings, dataset, monitor } = objective;
  const home = blocks[0].gram && columns >= RESIDENT_COLUMNS ? new Workspace() : undefined;
  const solvers: BlockSolver[] = [];
  for (const block of blocks) {
    // Predictors may share a block.
    solvers.push(
      solvers[blocks.indexOf(block)] ?? blockSolver(block, settings.ridge, intercepts > 0, home, dataset.matrix.rows),
    );
    if (home && monitor.spend((columns * columns * columns) / 3)) await monitor.pause();
  }
  const cornerFactor = corner && Cholesky.damped(corner, intercepts);
  const sign = interceptSign(family);

  const interceptsOf = (values: Float64Array, c: number): Float64Array =>
    corner ? values.subarray(slopes) : values.subarray(slopes + c, slopes + c + 1);
  const addPart = (point: Float64Array, c: number, change: Float64Array): void => {
    addScaled(point.subarray(c * columns), 1, change);
    const shift = sign * dot(solvers[c].means, change);
    const own = interceptsOf(point, c);
    for (let k = 0; k < own.length; k++) own[k] -= shift;
  };
  const addCentred = (point: Float64Array, change: Float64Array): void => {
    for (let c = 0; c < solvers.length; c++) addPart(point, c, change.subarray(c * columns, (c + 1) * columns));
  };

  const apply = (gradient: Float64Array, free?: Float64Array): Float64Array => {
    const step = new Float64Array(gradient.length);
    const own = gradient.subarray(slopes);
    step.set(
      cornerFactor ? cornerFactor.solve(own) : own.map((slope, c) => blocks[c].mass && slope / blocks[c].mass),
      slopes,
    );
    solvers.forEach(({ means, solve }, c) => {
      const start = c * columns;
      const centred = gradient.slice(start, start + columns);
      addScaled(centred, -sign * sum(interceptsOf(gradient, c)), means);
      if (free) for (let j = 0; j < columns; j++) centred[j] *= free[start + j];
      addPart(step, c, solve(centred, free?.subarray(start, start + columns)));
    });
    // What all classes share leaves the loss unchanged, and a ridge wants it at 0. The blocks do not know that.
    if (family.kind === "multinomial" && !free) {
      centreAcross(step.subarray(0, slopes), family.predictors);
      centreAcross(step.subarray(slopes), family.predictors);
    }
    return step;
  };
  return { apply, addCentred, isReliable: solvers.every((solver) => solver.isReliable) };
}
