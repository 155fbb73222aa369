import { expect } from "vitest";
import { type ErrorCode, FastlogitError } from "../../src/core/error.js";
import type { Matrix } from "../../src/matrix/matrix.js";

/** A matrix as plain rows. */
export function rowsOf(matrix: Matrix): number[][] {
  const reader = matrix.reader();
  return Array.from({ length: matrix.rows }, (_, i) => {
    const row = new Array<number>(matrix.columns).fill(0);
    for (let k = 0, count = reader.read(i); k < count; k++) row[reader.indices?.[k] ?? k] += reader.values[k];
    return row;
  });
}

/** Expects a refusal with a code and a message. */
export function expectRefusal(action: () => unknown, code: ErrorCode, message: RegExp): void {
  expect(action).toThrow(FastlogitError);
  expect(action).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
}

/** Expects equal numbers, up to a share of their size. */
export function expectClose(got: ArrayLike<number>, wanted: ArrayLike<number>, tolerance = 1e-10): void {
  expect(got.length).toBe(wanted.length);
  const errors = Array.from(got, (value, k) => Math.abs(value - wanted[k]) / Math.max(1, Math.abs(wanted[k])));
  expect(Math.max(0, ...errors)).toBeLessThan(tolerance);
}
