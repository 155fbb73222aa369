import type { Settings } from "../settings.js";
import type { Course } from "./course.js";
import { type Measure, runs, type Side, withDriver } from "./driver.js";
import type { Figures } from "./entries.js";
import { loosestTolerance } from "./ladder.js";
import type { Answer } from "./objective.js";

interface Run extends Figures {
  gap: number;
}

/** The best of three runs at one tolerance, or at the side's default. Runs whose gap is above `limit` do not count. */
export function raceAt(
  course: Course,
  side: Side,
  tolerance: number | undefined,
  limit: number,
  settings: Settings,
): Promise<Figures> {
  return withDriver(side, settings, async (measure) => {
    const run = () => judgedRun(course, measure, tolerance, limit);
    return bestRun(await run(), run);
  });
}

/** The best of three runs at the loosest tolerance that reaches the workload's gap. */
export function raceLoosest(course: Course, side: Side, start: number, settings: Settings): Promise<Figures> {
  return withDriver(side, settings, async (measure) => {
    const run = (tolerance: number) => judgedRun(course, measure, tolerance, course.workload.gap);
    const tried: Run[] = [];
    const loosest = await loosestTolerance(start, async (tolerance) => {
      tried.unshift(await run(tolerance));
      return !tried[0].missed;
    });
    if (loosest === undefined) return tried[0];
    const [found] = tried.filter(({ tolerance }) => tolerance === loosest);
    return bestRun(found, () => run(loosest));
  });
}

async function judgedRun(course: Course, measure: Measure, tolerance: number | undefined, limit: number): Promise<Run> {
  const { first, best, result } = await measure<Answer>({ ...course.request, tolerance });
  const gap = course.gapOf(result);
  return { first, best, tolerance, gap, missed: !(gap <= limit) };
}

async function bestRun(opening: Run, run: () => Promise<Run>): Promise<Run> {
  const all = [opening];
  while (all.length < runs) all.push(await run());
  const [best] = all.sort((one, other) => Number(one.missed) - Number(other.missed) || one.best - other.best);
  return { ...best, first: opening.first };
}
