import { type Course, prepareCourse } from "../race/course.js";
import { type Entry, type Figures, ourEntry, peerEntries } from "../race/entries.js";
import { raceAt, racePeer } from "../race/race.js";
import type { Workload } from "../race/workloads.js";
import type { Suite } from "./suite.js";

/** Races one of the twelve workloads at equal accuracy, or any other that is given. */
export function workloadSuite(work: string, workload?: Workload): Suite {
  return async function* (settings) {
    const course = await prepareCourse(work, settings, workload);
    const { gap, target } = course.workload;
    const ours = await ourEntry(work, () => raceAt(course, course.ours, gap, gap, settings));
    const peers: Entry[] = [];
    for (const [peer, hint] of course.workload.peers) {
      const race = (earlier?: Figures) =>
        racePeer(course, peer, (earlier?.missed ? undefined : earlier?.tolerance) ?? hint, settings, peers);
      peers.push(...(await peerEntries(work, peer.name, settings, race)));
    }
    yield { work, ours, peers, target, note: doubtOf(course) };
  };
}

/** The note for a race whose optimum rests on our word alone. */
export function doubtOf({ confirmed }: Course): string | undefined {
  return confirmed ? undefined : "no peer has confirmed the optimum";
}
