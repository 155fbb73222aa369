import * as fastlogit from "fastlogit";
import type { Dataset } from "../data/matrix.js";
import type { Answer } from "../race/objective.js";
import type { Request } from "./protocol.js";
import { type Task, timed } from "./timing.js";

type Model = Awaited<ReturnType<typeof fastlogit.fit>>;

/** Only the options that the request holds, so that the library's defaults apply to the rest. */
export function optionsOf({ model, l1, l2, tolerance, threads, options }: Request): object {
  const all = Object.entries({ model, l1, l2, tolerance, threads, ...options });
  return Object.fromEntries(all.filter(([, value]) => value !== undefined));
}

/** A model's parameters, as the neutral objective takes them. */
export function answerOf(model: Model): Answer {
  return { coefficients: Array.from(model.coefficients), intercepts: Array.from(model.intercepts) };
}

/** The names of the bits that an outcome has set. They sort as the bits do. */
function labelsOf(bits: number): string[] {
  return Array.from({ length: 31 }, (_, k) => k).flatMap((k) => ((bits >> k) & 1 ? `label ${100 + k}` : []));
}

/** The call that fits `data` as the request asks. */
export function fitting(request: Request, data: Dataset): () => Promise<Model> {
  const options = optionsOf(request);
  const given = request.model === "multilabel" ? { ...data, y: Array.from(data.y, labelsOf) } : data;
  return () => fastlogit.fit(given as Dataset, options);
}

/** The tasks that fastlogit has in every runtime. */
export function arrayTasks(dataset: (request: Request) => Dataset | Promise<Dataset>): Record<string, Task> {
  return {
    fit: async (request) => timed(fitting(request, await dataset(request)), answerOf),
    "chosen-penalty": async (request) =>
      timed(fitting(request, await dataset(request)), (model) => model.summary().penalty?.l2),
  };
}
