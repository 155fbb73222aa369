/** A factor's rows as codes, and what each level stands for. The tables go by `slotOf` a code. */
export interface Levels {
  codes: Int32Array;
  /** A level without a column has any of the factor's, and the value 0. */
  columns: Int32Array;
  values: Float64Array;
}

/** Where the tables of `Levels` have a code. Slot 0 is for a row without a level. */
export const slotOf = (code: number): number => Math.max(code, -1) + 1;
