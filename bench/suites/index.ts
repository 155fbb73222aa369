import { coverageOf } from "../checks/coverage.js";
import { designScenarios } from "../checks/design-scenarios.js";
import { designDifferential } from "../checks/designs.js";
import { differential } from "../checks/differential.js";
import { largeDifferential } from "../checks/large.js";
import { questionScenarios } from "../checks/question-scenarios.js";
import { sameCoding } from "../checks/same-coding.js";
import { scenarios } from "../checks/scenarios.js";
import { shapeNames } from "../race/shapes.js";
import { workloadNames } from "../race/workloads.js";
import { designSuites } from "./designs.js";
import { firstFit } from "./first-fit.js";
import { inference } from "./inference.js";
import { learnerSuites } from "./learner.js";
import { multiLabel } from "./multi-label.js";
import { poissonSuites } from "./poisson.js";
import { size } from "./size.js";
import type { Suite } from "./suite.js";
import { shapeSuite } from "./sweep.js";
import { tableExtras, tableFits } from "./tables.js";
import { textFile } from "./text/file.js";
import { fortunes } from "./text/fortunes.js";
import { validate } from "./validate.js";
import { autoPenalty } from "./width/auto-penalty.js";
import { largeCsv, smallCsv } from "./width/csv.js";
import { defaults } from "./width/defaults.js";
import { busyMachine, otherRuntimes, threads } from "./width/hosts.js";
import { hugeCsv } from "./width/huge-csv.js";
import { npmPeer } from "./width/npm-peer.js";
import { inputForms, memory, tenTimes } from "./width/overheads.js";
import { crossValidation, path } from "./width/path.js";
import { oneRow, probabilities } from "./width/prediction.js";
import { sgd } from "./width/sgd.js";
import { textTable } from "./width/text-table.js";
import { workloadSuite } from "./workload.js";

const width = {
  defaults,
  "input-forms": inputForms,
  "large-csv": largeCsv,
  "small-csv": smallCsv,
  probabilities,
  "one-row": oneRow,
  sgd,
  path,
  "cross-validation": crossValidation,
  "text-table": textTable,
  "text-file": textFile,
  "auto-penalty": autoPenalty,
  "multi-label": multiLabel,
  "npm-peer": npmPeer,
  runtimes: otherRuntimes,
  threads,
  "busy-machine": busyMachine,
  "ten-times": tenTimes,
  memory,
  "huge-csv": hugeCsv,
};

const members: Record<string, Record<string, Suite>> = {
  workloads: Object.fromEntries(workloadNames.map((name) => [name, workloadSuite(name)])),
  tables: tableFits,
  options: tableExtras,
  width,
  designs: designSuites,
  poisson: poissonSuites,
  learner: learnerSuites,
  sweep: Object.fromEntries(shapeNames.map((name) => [name, shapeSuite(name)])),
  others: { size, "first-fit": firstFit, inference, validate, fortunes },
  checks: {
    "same-coding": sameCoding,
    differential,
    "large-differential": largeDifferential,
    "design-differential": designDifferential,
    coverage: coverageOf(scenarios),
    "design-coverage": coverageOf(designScenarios),
    "question-coverage": coverageOf(questionScenarios),
  },
};

const suites = new Map(Object.values(members).flatMap((group) => Object.entries(group)));

const groups = new Map(Object.entries(members).map(([name, group]) => [name, Object.keys(group)]));
groups.set("all", [...suites.keys()]);

/** The names, with each group's members in its place. */
export function expandGroups(names: string[]): string[] {
  return names.flatMap((name) => groups.get(name) ?? name);
}

/** The benchmarks that the names stand for. No name stands for the workloads. */
export function selectSuites(names: string[]): [name: string, suite: Suite][] {
  return expandGroups(names.length > 0 ? names : ["workloads"]).map((name) => {
    const suite = suites.get(name);
    if (!suite)
      throw new Error(`There is no benchmark "${name}"; use ${[...groups.keys(), ...suites.keys()].join(", ")}.`);
    return [name, suite];
  });
}
