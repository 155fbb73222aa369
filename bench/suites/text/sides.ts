import { availableParallelism } from "node:os";
import type { Side } from "../../race/driver.js";
import { compiledDriver, driverPath, type Runtime, runtimes } from "../../race/runtimes.js";

const runtime: Runtime = {
  ...runtimes.python,
  driver: () => [driverPath("text.py")],
  install: `${runtimes.python.install}; apt-get install fasttext`,
};

const node: Runtime = { ...runtimes.fastlogit, driver: () => [compiledDriver("text")] };

/** fastlogit, from reading the file to saving the model. */
export function ourSide(options?: Side["options"]): Side {
  return { name: "fastlogit", runtime: node, task: "file", options };
}

/** scikit-learn's tf-idf and logistic regression. */
export function tfIdf(task: "tuned" | "given-penalty", tokens: "words" | "words-and-pairs" | "characters"): Side {
  return { name: `sklearn-${tokens}`, runtime, task, options: { tokens } };
}

/** `fasttext supervised` with some flags, on all cores. */
export function fasttext(name: string, flags: string): Side {
  const options = { flags: `${flags} -thread ${availableParallelism()}` };
  return { name: `fasttext-${name}`, runtime, task: "fasttext", options };
}
