import { rmSync } from "node:fs";
import { join } from "node:path";
import { runFolder, scaledRows } from "../data/datasets.js";
import { writeDataset } from "../data/store.js";
import { withDriver } from "../race/driver.js";
import { objective } from "../race/objective.js";
import { runtimes } from "../race/runtimes.js";
import type { Suite } from "../suites/suite.js";
import { largeProblem } from "./large-problems.js";

/** We may be this share above SciPy's optimum. If we are further below it than the second, SciPy has confirmed nothing. */
const closeness = { above: 1e-7, below: 1e-5 };

/** Large, sparse and penalised fits at their default tolerance, against an independent optimum. */
export const largeDifferential: Suite = async function* (settings) {
  const { fit } = await import("fastlogit");
  const count = scaledRows(100, settings);
  const kinds = new Map<string, number>();
  let unexplained = 0;
  await withDriver({ name: "SciPy", runtime: runtimes.optimum, task: "optimum" }, settings, async (measure) => {
    for (let index = 0; index < count; index++) {
      const { shape, trap, problem, easy, hard } = largeProblem(settings.seed, index);
      const folder = join(runFolder(settings), `large-${index}`);
      writeDataset(folder, easy);
      const options = { rows: hard.y.length, isPair: trap === "timestamps" };
      const { result: optimum } = await measure<number>({ data: folder, ...problem, options, repeatFor: 0 });
      rmSync(folder, { recursive: true });

      const start = performance.now();
      const model = await fit(hard, { ...problem, inference: "none" });
      const seconds = ((performance.now() - start) / 1000).toFixed(1);
      const { status } = model.summary();
      const answer = { coefficients: [...model.coefficients], intercepts: [...model.intercepts] };
      const gap = objective(hard, problem, answer) / optimum - 1;
      const isRight = status !== "stopped" && gap < closeness.above;
      const kind = gap > -closeness.below ? `agree, ${status}` : "SciPy ends higher";
      if (isRight) kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
      else unexplained++;
      if (!isRight || Number(seconds) > 10)
        console.error(
          `Problem ${index}, ${shape}, ${trap}, ${JSON.stringify(problem)}: ${status} in ${seconds} s, gap ${gap}`,
        );
    }
  });
  if (unexplained > 0) process.exitCode = 1;
  for (const [work, value] of kinds) yield { work, value, unit: "problems" };
  yield { work: `unexplained, of ${count}`, value: unexplained, unit: "problems", limit: 0 };
};
