import { describe, test } from "vitest";
import { withWorkspace } from "../../src/wasm/workspace-pool.js";
import { dot, eighths, expectClose, list, matrixOf, plainGram, STORAGES, total } from "./support.js";

const draw = eighths(1);
const COUNTS = [1, 2, 3, 4, 5, 8, 15, 19];

/** Runs a check on a loaded window, for sizes on both sides of each tile's and each vector's edge. */
function forEachShape(storage, exact, check) {
  for (const rows of [0, 1, 3, 4, 5, 8, 11]) {
    for (const columns of [0, 1, 2, 3, 4, 5, 7, 8, 9, 17]) {
      withWorkspace((workspace) => {
        const x = draw(rows, columns);
        const window = matrixOf(storage, x, columns).open(workspace, { blockRows: 12, exact });
        window.load(0, rows);
        check({ workspace, window, x, rows, columns });
      });
    }
  }
}

const columnSums = (x, columns, factors) => list(columns, (j) => total(x.map((row, i) => row[j] * factors[i])));

describe.each(STORAGES)("%s", (storage) => {
  test.each(COUNTS)("multiplies rows by %i vectors, and writes nothing between the results", (count) => {
    forEachShape(storage, false, ({ workspace, window, x, rows, columns }) => {
      const vectors = draw(count, columns);
      const out = workspace.copy(list(count * (rows + 1), () => 99));
      window.multiply(window.vectors(Float64Array.from(vectors.flat()), count), count, out.address, rows + 1);
      const want = vectors.flatMap((vector) => [...x.map((row) => dot(row, vector)), 99]);
      expectClose(out.values, want);
    });
  });

  test.each(COUNTS)("adds up rows times %i sets of factors, block after block", (count) => {
    forEachShape(storage, false, ({ workspace, window, x, rows, columns }) => {
      const factors = draw(count, rows + 1);
      const sums = window.rowSums(count);
      for (let block = 0; block < 2; block++) sums.add(workspace.copy(factors.flat()).address, rows + 1);
      const want = factors.flatMap((set) => columnSums(x, columns, set).map((sum) => 2 * sum));
      expectClose(sums.read(), want);
    });
  });

  test("squares the values", () => {
    forEachShape(storage, false, ({ workspace, window, x, rows, columns }) => {
      const [factors] = draw(1, rows);
      const squares = window.squared();
      const sums = squares.rowSums(1);
      squares.load(0, rows);
      sums.add(workspace.copy(factors).address, 0);
      const squared = x.map((row) => row.map((value) => value * value));
      expectClose(sums.read(), columnSums(squared, columns, factors));
    });
  });

  test("the exact Gram takes weights of either sign", () => {
    forEachShape(storage, true, ({ workspace, window, x, rows, columns }) => {
      const [weights] = draw(1, rows);
      const gram = window.exactGram();
      gram.add(workspace.copy(weights).address);
      expectClose(gram.read(), plainGram(x, columns, weights), 1e-13);
    });
  });

  test("the rough Gram gathers more blocks than its panels hold", () => {
    const blocks = 40;
    forEachShape(storage, false, ({ workspace, window, x, rows, columns }) => {
      const weights = draw(1, rows)[0].map(Math.abs);
      const gram = window.roughGram();
      for (let block = 0; block < blocks; block++) gram.add(workspace.copy(weights).address);
      gram.flush();
      const got = gram.read().map((sum) => sum / blocks);
      expectClose(got, plainGram(x, columns, weights), 2e-5);
    });
  });
});
