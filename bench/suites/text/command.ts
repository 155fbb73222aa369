import { join } from "node:path";
import type { Reply } from "../../drivers/protocol.js";
import { cacheFolder } from "../../paths.js";
import { timeCommand } from "../../race/driver.js";
import type { Settings } from "../../settings.js";

/** Times `fastlogit fit` as a whole process, up to the saved model. Gives that model's error rate on each test file. */
export function commandOnText(args: string[], tests: string[], settings: Settings): Reply<number[]> {
  const model = join(cacheFolder, "text-model.json");
  const { first, best } = timeCommand(["fit", ...args, "--save", model], settings);
  const evaluated = (test: string) =>
    timeCommand(["evaluate", model, test, "--json"], { ...settings, runs: 1, threads: undefined }).result;
  return { first, best, result: tests.map((test) => JSON.parse(evaluated(test)).errorRate) };
}
