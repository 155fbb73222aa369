import { loadWorkload } from "../../race/course.js";
import { type Answer, objective } from "../../race/objective.js";
import { fastlogit, javascript, sklearn } from "../../race/sides.js";
import { compare, type Suite } from "../suite.js";

/** One epoch at each side's own step size. The objectives show how far it got. */
export const sgd: Suite = async function* (settings) {
  for (const name of ["tall", "text"] as const) {
    const { dataset, request } = loadWorkload(name, settings);
    yield compare(
      {
        work: `${name}, one SGD epoch`,
        request,
        ours: fastlogit("fit", { solver: "sgd", epochs: 1 }),
        peers: [sklearn("sgd"), javascript("plain-javascript")],
        target: 1.5,
        assess: (answer: Answer) => ({ checks: { objective: objective(dataset, request, answer) } }),
      },
      settings,
    );
  }
};
