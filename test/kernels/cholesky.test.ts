import { describe, expect, test } from "vitest";
import { Cholesky } from "../../src/linalg/cholesky.js";
import { dot, eighths, expectClose, list } from "./support.js";

const draw = eighths(3);
const innerProducts = (vectors) => vectors.map((a) => vectors.map((b) => dot(a, b)));
const factorOf = (matrix, floorAt) => Cholesky.of(Float64Array.from(matrix.flat()), matrix.length, floorAt);
const times = (matrix, vector) => matrix.map((row) => dot(row, vector));

// The kernel works in groups of 16 rows.
describe.each([0, 1, 2, 5, 15, 16, 17, 35])("a positive definite matrix of side %i", (n) => {
  const matrix = innerProducts(draw(n, 2 * n + 9));

  test("solves equations", () => {
    const [solution] = draw(1, n);
    const factor = factorOf(matrix);
    expect(factor.dropped).toBe(0);
    expectClose(factor.solve(Float64Array.from(times(matrix, solution))), solution, 1e-12);
  });

  test("is inverted", () => {
    const inverse = factorOf(matrix).inverse();
    const product = list(n, (i) => times(matrix, inverse.subarray(i * n, (i + 1) * n)));
    expectClose(product.flat(), list(n, (i) => list(n, (j) => Number(i === j))).flat(), 1e-12);
  });
});

describe("columns that earlier ones explain", () => {
  const n = 21;
  const vectors = draw(n, 60);
  vectors[0].fill(0);
  vectors[3] = vectors[1];
  vectors[17] = vectors[2].map((value, i) => value - 2 * vectors[16][i]);
  const kept = list(n, (j) => j).filter((j) => ![0, 3, 17].includes(j));
  const matrix = innerProducts(vectors);
  const factor = factorOf(matrix, () => 1e-9);

  test("are dropped", () => {
    expect(factor.dropped).toBe(3);
    expect(list(n, (j) => j).filter((j) => factor.squaredPivot(j) > 0)).toEqual(kept);
  });

  test("solve as 0", () => {
    const solution = list(n, (j) => (kept.includes(j) ? j : 0));
    expectClose(factor.solve(Float64Array.from(times(matrix, solution))), solution, 1e-12);
  });

  test("are 0 in the inverse, whose rest is the inverse without them", () => {
    const smaller = factorOf(innerProducts(kept.map((j) => vectors[j]))).inverse();
    const entry = (a, b) => (a < 0 || b < 0 ? 0 : smaller[a * kept.length + b]);
    expectClose(
      factor.inverse(),
      list(n, (i) => list(n, (j) => entry(kept.indexOf(i), kept.indexOf(j)))).flat(),
      1e-13,
    );
  });

  test("name the combination that vanishes", () => {
    const want = list(n, (j) => ({ 2: -1, 16: 2, 17: 1 })[j] ?? 0);
    expectClose(factor.nullVector(17), want, 1e-12);
  });
});

test("an indefinite matrix is damped until only its empty columns are dropped", () => {
  const factor = Cholesky.damped(Float64Array.of(1, 2, 0, 2, 1, 0, 0, 0, 0), 3);
  const diagonal = 1 + factor.damping;
  expect(factor.dropped).toBe(1);
  expectClose(factor.solve(Float64Array.of(diagonal, 2, 0)), [1, 0, 0], 1e-12);
});
