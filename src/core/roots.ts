/** Where a rising function crosses zero, by bisection, to the last bit or so. */
export function rootOf(rising: (x: number) => number): number {
  let low = -1;
  let high = 1;
  while (rising(low) > 0 && low > -1e300) low *= 2;
  while (rising(high) < 0 && high < 1e300) high *= 2;
  for (let i = 0; i < 56; i++) {
    const middle = (low + high) / 2;
    if (rising(middle) < 0) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
