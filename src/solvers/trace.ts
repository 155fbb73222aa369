/** One point that a solver passed through. */
export interface Visit {
  epoch: number;
  update: number;
  point: Float64Array;
}

/** Keeps at most `most` evenly spaced visits, and the last one, however many there are. */
export class Recorder {
  private visits: Visit[] = [];
  private seen = 0;
  /** Only every `spacing`-th visit is kept. */
  private spacing = 1;

  constructor(
    readonly unit: "epoch" | "update",
    private readonly most: number,
  ) {}

  /** How many visits may pass before one is to be kept. */
  get untilNext(): number {
    return (this.spacing - (this.seen % this.spacing)) % this.spacing;
  }

  /** Counts `count` visits, of which `visit` describes the last. It is called only if that one is kept. */
  note(visit: () => Visit, count = 1): void {
    this.seen += count;
    if ((this.seen - 1) % this.spacing) return;
    this.visits.push(visit());
    if (this.visits.length < this.most) return;
    this.visits = this.visits.filter((_, k) => k % 2 === 0);
    this.spacing *= 2;
  }

  finish(last: Visit): Visit[] {
    return [...this.visits.filter((visit) => visit.update < last.update), last];
  }
}
