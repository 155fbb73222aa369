// The Gram matrix of weighted dense rows, in two steps: pack rows into panels, then multiply the panels.
// A panel is 32 bytes wide, and holds `capacity` rows of 4 f64 or 8 f32 columns, so that a tile reads straight on.
import { addPairTo, addProduct, at } from "../simd/lanes";

/** Row `a` of a Gram matrix, which is a lower triangle of f64 whose rows are padded to a multiple of eight elements. */
export function gramRow(gram: usize, a: i32): usize {
  return at(gram, ((a + 8) & ~7) * (a - 4 * (a >> 3)));
}

/** One vector of T from elements of S. */
function loadAs<S, T>(address: usize): v128 {
  if (sizeof<S>() == sizeof<T>()) return v128.load(address);
  const low = f32x4.demote_f64x2_zero(v128.load(address));
  return v128.shuffle<f64>(low, f32x4.demote_f64x2_zero(v128.load(address, 16)), 0, 2);
}

/**
 * Appends sqrt(sign * weight) * (row, 1) to the panels, for each row where sign * weight is above 0. The panels
 * hold `filled` rows, and zeros past the last column. Returns the number of rows that they then hold.
 */
export function packRows<S, T>(
  x: usize,
  rows: i32,
  columns: i32,
  weights: usize,
  sign: f64,
  panels: usize,
  capacity: i32,
  filled: i32,
): i32 {
  const width = (32 / sizeof<T>()) as i32;
  const panelBytes = (capacity as usize) << 5;
  let count = filled;
  for (let i = 0; i < rows; i++) {
    const weight = sign * load<f64>(at(weights, i));
    if (!(weight > 0)) continue;
    const root = sqrt(weight) as T;
    const roots = v128.splat<T>(root);
    let source = x + ((i * columns) as usize) * sizeof<S>();
    let target = panels + ((count++ as usize) << 5);
    let left = columns;
    for (; left >= width; left -= width) {
      v128.store(target, v128.mul<T>(loadAs<S, T>(source), roots));
      v128.store(target, v128.mul<T>(loadAs<S, T>(source + (width >> 1) * sizeof<S>()), roots), 16);
      source += width * sizeof<S>();
      target += panelBytes;
    }
    for (; left > 0; left--) {
      store<T>(target, (load<S>(source) as T) * root);
      source += sizeof<S>();
      target += sizeof<T>();
    }
    store<T>(target, root);
  }
  return count;
}

/** Adds sign * the 32 bytes of T in `low` and `high` to as many f64. */
function addTileRow<T>(target: usize, low: v128, high: v128, sign: v128): void {
  if (sizeof<T>() == 8) {
    addPairTo(target, f64x2.mul(low, sign));
    addPairTo(target + 16, f64x2.mul(high, sign));
  } else {
    addTileRow<f64>(
      target,
      f64x2.promote_low_f32x4(low),
      f64x2.promote_low_f32x4(v128.shuffle<f64>(low, low, 1, 1)),
      sign,
    );
    addTileRow<f64>(
      target + 32,
      f64x2.promote_low_f32x4(high),
      f64x2.promote_low_f32x4(v128.shuffle<f64>(high, high, 1, 1)),
      sign,
    );
  }
}

/** A tile of one row, for the constant column that follows a multiple of four others. */
function addLastRow<T>(left: usize, right: usize, end: usize, signs: v128, target: usize): void {
  let low = f64x2.splat(0);
  let high = f64x2.splat(0);
  for (let k: usize = 0; k < end; k += 32) {
    const x = v128.load_splat<T>(left + k);
    low = addProduct<T>(low, x, v128.load(right + k));
    high = addProduct<T>(high, x, v128.load(right + k, 16));
  }
  addTileRow<T>(target, low, high, signs);
}

/** gram += sign * PᵀP for the first `filled` rows P of the panels, over `columns` columns. */
export function addPanelGram<T>(panels: usize, capacity: i32, filled: i32, columns: i32, sign: f64, gram: usize): void {
  const width = (32 / sizeof<T>()) as i32;
  const panelBytes = (capacity as usize) << 5;
  const end = (filled as usize) << 5;
  const signs = f64x2.splat(sign);
  for (let a = 0; a < columns; a += 4) {
    const left = panels + ((a / width) as usize) * panelBytes + ((a % width) as usize) * sizeof<T>();
    for (let b = 0; b <= a; b += width) {
      const right = panels + ((b / width) as usize) * panelBytes;
      if (a + 1 == columns) {
        addLastRow<T>(left, right, end, signs, at(gramRow(gram, a), b));
        continue;
      }
      let low0 = f64x2.splat(0);
      let high0 = f64x2.splat(0);
      let low1 = f64x2.splat(0);
      let high1 = f64x2.splat(0);
      let low2 = f64x2.splat(0);
      let high2 = f64x2.splat(0);
      let low3 = f64x2.splat(0);
      let high3 = f64x2.splat(0);
      for (let k: usize = 0; k < end; k += 32) {
        const low = v128.load(right + k);
        const high = v128.load(right + k, 16);
        const x0 = v128.load_splat<T>(left + k);
        low0 = addProduct<T>(low0, x0, low);
        high0 = addProduct<T>(high0, x0, high);
        const x1 = v128.load_splat<T>(left + k, sizeof<T>());
        low1 = addProduct<T>(low1, x1, low);
        high1 = addProduct<T>(high1, x1, high);
        const x2 = v128.load_splat<T>(left + k, 2 * sizeof<T>());
        low2 = addProduct<T>(low2, x2, low);
        high2 = addProduct<T>(high2, x2, high);
        const x3 = v128.load_splat<T>(left + k, 3 * sizeof<T>());
        low3 = addProduct<T>(low3, x3, low);
        high3 = addProduct<T>(high3, x3, high);
      }
      addTileRow<T>(at(gramRow(gram, a), b), low0, high0, signs);
      addTileRow<T>(at(gramRow(gram, a + 1), b), low1, high1, signs);
      addTileRow<T>(at(gramRow(gram, a + 2), b), low2, high2, signs);
      addTileRow<T>(at(gramRow(gram, a + 3), b), low3, high3, signs);
    }
  }
}
