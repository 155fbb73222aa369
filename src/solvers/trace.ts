// The iterates of a solver, thinned so that a plot of them still shows how far the weights swing.

/** One point that a solver passed through. */
export interface Iterate {
  epoch: number;
  update: number;
  point: Float64Array;
}

/** The weights whose extremes are kept in each stretch, if the trace has room for this many points for each. */
const FOLLOWED = { weights: 3, pointsForEach: 32 };

/** Once this many iterates have been looked at, or this many of their weights, about every other one is passed over. */
const LOOKS = { iterates: 200_000, weights: 1e7 };

/**
 * Keeps fewer than `most` iterates, however many there are. When they become too many, the run is cut into equal
 * stretches, and each keeps only the iterates at which its most restless weights were lowest and highest. Keeping every
 * n-th instead would show a run that swings on each update as one that has settled.
 */
export class TraceRecorder {
  private iterates: Iterate[] = [];
  /** The updates in a stretch. */
  private stretch = 1;
  /** Only every `stride`-th update is looked at. It is odd, so both sides of a swing are seen. */
  private stride = 1;
  private looks = 0;
  /** How many updates may pass before one is to be looked at. */
  untilNext = 0;

  constructor(
    readonly unit: "epoch" | "update",
    private readonly most: number,
  ) {}

  /** Counts `count` iterates, of which `iterate` describes the last. It is called only if that one is looked at. */
  note(iterate: () => Iterate, count = 1): void {
    this.untilNext -= count;
    if (this.untilNext >= 0) return;
    const noted = iterate();
    this.iterates.push(noted);
    if (++this.looks >= Math.min(LOOKS.iterates, LOOKS.weights / noted.point.length)) {
      this.stride = 2 * this.stride + 1;
      this.looks /= 2;
    }
    this.untilNext = this.stride - 1;
    if (this.iterates.length < this.most) return;
    for (this.thin(); this.iterates.length > 0.75 * this.most; this.thin()) this.stretch *= 2;
  }

  /** An `observe` for a solver whose iterations are its updates. */
  observer(toUser = (point: Float64Array) => point): (point: Float64Array) => void {
    let count = 0;
    return (point) => {
      this.note(() => ({ epoch: count, update: count, point: toUser(point) }));
      count++;
    };
  }

  /** All that were kept, and the last. */
  finish(last: Iterate): Iterate[] {
    this.thin();
    return [...this.iterates.filter((iterate) => iterate.update < last.update), last];
  }

  /** Keeps the first iterate, and the extremes of each stretch. */
  private thin(): void {
    const { iterates, stretch } = this;
    const followed = this.most >= FOLLOWED.weights * FOLLOWED.pointsForEach ? FOLLOWED.weights : 1;
    const stretchOf = (k: number): number => Math.floor(iterates[k].update / stretch);
    this.iterates = iterates.slice(0, 1);
    for (let start = 1, end = 2; start < iterates.length; start = end++) {
      while (end < iterates.length && stretchOf(end) === stretchOf(start)) end++;
      this.iterates.push(...extremes(iterates.slice(start, end), followed));
    }
  }
}

/** The iterates at which the `count` weights with the widest ranges are lowest and highest, in their order. */
function extremes(iterates: Iterate[], count: number): Iterate[] {
  if (iterates.length <= 2) return iterates;
  const widest: { range: number; lowest: number; highest: number }[] = [];
  for (let j = 0; j < iterates[0].point.length; j++) {
    let [lowest, highest] = [0, 0];
    for (let k = 1; k < iterates.length; k++) {
      const weight = iterates[k].point[j];
      if (weight < iterates[lowest].point[j]) lowest = k;
      if (weight >= iterates[highest].point[j]) highest = k;
    }
    const range = iterates[highest].point[j] - iterates[lowest].point[j];
    if (widest.length === count && !(range > widest[count - 1].range)) continue;
    widest.push({ range, lowest, highest });
    widest.sort((a, b) => b.range - a.range).splice(count);
  }
  return iterates.filter((_, k) => widest.some(({ lowest, highest }) => k === lowest || k === highest));
}
