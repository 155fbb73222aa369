// Every constant that trades one method's time against another's. None of them decides what counts as converged.
// Each names the workload of bench/README.md that needs it. Costs are in f64 multiplications inside a dense tile.

/** When exact Hessians are formed. */
export const NEWTON = {
  /** The most parameters whose Hessian is formed unasked: 32 MB. */
  mostParameters: 2000,
  /** The most whose Hessian is formed at all, on request or when nothing else converges: 200 MB. */
  mostParametersOnRequest: 5000,
  /** A Hessian below this cost takes under a millisecond, which L-BFGS's set-up cannot beat (`small`). */
  cheapHessian: 5e6,
  /** Along a ridge's path that set-up is shared (`rain-options`). */
  cheapOnPath: 3e5,
  /**
   * The passes of L-BFGS that one Newton step saves: with a sketch (`tall`); under a lasso on dense columns, where it
   * has only a diagonal (`lasso`); beside a large factor (`tables`); and on batches, which are slow to read again (`huge-csv`).
   * Least squares saves all its passes, each of which waits for memory and so counts as more (`middling-least-squares`).
   */
  passesSaved: { sketched: 0.5, denseLasso: 9, largeFactor: 30, streamed: 50, leastSquares: 2.4 },
  /** L-BFGS gives way after this many iterations, plus as many as cost this many Hessians (`raw`). */
  patience: { iterations: 20, hessians: 3 },
  /** A run of L-BFGS this long is checked by a Newton step, if that costs no more than the run did (`sweep`). */
  longRun: 20,
  /** From the null point, a binary model's first step is lengthened by at most 1 / this (`small`). */
  leastUnexplained: 0.4,
};

/** When a factor's levels are eliminated from the Hessian (`tables`). */
export const ELIMINATION = {
  /** Below this, the whole Hessian is factored in a few milliseconds. */
  fewestParameters: 400,
  /** The most values between the levels and the other parameters: 400 MB. */
  mostCells: 5e7,
};

/** The estimates of `costsOf`. */
export const COSTS = {
  /** A sparse product finds its operand through an index, and uses one lane (`text`). */
  sparseProduct: 8,
  /** Eight rows a column bring the error of a sketched Gram matrix to a third (`embeddings`). */
  sketchRowsPerColumn: 8,
  /** More are taken up to this share of a pass (`tall`); fewer where the curvature is constant (`least-squares`). */
  sketchShare: { varying: 0.3, constant: 0.08 },
};

/** The default tolerance is the tightest where a pass costs under a tenth of this, about a millisecond (`defaults`). */
export const SMALL_PASS = 2e7;

/** The fit to a sample that gives the start (`tall`, `rare`, `ordinal`). */
export const SAMPLE = {
  fewestRows: 2000,
  /** Least squares has the same curvature everywhere, so its start may be rougher (`least-squares`). */
  mostRows: { varying: 25_000, constant: 10_000 },
  mostRowsPerColumn: 500,
  /** The sample has about one row in this many, and is not drawn if it would have over one in `leastThinning`. */
  thinning: 12,
  leastThinning: 4,
  /** With fewer rows for each parameter, its optimum is too far off to save a pass (`fashion`). */
  fewestRowsPerParameter: 25,
  mostIterations: 40,
};

/** The preconditioner of L-BFGS. */
export const PRECONDITIONER = {
  /** The most numbers that the sketches of all linear predictors may hold (`fashion`). */
  mostEntries: 2e7,
  /** A run starts with the best one that costs under this many passes, or this many cheap Hessians (`embeddings`). */
  startingBudget: { passes: 10, cheapHessians: 20 },
  /**
   * A run moves on to a better one once it has cost this share of that. Each label's own L-BFGS update makes up for
   * most of what a pooled sketch lacks (`multi-label`).
   */
  upgradeAfter: { usual: 1 / 3, pooledLabels: 1 },
  /** A diagonal costs this many passes (`text`). */
  diagonalCost: 2,
  /** A first sketch is guided by this many rows, where there are `guideThinning` times as many (`embeddings`). */
  guideRows: 1500,
  guideThinning: 8,
  /** It is stale once the objective has fallen by this share, or after this many iterations (`softmax`, `text`). */
  stale: { gain: 0.03, iterations: 12 },
  /** Along a path, it serves until the objective has changed by this share (`path`). */
  pathChange: 0.15,
  /** Under a lasso, a sketch repays itself only on tall data, at a tight tolerance, with a cheap factor (`defaults`). */
  underLasso: { rowsPerColumn: 3, tolerance: 1e-5, factorPasses: 5 },
  /** With more columns than rows, a column keeps its own diagonal if it is this many times the usual (`sweep`). */
  outstanding: 4,
  /** From this many columns on, the factors stay in WebAssembly memory (`embeddings`). */
  residentColumns: 128,
};

/** When a ridge is solved by way of its dual (`few-documents`, `wide`, `fortunes`). */
export const DUAL = {
  columnsPerRow: 3,
  /** The whole matrix is copied: up to 240 MB. */
  mostValues: 2e7,
  /** Rows that gain more than the mean get an epoch to themselves, if they are under this share. */
  slowRows: 0.1,
  /** L-BFGS takes over once the gain has kept this share for each of so many epochs. */
  patience: { share: 0.8, epochs: 6 },
};

/** When a ridge on dense rows is solved in their span (`wide-weak-ridge`). */
export const ROW_SPACE = {
  columnsPerRow: 1.5,
  mostRows: 4000,
  /** The whole matrix is copied: up to 400 MB. */
  mostValues: 5e7,
  /** What that copy costs for each value. */
  copyCost: 60,
  /** Iterations on all columns give way once they have cost this share of finding the span. */
  patience: 0.7,
  /** A path starts there if it is this wide, and the span costs under this many passes. */
  path: { columnsPerRow: 2, passes: 150 },
};

/** The steps that L-BFGS remembers: as many as take about half as long to go through as a pass (`text`, `fashion`). */
export const HISTORY = {
  fewestSteps: 4,
  mostSteps: 20,
  mostNumbers: 4e7,
  /** What a remembered step costs an iteration, for each parameter. */
  stepCost: 20,
};

/** The lasso's working set (`lasso`, `text-l1`). */
export const WORKING_SET = {
  /** Up to this many columns, all are solved on. */
  fewColumns: 100,
  /** The first set has half as many columns as there are rows, but at most this many; and each round this much more. */
  largestFirstSize: 20_000,
  growth: 1.5,
  /** Columns whose gradient is this share of their penalty are likely to enter, so they join early. */
  near: 0.8,
  /** Along a path, the last set serves until a column outside it has this share of its penalty (`path`). */
  reusedUntil: 0.97,
  /** The tolerance for a set that leaves out columns that should be in use. */
  roughTolerance: 1e-3,
  /** A copy repays itself below this share of the work on all columns. Sparse rows are slow to copy. */
  worthCopying: { dense: 0.8, sparse: 0.4 },
  /** On sparse rows, an iteration spends about as much on a column as on this many stored values. */
  valuesPerColumn: 30,
  /** With more columns than rows, a penalty this far below the largest gradient is reached in steps (`sweep`). */
  continuation: { from: 30, factor: 10 },
};

/** Close penalties of a lasso path are solved on one set, and checked in one pass (`path`, `cross-validation`). */
export const PATH = {
  /** Both penalties must be above this share of the first ones. */
  close: 0.5,
  fewestStages: 3,
  mostStages: 16,
  /** The most numbers in their residuals and gradients. */
  mostNumbers: 1e7,
};

/** `gd` and `sgd`, where they choose their own steps (`sgd`). */
export const GRADIENT_DESCENT = {
  /** The rows that the columns' scales are taken from, where no column has rare or outlying values. */
  measuredRows: 10_000,
  /** The rows over which a stochastic step starts to fall as 1 / √rows. */
  warmUpRows: 300,
  /** Up to this many values, rows are shuffled singly. A block of more has runs of rows from this many parts of the data. */
  cachedValues: 1 << 21,
  strata: 64,
  /** A run of fewer epochs is brief: on large data, finding the optimum to compare it with would add much to its time. */
  briefEpochs: 20,
};
