import { type Course, prepareCourse } from "../race/course.js";
import { type Entry, earlierEntry, fastestOf, ourEntry, peerEntries } from "../race/entries.js";
import { raceAt, racePeer } from "../race/race.js";
import { type ShapeName, shapes } from "../race/shapes.js";
import type { Suite } from "./suite.js";
import { doubtOf } from "./workload.js";

/** The milliseconds after which a peer's call is stopped, unless that is under five of ours. */
const patience = 6000;

/** Races one shape of the sweep. A fit that misses the optimum makes the run end with status 1. */
export function shapeSuite(work: ShapeName): Suite {
  return async function* (settings) {
    const { peers: entrants, reference, gap, target } = shapes[work];
    const prepared = await prepareCourse(work, settings, {
      ...shapes[work],
      reference: [{ ...reference[0], lasting: true, allowed: 10 * patience }, reference[1]],
    });
    const course: Course = { ...prepared, request: { ...prepared.request, repeatFor: 30 } };
    // Our side repeats for as long as in any race, since its code is compiled while it runs.
    const ours = await ourEntry(work, () => raceAt(prepared, course.ours, gap, gap, settings));
    if (ours?.missed) process.exitCode = 1;

    const allowed = Math.ceil(Math.max(patience, 5 * (ours?.best ?? 0)));
    const known = entrants.flatMap(([peer]) => earlierEntry(work, peer.name, settings) ?? []);
    const peers: Entry[] = [];
    for (const [peer, hint] of entrants) {
      const earlier = known.find(({ name }) => name === peer.name);
      if (earlier && !settings.peers && isOutclassed(earlier, known)) {
        peers.push(earlier);
        continue;
      }
      const isSettled = earlier?.tolerance !== undefined && !earlier.missed;
      const side = { ...peer, lasting: true, allowed };
      const race = () =>
        isSettled
          ? raceAt(course, side, earlier.tolerance, gap, settings, peers)
          : racePeer(course, side, hint, settings, peers);
      peers.push(...(await peerEntries(work, peer.name, settings, race)));
    }
    yield {
      work,
      ours,
      peers,
      target,
      note: [describe(course), doubtOf(course)].filter(Boolean).join("; "),
    };
  };
}

/** Whether a peer was so far behind another that timing it again could not change the ratio. */
function isOutclassed(peer: Entry, all: Entry[]): boolean {
  const fastest = fastestOf(all);
  return fastest !== undefined && !peer.crowded && (peer.missed === true || peer.best > 4 * fastest.best);
}

function describe({ dataset: { x, y }, request: { model, l1, l2 } }: Course): string {
  const hasLevels = model === "multinomial" || model === "ordinal";
  return [
    `${x.rows.toLocaleString("en-US")} × ${x.columns.toLocaleString("en-US")}`,
    ...("indices" in x ? ["sparse"] : []),
    ...(x.data instanceof Float32Array ? ["f32"] : []),
    hasLevels ? `${model} of ${new Set(y).size}` : model,
    ...Object.entries({ l1, l2 }).flatMap(([name, value]) => (value ? `${name} ${value.toExponential(0)}` : [])),
  ].join(", ");
}
