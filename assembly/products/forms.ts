// Quadratic forms of rows, (row, 1)ᵀ A (row, 1), such as the variance of a linear predictor. A symmetric A comes as its
// `triangle`: a square of side columns + 1, whose row a has 2 A[a][b] for b < a, and then A[a][a].
import { addTo, at } from "../simd/lanes";
import { multiplyByOne } from "./dense";
import { dotRow } from "./sparse";

/** Rows taken together, so that each row of the triangle is read once for all of them. */
const GROUP = 32;

/** out[i] = the form of row i, for dense rows of f64. `scratch` has room for 32 f64. */
export function writeDenseForms(x: usize, rows: i32, columns: i32, triangle: usize, scratch: usize, out: usize): void {
  const pitch = at(0, columns);
  const constant = at(triangle, columns * (columns + 1));
  for (let first = 0; first < rows; first += GROUP) {
    const count = min(GROUP, rows - first);
    const group = at(x, first * columns);
    const forms = at(out, first);
    multiplyByOne<f64>(group, pitch, count, columns, constant, forms);
    for (let i = 0; i < count; i++) addTo(at(forms, i), load<f64>(at(constant, columns)));
    for (let a = 0; a < columns; a++) {
      multiplyByOne<f64>(group, pitch, count, a + 1, at(triangle, a * (columns + 1)), scratch);
      for (let i = 0; i < count; i++)
        addTo(at(forms, i), load<f64>(at(group, i * columns + a)) * load<f64>(at(scratch, i)));
    }
  }
}

/** out[i] = the form of row i, for compressed sparse rows. */
export function writeSparseForms(
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  columns: i32,
  triangle: usize,
  out: usize,
): void {
  const constant = at(triangle, columns * (columns + 1));
  for (let i = 0; i < rows; i++) {
    const start = load<i32>(starts + (i << 2));
    const end = load<i32>(starts + (i << 2), 4);
    let form = load<f64>(at(constant, columns));
    for (let a = start; a < end; a++) {
      const column = load<i32>(indices + (a << 2));
      const row = at(triangle, column * (columns + 1));
      form +=
        load<f64>(at(values, a)) * (load<f64>(at(constant, column)) + dotRow(values, indices, start, a + 1, row, 8));
    }
    store<f64>(at(out, i), form);
  }
}
