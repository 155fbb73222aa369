/** One point that a solver passed through. */
export interface Iterate {
  epoch: number;
  update: number;
  point: Float64Array;
}

/** Keeps at most `most` evenly spaced iterates, and the last one, however many there are. */
export class TraceRecorder {
  private iterates: Iterate[] = [];
  private seen = 0;
  /** Only every `spacing`-th iterate is kept. */
  private spacing = 1;

  constructor(
    readonly unit: "epoch" | "update",
    private readonly most: number,
  ) {}

  /** How many iterates may pass before one is to be kept. */
  get untilNext(): number {
    return (this.spacing - (this.seen % this.spacing)) % this.spacing;
  }

  /** Counts `count` iterates, of which `iterate` describes the last. It is called only if that one is kept. */
  note(iterate: () => Iterate, count = 1): void {
    this.seen += count;
    if ((this.seen - 1) % this.spacing) return;
    this.iterates.push(iterate());
    if (this.iterates.length < this.most) return;
    this.iterates = this.iterates.filter((_, k) => k % 2 === 0);
    this.spacing *= 2;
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
    return [...this.iterates.filter((iterate) => iterate.update < last.update), last];
  }
}
