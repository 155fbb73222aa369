// What the likelihoods of whole groups share: where a block's groups lie, and a sum of outer products.
import { addPanelGram, packRows } from "../products/gram";

/** The groups of one block. Their rows are consecutive, and all arrays but `starts` are f64. */
@unmanaged
export class Groups {
  count: i32 = 0;
  /** i32: each group's first row in the block, and last the number of rows. */
  starts: usize = 0;
  /** The number of parameters. */
  parameters: i32 = 0;
  /** Out, unless 0: each group's gradient, one after another. */
  scores: usize = 0;
}

/** Σ weight × vector vectorᵀ. The vectors wait in panels until those are full. See gram.ts. */
@unmanaged
export class OuterProducts {
  length: i32 = 0;
  panels: usize = 0;
  capacity: i32 = 0;
  filled: i32 = 0;
  gram: usize = 0;
}

/** Adds the waiting vectors to the sum. */
export function flushOuterProducts(sum: OuterProducts): void {
  addPanelGram<f64>(sum.panels, sum.capacity, sum.filled, sum.length, 1, sum.gram);
  sum.filled = 0;
}

/** Adds a vector, if the f64 at `weight` is above 0. */
export function addOuterProduct(sum: OuterProducts, vector: usize, weight: usize): void {
  sum.filled = packRows<f64, f64>(vector, 1, sum.length, weight, 1, sum.panels, sum.capacity, sum.filled);
  if (sum.filled == sum.capacity) flushOuterProducts(sum);
}
