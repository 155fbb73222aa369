import type { Request } from "../drivers/protocol.js";
import { type Side, timeTask } from "../race/driver.js";
import { type Entry, type Figures, ourEntry, peerEntries } from "../race/entries.js";
import type { Comparison, Quantity, Row } from "../report.js";
import type { Settings } from "../settings.js";

/** What one name on the command line runs. */
export type Suite = (settings: Settings) => AsyncIterable<Row>;

/** One request that every side gets. */
export interface Contest<Result> {
  work: string;
  request: Partial<Request>;
  ours: Side;
  peers: Side[];
  target?: number;
  /** Says how good a side's result is. */
  assess?(result: Result): Partial<Figures>;
}

/** Times our side and then each peer, on the same request. */
export async function compare<Result>(contest: Contest<Result>, settings: Settings): Promise<Comparison> {
  const { work, request, target, assess } = contest;
  const measure = async (side: Side): Promise<Figures> => {
    const { first, best, result } = await timeTask<Result>(side, request, settings);
    return { first, best, ...assess?.(result) };
  };
  const ours = await ourEntry(work, () => measure(contest.ours));
  const peers: Entry[] = [];
  for (const peer of contest.peers) peers.push(...(await peerEntries(work, peer.name, settings, () => measure(peer))));
  return { work, ours, peers, target };
}

/** One of our times over another. */
export function timeRatio(work: string, time: number, base: number, limit: number): Quantity {
  return { work, value: time / base, unit: "×", limit, note: `${time.toFixed(1)} ms over ${base.toFixed(1)} ms` };
}
