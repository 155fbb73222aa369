/** From loose to tight: 3e4, 1e4, 3e3, ... 1e-14. It starts high because some tolerances are on the summed loss. */
const ladder = Array.from({ length: 19 }, (_, decade) =>
  [3, 1].map((digit) => Number(`${digit}e${4 - decade}`)),
).flat();

/**
 * The loosest tolerance that `reaches` the gap, or undefined if none does. The search walks from `start`, and ends
 * only when it has seen the next looser rung fail.
 */
export async function loosestTolerance(
  start: number,
  reaches: (tolerance: number) => Promise<boolean>,
): Promise<number | undefined> {
  let rung = ladder.findIndex((tolerance) => tolerance <= start);
  if (await reaches(ladder[rung])) {
    while (rung > 0 && (await reaches(ladder[rung - 1]))) rung--;
    return ladder[rung];
  }
  // A peer that is not there seven decades on is held back by something else, such as f32 sums.
  const end = Math.min(ladder.length, rung + 15);
  while (++rung < end) if (await reaches(ladder[rung])) return ladder[rung];
  return undefined;
}
