import { datasetFolder } from "../data/datasets.js";
import { timeProcess } from "../race/driver.js";
import { compiledDriver, runtimes } from "../race/runtimes.js";
import type { Suite } from "./suite.js";

/** The import and the first fit of `small`, in the fastest of ten fresh processes. */
export const firstFit: Suite = async function* (settings) {
  const args = [compiledDriver("first-fit"), datasetFolder("small", settings)];
  const { best, result } = timeProcess(runtimes.fastlogit, args, 10);
  const { importing, fitting } = JSON.parse(result);
  yield { work: "import", value: importing, unit: "ms" };
  yield { work: "first small fit", value: fitting, unit: "ms" };
  yield { work: "whole process", value: best, unit: "ms" };
};
