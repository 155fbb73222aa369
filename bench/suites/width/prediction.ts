import { loadWorkload } from "../../race/course.js";
import { fastlogit, sklearn } from "../../race/sides.js";
import type { WorkloadName } from "../../race/workloads.js";
import { compare, type Suite } from "../suite.js";

/** Each side fits its model before the clock starts. */
function predictionSuite(task: string, names: WorkloadName[], target: number): Suite {
  return async function* (settings) {
    for (const name of names) {
      const { request } = loadWorkload(name, settings);
      const work = `${name}, ${task}`;
      yield compare({ work, request, ours: fastlogit(task), peers: [sklearn(task)], target }, settings);
    }
  };
}

/** Of all the rows, in one call. */
export const probabilities = predictionSuite("probabilities", ["tall", "softmax", "text"], 1.5);
/** The cost of a call itself. */
export const oneRow = predictionSuite("one-row", ["tall"], 50);
