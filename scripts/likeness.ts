// An order of texts in which like ones are near. Gzip looks back only 32 kB, and near repeats cost it the fewest bits.
// The cost is a model in plain arithmetic, since zlib's own output differs between machines.

/** Likeness is judged by shared runs of this many characters. */
const RUN_LENGTH = 4;
/** About how far back gzip finds a repeat. */
const REACH = 30_000;
/** A run with more holders than this is near wherever a text goes. */
const MOST_HOLDERS = 30;
const SWEEPS = 4;

/** A text to be placed. Those of one stage can go in any order, but after all of earlier stages. */
export interface Piece {
  text: string;
  stage: number;
}

interface Entry<T extends Piece = Piece> {
  piece: T;
  /** The runs that it shares with others. */
  runs: Run[];
  index: number;
}

interface Run {
  holders: Entry[];
  /** The characters written before its last use ended. */
  writtenAt: number;
}

function entriesOf<T extends Piece>(pieces: T[]): Entry<T>[] {
  const runs = new Map<string, Run>();
  const entries = pieces.map((piece, index): Entry<T> => ({ piece, runs: [], index }));
  for (const entry of entries) {
    const { text } = entry.piece;
    for (let i = 0; i + RUN_LENGTH <= text.length; i++) {
      const key = text.slice(i, i + RUN_LENGTH);
      if (!runs.has(key)) runs.set(key, { holders: [], writtenAt: -Infinity });
      const { holders } = runs.get(key);
      if (holders.at(-1) !== entry) holders.push(entry);
    }
  }
  for (const run of runs.values()) if (run.holders.length > 1) for (const holder of run.holders) holder.runs.push(run);
  return entries;
}

/** The share of some runs that were written lately. Rare runs count most, and a text with few has little to show. */
function familiarity(runs: Run[], position: number): number {
  let [recent, all] = [0, 5];
  for (const { holders, writtenAt } of runs) {
    recent += 1 / holders.length / (1 + (position - writtenAt) / REACH);
    all += 1 / holders.length;
  }
  return recent / all;
}

/** Always the most familiar next. */
function firstOrder<T extends Piece>(waiting: Entry<T>[]): Entry<T>[] {
  const order: Entry<T>[] = [];
  for (let position = 0; waiting.length; ) {
    const ready = waiting.filter(({ piece }) => piece.stage === waiting[0].piece.stage);
    const shares = ready.map(({ runs }) => familiarity(runs, position));
    const [entry] = waiting.splice(shares.indexOf(Math.max(...shares)), 1);
    position += entry.piece.text.length;
    for (const run of entry.runs) run.writtenAt = position;
    order.push(entry);
  }
  return order;
}

/** Roughly the bits that a repeat saves: more when it is near, and none past gzip's reach. */
const saving = (distance: number): number =>
  Math.min(1, Math.max(0, (38_000 - distance) / 12_000)) * (4 + 16_000 / (distance + 4000));

/** Moves an entry to where its runs save most, given the nearest holders on either side. */
function relocate(entry: Entry, order: Entry[]): void {
  const { text, stage } = entry.piece;
  order.splice(order.indexOf(entry), 1);
  const starts = [0];
  order.forEach((other, k) => {
    other.index = k;
    starts.push(starts[k] + other.piece.text.length);
  });
  const gains = new Float64Array(starts.length);
  for (const { holders } of entry.runs.filter(({ holders }) => holders.length <= MOST_HOLDERS)) {
    const others = holders.flatMap((other) => (other === entry ? [] : other.index)).sort((a, b) => a - b);
    const weight = 1 / Math.sqrt(holders.length);
    let [k, before] = [0, -1e9];
    for (const index of [...others, order.length]) {
      const after = index < order.length ? (starts[index] + starts[index + 1]) / 2 : 1e9;
      const lost = saving(after - before);
      for (; k <= index; k++) {
        gains[k] +=
          weight * (saving(starts[k] - before + text.length / 2) + saving(after - starts[k] + text.length / 2) - lost);
      }
      before = after;
    }
  }
  const first = order.filter(({ piece }) => piece.stage < stage).length;
  const last = order.filter(({ piece }) => piece.stage <= stage).length;
  order.splice(gains.indexOf(Math.max(...gains.subarray(first, last + 1)), first), 0, entry);
}

/** The pieces, which are given by stage, in an order that gzips well. */
export function byLikeness<T extends Piece>(pieces: T[]): T[] {
  const order = firstOrder(entriesOf(pieces));
  const movable = order.filter(({ piece }, k) =>
    [order[k - 1], order[k + 1]].some((other) => other?.piece.stage === piece.stage),
  );
  for (let sweep = 0; sweep < SWEEPS; sweep++) for (const entry of movable) relocate(entry, order);
  return order.map(({ piece }) => piece);
}
