import type { Settings } from "../settings.js";
import type { Course } from "./course.js";
import { type Measure, type Side, withDriver } from "./driver.js";
import { type Entry, type Figures, fastestOf } from "./entries.js";
import { loosestTolerance } from "./ladder.js";
import type { Answer } from "./objective.js";

interface Run extends Figures {
  gap: number;
}

/**
 * The best of the runs at one tolerance, or at the side's default. Runs whose gap is above `limit` do not count.
 * `rivals` are the peers that have run before this one.
 */
export function raceAt(
  course: Course,
  side: Side,
  tolerance: number | undefined,
  limit: number,
  settings: Settings,
  rivals: Entry[] = [],
): Promise<Figures> {
  return withDriver(side, settings, async (measure) => {
    const run = () => judgedRun(course, measure, tolerance, limit);
    const opening = await run();
    return opening.gap > 2 * limit ? opening : bestRun(opening, run, settings, rivals);
  });
}

/** The best of the runs at the loosest tolerance that reaches the workload's gap. A direct solver has no `start`. */
export function racePeer(
  course: Course,
  side: Side,
  start: number | undefined,
  settings: Settings,
  rivals: Entry[],
): Promise<Figures> {
  const { gap } = course.workload;
  if (start === undefined) return raceAt(course, side, undefined, gap, settings, rivals);
  return withDriver(side, settings, async (measure) => {
    const run = (tolerance: number) => judgedRun(course, measure, tolerance, gap);
    const tried: Run[] = [];
    const loosest = await loosestTolerance(start, async (tolerance) => {
      tried.unshift(await run(tolerance));
      return !tried[0].missed;
    });
    if (loosest === undefined) return tried[0];
    const [found] = tried.filter(({ tolerance }) => tolerance === loosest);
    return bestRun(found, () => run(loosest), settings, rivals);
  });
}

async function judgedRun(course: Course, measure: Measure, tolerance: number | undefined, limit: number): Promise<Run> {
  const { first, best, result } = await measure<Answer>({ ...course.request, tolerance });
  const gap = course.gapOf(result);
  return { first, best, tolerance, gap, missed: !(gap <= limit) };
}

async function bestRun(opening: Run, run: () => Promise<Run>, { runs }: Settings, rivals: Entry[]): Promise<Run> {
  // Warming up and noise do not make up a second and two thirds of the time, so this side cannot be the fastest.
  const toBeat = fastestOf(rivals)?.best ?? Infinity;
  if (opening.best > Math.max(3 * toBeat, toBeat + 1000)) return opening;
  const all = [opening];
  while (all.length < runs) all.push(await run());
  const [best] = all.sort((one, other) => Number(one.missed) - Number(other.missed) || one.best - other.best);
  return { ...best, first: opening.first };
}
