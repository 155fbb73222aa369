import { addPairTo, at } from "../simd/lanes";

/** target = source², for `length` elements of T. Both have room up to the next multiple of 16 bytes. */
export function square<T>(source: usize, length: i32, target: usize): void {
  const end = (length as usize) * sizeof<T>();
  for (let j: usize = 0; j < end; j += 16) {
    const x = v128.load(source + j);
    v128.store(target + j, v128.mul<T>(x, x));
  }
}

/** x[i][j] = (x[i][j] - shifts[j]) * scales[j], in a row-major block of T. */
export function shiftAndScale<T>(x: usize, rows: i32, columns: i32, shifts: usize, scales: usize): void {
  const pitch = (columns as usize) * sizeof<T>();
  for (let i = 0; i < rows; i++) {
    const row = x + (i as usize) * pitch;
    let j: usize = 0;
    for (; j + 16 <= pitch; j += 16) {
      v128.store(row + j, v128.mul<T>(v128.sub<T>(v128.load(row + j), v128.load(shifts + j)), v128.load(scales + j)));
    }
    for (; j < pitch; j += sizeof<T>())
      store<T>(row + j, (load<T>(row + j) - load<T>(shifts + j)) * load<T>(scales + j));
  }
}

/** Adds `length` f32 to as many f64, and sets the f32 to zero. Both have room for one more. */
export function drainSingles(singles: usize, length: i32, doubles: usize): void {
  for (let j = 0; j < length; j += 2) {
    addPairTo(at(doubles, j), f64x2.promote_low_f32x4(v128.load64_zero(singles + ((j as usize) << 2))));
  }
  memory.fill(singles, 0, (length as usize) << 2);
}

/** Writes f64 columns of `rows` values, which follow each other, as a row-major block. */
export function interleave(source: usize, rows: i32, columns: i32, x: usize): void {
  const pitch = at(0, rows);
  for (let i = 0; i < rows; i++) {
    let from = at(source, i);
    let to = at(x, i * columns);
    for (let j = 1; j < columns; j += 2, from += 2 * pitch, to += 16)
      v128.store(to, v128.load64_lane(from + pitch, v128.load64_zero(from), 1));
    if (columns & 1) store<f64>(to, load<f64>(from));
  }
}

/** target[i] = table[codes[i]], for i32 codes and elements of T. Any negative code counts as -1. */
function lookUp<T>(codes: usize, rows: i32, table: usize, target: usize): void {
  for (let i: usize = 0, end = rows as usize; i < end; i++) {
    const slot = max(load<i32>(codes + (i << 2)), -1) as usize;
    store<T>(target + i * sizeof<T>(), load<T>(table + slot * sizeof<T>()));
  }
}

/** From each row's level, writes its f64 value and its i32 column. Either target may be 0. */
export function expandLevels(
  codes: usize,
  rows: i32,
  levelValues: usize,
  values: usize,
  levelColumns: usize,
  columns: usize,
): void {
  if (values) lookUp<f64>(codes, rows, levelValues, values);
  if (columns) lookUp<i32>(codes, rows, levelColumns, columns);
}

/** Writes `length` bytes as f64. Both have room up to the next multiple of four elements. */
export function widenBytes(source: usize, length: i32, target: usize): void {
  for (let j = 0; j < length; j += 4) {
    const integers = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(source + (j as usize))));
    v128.store(at(target, j), f64x2.convert_low_i32x4_s(integers));
    v128.store(at(target, j), f64x2.convert_low_i32x4_s(v128.shuffle<f64>(integers, integers, 1, 1)), 16);
  }
}
