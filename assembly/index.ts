// Kernels only: they allocate nothing, choose nothing and trust their callers. JavaScript owns the memory.
export { addExpectedCurvatures } from "./fitted/bounds";
export { addFirthAdjustments, addOwnVariances, addSoftmaxCovariances } from "./fitted/firth";
export { addFittedSums } from "./fitted/means";
export { addRecalibration } from "./fitted/recalibration";
export { flushOuterProducts } from "./groups/groups";
export { addMatchedSets } from "./groups/matched-sets";
export { addRandomIntercepts } from "./groups/random-intercept";
export { indicesRise, sumSquares } from "./learner/checks";
export { solveDiagonal } from "./learner/diagonal";
export { reviewScales } from "./learner/scales";
export { solveBlocks } from "./learner/solve";
export { learnRows } from "./learner/step";
export { cholesky, invert, solve } from "./linalg/cholesky";
export {
  addCurvatureTotals,
  addThresholdCurvatures,
  sampleRows,
  squareGradients,
  writeCrossCurvatures,
} from "./losses/curvatures";
export { addLossSums } from "./losses/family";
export { writeSharedCurvatures } from "./losses/ordinal-scale";
export { softmaxInPlace } from "./losses/softmax";
export {
  addGram,
  addRows,
  clampIndices,
  flushPanels,
  multiply,
  rescaleColumns,
  squareValues,
  writeQuadraticForms,
  writeSquaredLengths,
} from "./products/block";
export { drainSingles, expandLevels, interleave, widenBytes } from "./products/elementwise";
export {
  addEntries,
  addRecordProducts,
  addToEntries,
  addToRecords,
  numberKeys,
  writePairCodes,
} from "./products/lookups";
export { addDualityGap, ascendDual } from "./updates/dual";
export { sweep } from "./updates/sweep";
export { blendAndDot } from "./updates/vectors";

/** The first address that the kernels' own tables leave free. */
export function firstFreeAddress(): usize {
  return __heap_base;
}
