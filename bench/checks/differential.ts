import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { writeJson } from "../cache.js";
import { runFolder, scaledRows } from "../data/datasets.js";
import { type Measure, withDriver } from "../race/driver.js";
import { runtimes } from "../race/runtimes.js";
import type { Suite } from "../suites/suite.js";
import { type Examination, ourAnswer } from "./answers.js";
import { randomProblem, type TableProblem } from "./problems.js";
import { verdictOn } from "./verdict.js";

/** The side that holds R's fits and the referee. */
export const examiner = { name: "R", runtime: runtimes.differential, task: "examine" };

/** Fits a problem on both sides, and judges the two answers. */
export async function examine(problem: TableProblem, measure: Measure) {
  const ours = await ourAnswer(problem);
  const claims = "refusal" in ours ? {} : { estimates: ours.estimates, limits: ours.limits };
  const { result } = await measure({ options: { ...problem, ours: claims } });
  const r: Examination = JSON.parse(JSON.stringify(result), (_, value) => value ?? undefined);
  return { verdict: verdictOn(problem, ours, r), ours, r };
}

/** Random problems against R. Each that no check explains is saved, and makes the run end with status 1. */
export const differential: Suite = async function* (settings) {
  const count = scaledRows(2000, settings);
  const folder = join(runFolder(settings), "unexplained");
  rmSync(folder, { recursive: true, force: true });
  const kinds = new Map<string, number>();
  let unexplained = 0;
  await withDriver(examiner, settings, async (measure) => {
    for (let index = 0; index < count; index++) {
      const problem = randomProblem(settings.seed, index);
      const { verdict, ...answers } = await examine(problem, measure).catch((error) => ({
        verdict: { complaints: [`crash: ${error}`] },
      }));
      if ("kind" in verdict) {
        kinds.set(verdict.kind, (kinds.get(verdict.kind) ?? 0) + 1);
        continue;
      }
      unexplained++;
      console.error(`Problem ${index}, ${JSON.stringify(problem.options)}: ${verdict.complaints[0]}`);
      writeJson(join(folder, `${index}.json`), { ...verdict, ...problem, ...answers });
    }
  });
  if (unexplained > 0) {
    console.error(`These problems and both sides' answers are in ${relative(process.cwd(), folder)}.`);
    process.exitCode = 1;
  }
  for (const [work, value] of [...kinds].sort(([, one], [, other]) => other - one))
    yield { work, value, unit: "problems" };
  yield { work: `unexplained, of ${count.toLocaleString("en-US")}`, value: unexplained, unit: "problems", limit: 0 };
};
