/** A byte offset in a workspace's memory. Only this folder looks inside one. */
export type Address = number & { readonly isAddress: true };

/** The address of nothing. */
export const NONE = 0 as Address;

/** The address of an element in an array of f64. */
export const doubleAt = (array: Address, index: number): Address => (array + 8 * index) as Address;

/** What assembly/index.ts exports. Each kernel's contract stands beside its source. */
export interface Kernels {
  firstFreeAddress(): number;
  addMatchedSets(block: Address, groups: Address, sets: Address, hessian: Address, loss: Address): void;
  addRandomIntercepts(block: Address, groups: Address, rule: Address, variance: Address): void;
  flushOuterProducts(sum: Address): void;
  learnRows(learner: Address, rows: Address, count: number): void;
  reviewScales(learner: Address, earlierCentres: Address): void;
  sumSquares(values: Address, count: number): number;
  indicesRise(indices: Address, starts: Address, rows: number, columns: number): number;
  solveBlocks(learner: Address, out: Address): void;
  solveDiagonal(learner: Address, indices: Address, count: number, out: Address): void;
  cholesky(matrix: Address, n: number, floors: Address): number;
  solve(factor: Address, n: number, x: Address, forward: number, back: number): void;
  invert(factor: Address, n: number, scratch: Address): void;
  addLossSums(frame: Address, rows: number, intercepts: Address, sums: Address): void;
  writeCrossCurvatures(frame: Address, rows: number, c: number, d: number, out: Address, isOuter: number): void;
  addFittedSums(
    frame: Address,
    rows: number,
    products: Address,
    moreProducts: Address,
    shifts: Address,
    intercepts: Address,
    level: number,
    sums: Address,
  ): void;
  addExpectedCurvatures(
    frame: Address,
    rows: number,
    intercepts: Address,
    table: Address,
    corner: Address,
    border: Address,
  ): void;
  addOwnVariances(frame: Address, rows: number, ofPredictor: Address, ofIntercepts: Address, variances: Address): void;
  addSoftmaxCovariances(
    frame: Address,
    rows: number,
    c: number,
    d: number,
    covariances: Address,
    variances: Address,
  ): void;
  addFirthAdjustments(
    frame: Address,
    rows: number,
    intercepts: Address,
    table: Address,
    variances: Address,
    sums: Address,
  ): void;
  writeSharedCurvatures(frame: Address, rows: number, mixed: Address): void;
  addRecalibration(
    keys: Address,
    others: Address,
    events: Address,
    count: number,
    line: Address,
    scratch: Address,
    sums: Address,
  ): void;
  squareGradients(frame: Address, rows: number): void;
  addThresholdCurvatures(frame: Address, rows: number, corner: Address, border: Address): void;
  addCurvatureTotals(frame: Address, rows: number, totals: Address): void;
  sampleRows(
    frame: Address,
    rows: number,
    c: number,
    lengths: Address,
    rate: Address,
    seed: number,
    out: Address,
  ): void;
  multiply(
    block: Address,
    first: number,
    rows: number,
    vectors: Address,
    count: number,
    out: Address,
    stride: number,
  ): void;
  addRows(
    block: Address,
    first: number,
    rows: number,
    factors: Address,
    stride: number,
    count: number,
    sums: Address,
  ): void;
  writeQuadraticForms(block: Address, rows: number, triangle: Address, scratch: Address, out: Address): void;
  softmaxInPlace(linearPredictors: Address, rows: number, count: number, intercepts: Address, scratch: Address): void;
  writeSquaredLengths(block: Address, rows: number, out: Address): void;
  ascendDual(state: Address, block: Address, frame: Address, order: Address, count: number): void;
  addDualityGap(state: Address, block: Address, frame: Address, first: number, count: number, sums: Address): void;
  clampIndices(block: Address, rows: number): void;
  squareValues(block: Address, rows: number, target: Address, pitch: number): void;
  rescaleColumns(block: Address, rows: number, shifts: Address, scales: Address): void;
  addGram(block: Address, rows: number, weights: Address, panels: Address, gram: Address): void;
  flushPanels(block: Address, panels: Address, gram: Address): void;
  interleave(source: Address, rows: number, columns: number, x: Address): void;
  expandLevels(
    codes: Address,
    rows: number,
    levelValues: Address,
    values: Address,
    levelColumns: Address,
    columns: Address,
  ): void;
  addEntries(codes: Address, rows: number, table: Address, step: number, out: Address): void;
  addToEntries(codes: Address, rows: number, values: Address, table: Address): void;
  writePairCodes(first: Address, second: Address, width: number, rows: number, out: Address): void;
  numberKeys(keys: Address, first: number, rows: number, known: Address, count: number, examples: Address): number;
  addToRecords(block: Address, codes: Address, rows: number, weights: Address, records: Address): void;
  addRecordProducts(block: Address, codes: Address, rows: number, records: Address, out: Address): void;
  widenBytes(source: Address, length: number, target: Address): void;
  drainSingles(singles: Address, length: number, doubles: Address): void;
  blendAndDot(
    x: Address,
    keep: number,
    factor: number,
    values: Address,
    mask: Address,
    next: Address,
    length: number,
  ): number;
  sweep(state: Address, block: Address, frame: Address, first: number, rows: number, steps: Address): void;
}
