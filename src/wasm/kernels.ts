/** A place in a workspace's memory. Only this folder looks inside one. */
export type Address = number & { readonly isAddress: true };

/** The address of nothing. */
export const NONE = 0 as Address;

/** What assembly/index.ts exports. Each kernel's contract stands beside its source. */
export interface Kernels {
  firstFreeAddress(): number;
  cholesky(matrix: Address, n: number, floors: Address): number;
  invert(factor: Address, n: number, scratch: Address): void;
  addLosses(frame: Address, first: number, rows: number, intercepts: Address, gradient: Address): number;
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
  squareValues(block: Address, rows: number, target: Address): void;
  rescaleColumns(block: Address, rows: number, shifts: Address, scales: Address): void;
  addGram(
    block: Address,
    rows: number,
    weights: Address,
    sign: number,
    panels: Address,
    gram: Address,
    side: number,
  ): void;
  flushPanels(block: Address, panels: Address, sign: number, gram: Address, side: number): void;
  drainSingles(singles: Address, length: number, doubles: Address): void;
  sweep(descent: Address, block: Address, frame: Address, first: number, rows: number, steps: Address): void;
}
