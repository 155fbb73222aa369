import { prepareCourse } from "../../race/course.js";
import { type Answer, largestUsefulPenalty } from "../../race/objective.js";
import { fastlogit, systemR } from "../../race/sides.js";
import { compare, type Suite } from "../suite.js";

const steps = 100;

/** Both sides get the same penalties. They end at the workload's own, whose optimum gives the last model's gap. */
function pathSuite(task: string, peer: string): Suite {
  return async function* (settings) {
    for (const name of ["lasso", "text-l1"] as const) {
      const { dataset, request, gapOf } = await prepareCourse(name, settings);
      const largest = largestUsefulPenalty(dataset);
      const span = Number(request.l1) / largest;
      const penalties = Array.from({ length: steps }, (_, step) => largest * span ** (step / (steps - 1)));
      yield compare(
        {
          work: `${name}, ${task}`,
          request: { ...request, penalties },
          ours: fastlogit(task),
          peers: [systemR(peer)],
          target: 2,
          assess: (last?: Answer) => ({ gap: last && gapOf(last) }),
        },
        settings,
      );
    }
  };
}

/** One fit for each penalty. */
export const path = pathSuite("path", "glmnet");
/** The path on five folds. */
export const crossValidation = pathSuite("cross-validation", "cv.glmnet");
