// Groups of rows, given as a code from 0 up for each row.

/** The number of groups that some codes from 0 stand for. */
export function groupCount(codes: Int32Array): number {
  let most = 0;
  for (let row = 0; row < codes.length; row++) if (codes[row] > most) most = codes[row];
  return most + 1;
}

/** Rows in the order of their groups. */
export interface SortedGroups {
  /** Each row's index before sorting. */
  order: Int32Array;
  /** Where each group starts, and last the number of rows. */
  starts: Int32Array;
}

/** A counting sort by codes from 0 up to `count`, which keeps each group's rows in their order. */
export function sortByGroup(codes: Int32Array, count = groupCount(codes)): SortedGroups {
  const starts = new Int32Array(count + 1);
  for (let row = 0; row < codes.length; row++) starts[codes[row] + 1]++;
  for (let group = 0; group < count; group++) starts[group + 1] += starts[group];
  const next = starts.slice();
  const order = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) order[next[codes[row]]++] = row;
  return { order, starts };
}
