import { spawn } from "node:child_process";
import { attempt } from "../../attempt.js";
import { type Course, prepareCourse } from "../../race/course.js";
import type { Side } from "../../race/driver.js";
import type { Entry } from "../../race/entries.js";
import { raceAt } from "../../race/race.js";
import { hosted } from "../../race/sides.js";
import type { Settings } from "../../settings.js";
import { type Suite, timeRatio } from "../suite.js";

async function withThreads(course: Course, side: Side, threads: number, settings: Settings): Promise<Entry> {
  const { gap } = course.workload;
  const figures = await raceAt(course, side, gap, gap, { ...settings, threads });
  if (figures.missed) throw new Error(`The gap is ${figures.gap}, above ${gap}.`);
  return { name: side.name, ...figures };
}

/** `tall` on one thread in Chromium and in workerd, against the same in Node. */
export const otherRuntimes: Suite = async function* (settings) {
  const course = await prepareCourse("tall", settings);
  const node = await withThreads(course, course.ours, 1, settings);
  for (const host of ["Chromium", "workerd"] as const) {
    const work = `tall in ${host}, over Node`;
    const guest = await attempt(work, () => withThreads(course, hosted(course.ours, host), 1, settings));
    if (guest) yield timeRatio(work, guest.best, node.best, 1.3);
  }
};

/** Two threads against our own one. */
export const threads: Suite = async function* (settings) {
  for (const name of ["embeddings", "fashion"] as const) {
    const course = await prepareCourse(name, settings);
    const one = await withThreads(course, course.ours, 1, settings);
    const ours = await withThreads(course, course.ours, 2, settings);
    yield { work: `${name}, two threads`, ours, peers: [{ ...one, name: "one thread" }], target: 1.5 };
  }
};

/** Two threads against our own one, while another process keeps a core busy. */
export const busyMachine: Suite = async function* (settings) {
  for (const name of ["tall", "softmax", "text"] as const) {
    const course = await prepareCourse(name, settings);
    const rival = spawn(process.execPath, ["--eval", "for (;;);"]);
    try {
      const one = await withThreads(course, course.ours, 1, settings);
      const two = await withThreads(course, course.ours, 2, settings);
      yield timeRatio(`${name} beside a busy process, two threads over one`, two.best, one.best, 1.1);
    } finally {
      rival.kill();
    }
  }
};
