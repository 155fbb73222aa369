import { join } from "node:path";
import { attempt } from "../attempt.js";
import { readJson, writeJson } from "../cache.js";
import { datasetFolder, recipeFolder, runFolder } from "../data/datasets.js";
import type { Dataset } from "../data/matrix.js";
import { readDataset } from "../data/store.js";
import type { Request } from "../drivers/protocol.js";
import type { Settings } from "../settings.js";
import { type Side, withDriver } from "./driver.js";
import { type Answer, objective, type Problem } from "./objective.js";
import { fastlogit } from "./sides.js";
import { type Workload, type WorkloadName, workloads } from "./workloads.js";

/** A workload with its data, and what to ask of each side. */
export interface LoadedWorkload {
  workload: Workload;
  dataset: Dataset;
  request: Problem & Partial<Request> & { data: string };
}

/** A loaded workload whose optimum is known, so that answers can be judged. */
export interface Course extends LoadedWorkload {
  /** Our side, with no options but those that the workload implies. */
  ours: Side;
  gapOf(answer: Answer): number;
  /** Whether a peer's tight run came within the gap of the optimum. */
  confirmed: boolean;
}

/** One of the twelve workloads by its name, or any other that is given. */
export function loadWorkload(
  name: string,
  settings: Settings,
  workload: Workload = workloads[name as WorkloadName],
): LoadedWorkload {
  const source = workload.data;
  const data = typeof source === "string" ? datasetFolder(source, settings) : recipeFolder(name, source, settings);
  const dataset = readDataset(data);
  return { workload, dataset, request: { ...workload.problem(dataset), data } };
}

/** Loads a workload as `loadWorkload` does, and finds its optimum unless that is known. */
export async function prepareCourse(name: string, settings: Settings, given?: Workload): Promise<Course> {
  const { workload, dataset, request } = loadWorkload(name, settings, given);
  const ours = fastlogit("fit", { inference: workload.errors ? "coefficients" : "none" });
  const objectiveOf = judge(dataset, request);

  const path = join(runFolder(settings), "optima", `${name}.json`);
  const tight = readJson<Record<string, number>>(path) ?? {};
  const addTightRun = async (side: Side, extra: Partial<Request>) => {
    if (Number.isFinite(tight[side.name])) return;
    await attempt(`${name}, tight run of ${side.name}`, async () => {
      const reply = await withDriver(side, settings, (measure) =>
        measure<Answer>({ ...request, ...extra, repeatFor: 0 }),
      );
      tight[side.name] = objectiveOf(reply.result);
      writeJson(path, tight);
    });
  };
  const [reference, tolerance] = workload.reference;
  if (settings.peers?.length !== 0) await addTightRun(reference, { tolerance, double: true });
  // Three digits past the gap, so that an error in the optimum does not show in any gap that decides a run.
  await addTightRun(ours, { tolerance: workload.gap / 1000 });

  const optimum = Math.min(...Object.values(tight).filter(Number.isFinite));
  if (optimum === Infinity) throw new Error("No tight run gave an optimum.");
  const gapOf = (answer: Answer) => {
    const gap = (objectiveOf(answer) - optimum) / optimum;
    if (gap < -workload.gap / 10) throw new Error("The answer beats the tight runs, so the optimum is not known.");
    return gap;
  };
  return { workload, dataset, request, ours, gapOf, confirmed: tight[reference.name] <= optimum * (1 + workload.gap) };
}

/** Repeated runs mostly give the same answer, and a pass over the data can take longer than the fit. */
function judge(dataset: Dataset, problem: Problem): (answer: Answer) => number {
  const known = new Map<string, number>();
  return (answer) => {
    const key = JSON.stringify(answer);
    // JSON turns NaN and infinities into null, which would count as zero.
    if (key.includes("null")) throw new Error("The answer holds numbers that are not finite.");
    const value = known.get(key) ?? objective(dataset, problem, answer);
    known.set(key, value);
    return value;
  };
}
