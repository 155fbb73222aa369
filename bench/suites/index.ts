import { workloadNames } from "../race/workloads.js";
import { firstFit } from "./first-fit.js";
import { fortunes } from "./fortunes.js";
import { inference } from "./inference.js";
import { size } from "./size.js";
import type { Suite } from "./suite.js";
import { autoPenalty } from "./width/auto-penalty.js";
import { largeCsv, smallCsv } from "./width/csv.js";
import { defaults } from "./width/defaults.js";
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
  "auto-penalty": autoPenalty,
  "npm-peer": npmPeer,
  "ten-times": tenTimes,
  memory,
};

const suites = new Map<string, Suite>([
  ...workloadNames.map((name) => [name, workloadSuite(name)] as const),
  ...Object.entries({ size, "first-fit": firstFit, inference, fortunes, ...width }),
]);

/** No name stands for every workload, and `width` for all of its rows. */
export function selectSuites(names: string[]): [name: string, suite: Suite][] {
  const expanded = names.flatMap((name) => (name === "width" ? Object.keys(width) : name));
  return (names.length > 0 ? expanded : workloadNames).map((name) => {
    const suite = suites.get(name);
    if (!suite) throw new Error(`There is no benchmark "${name}"; use width, ${[...suites.keys()].join(", ")}.`);
    return [name, suite];
  });
}
