// Deals cases into bins at random, as a shuffle would, but without listing each case of a large count.

import { log } from "../core/elementary.js";
import type { Random } from "../core/random.js";
import { sum } from "../core/vectors.js";
import type { Units } from "./units.js";

/** Hears that a bin gets some of a unit's cases. */
export type Receiver = (unit: number, bin: number, cases: number) => void;

/** Up to this many like cases are drawn one by one. For more, the hypergeometric distribution is nearly normal. */
const FEW_CASES = 50;

/** Marsaglia's polar method. */
function standardNormal(random: Random): number {
  for (;;) {
    const u = 2 * random() - 1;
    const v = 2 * random() - 1;
    const square = u * u + v * v;
    if (square > 0 && square < 1) return u * Math.sqrt((-2 * log(square)) / square);
  }
}

/** The bins of a stratum, with the room that is left in each. */
class Bins {
  private total: number;

  constructor(
    private readonly room: number[],
    private readonly random: Random,
  ) {
    this.total = sum(room);
  }

  /** Draws without replacement the bins of `count` cases. */
  fill(count: number, give: (bin: number, cases: number) => void): void {
    if (count <= FEW_CASES) for (let k = 0; k < count; k++) give(this.drawOne(), 1);
    else this.drawMany(count, give);
  }

  private drawOne(): number {
    let position = Math.floor(this.random() * this.total--);
    let bin = 0;
    while (position >= this.room[bin]) position -= this.room[bin++];
    this.room[bin]--;
    return bin;
  }

  private drawMany(count: number, give: (bin: number, cases: number) => void): void {
    let roomLeft = this.total;
    let left = count;
    this.total -= count;
    for (const [bin, room] of this.room.entries()) {
      if (room === 0) continue;
      const share = room / roomLeft;
      const variance = (left * share * (1 - share) * (roomLeft - left)) / Math.max(roomLeft - 1, 1);
      const drawn = Math.round(left * share + Math.sqrt(variance) * standardNormal(this.random));
      roomLeft -= room;
      const cases = Math.max(0, left - roomLeft, Math.min(drawn, room, left));
      this.room[bin] -= cases;
      left -= cases;
      if (cases > 0) give(bin, cases);
    }
  }
}

/** Deals a stratum's cases into bins that have just enough `room` for them. Like units are dealt as one. */
export function deal(
  stratum: Int32Array,
  { cases, areAlike }: Units,
  room: number[],
  random: Random,
  receive: Receiver,
): void {
  const bins = new Bins(room, random);
  // The bins' cases go to one unit after another.
  let next = 0;
  let given = 0;
  const give = (bin: number, count: number): void => {
    for (let left = count; left > 0; ) {
      const unit = stratum[next];
      const taken = Math.min(left, cases[unit] - given);
      receive(unit, bin, taken);
      left -= taken;
      given += taken;
      if (given < cases[unit]) continue;
      next++;
      given = 0;
    }
  };
  while (next < stratum.length) {
    let count = cases[stratum[next]];
    for (let end = next + 1; end < stratum.length && areAlike(stratum[next], stratum[end]); end++)
      count += cases[stratum[end]];
    bins.fill(count, give);
  }
}
