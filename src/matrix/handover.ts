// Whether it pays to hand blocks to workers. Where their cores share no cache with the calling thread's, as on another
// die, filling a slot that a worker has just read can take longer than filling it and doing its work too. A virtual
// machine moves between such cores every few seconds, so this is measured as a pass goes. No sum depends on it.

/** So many blocks of each kind are timed, and so many then go the quicker way before that is done again. */
const BLOCKS = { posted: 15, kept: 3, decided: 500 };

/** Compares the calling thread's time for a row that it posts with that for a row that it keeps. */
export class Handover {
  private posted: number[] = [];
  private kept: number[] = [];
  private decision: { pays: boolean; blocksLeft: number } | undefined;

  /** Whether to post the next block of a worker's slot. Where the workers are the slower, enough are kept in any case. */
  get pays(): boolean {
    return this.decision?.pays ?? this.posted.length < BLOCKS.posted;
  }

  /** Hears of a block, and of the time for each of its rows. */
  record(wasPosted: boolean, time: number): void {
    const { posted, kept, decision } = this;
    if (decision) {
      if (--decision.blocksLeft === 0) this.decision = undefined;
      return;
    }
    (wasPosted ? posted : kept).push(time);
    if (posted.length < BLOCKS.posted || kept.length < BLOCKS.kept) return;
    // The first kept block of a worker's slot still has to fetch it from that worker's cache, so the quickest one counts.
    const median = posted.sort((a, b) => a - b)[posted.length >> 1];
    this.decision = { pays: kept.every((time) => median <= time), blocksLeft: BLOCKS.decided };
    this.posted = [];
    this.kept = [];
  }
}
