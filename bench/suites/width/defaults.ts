import { prepareCourse } from "../../race/course.js";
import type { Side } from "../../race/driver.js";
import { type Entry, ourEntry, peerEntries } from "../../race/entries.js";
import { raceAt } from "../../race/race.js";
import { workloadNames } from "../../race/workloads.js";
import type { Suite } from "../suite.js";

const largestGap = 1e-4;

/** Every workload with no tolerance given to any side. */
export const defaults: Suite = async function* (settings) {
  for (const name of workloadNames) {
    const work = `${name}, default tolerance`;
    const course = await prepareCourse(name, settings);
    const race = (side: Side, rivals?: Entry[]) => () => raceAt(course, side, undefined, largestGap, settings, rivals);
    const ours = await ourEntry(work, race(course.ours));
    const peers: Entry[] = [];
    for (const [peer] of course.workload.peers)
      peers.push(...(await peerEntries(work, peer.name, settings, race(peer, peers))));
    yield { work, ours, peers, target: 2 };
  }
};
