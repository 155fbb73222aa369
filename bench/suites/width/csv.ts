import { mixedCsv, mixedFormula } from "../../data/tables.js";
import { timeCommand, timeProcess } from "../../race/driver.js";
import { type Entry, ourEntry, peerEntries } from "../../race/entries.js";
import { driverPath, runtimes } from "../../race/runtimes.js";
import type { Suite } from "../suite.js";

const scripts = {
  statsmodels: { runtime: runtimes.python, file: "csv_table.py" },
  glm: { runtime: runtimes.systemR, file: "csv_table.R" },
};

/** From a CSV file to the printed table, as whole processes. */
function csvSuite(work: string, rows: number, flags: string[], peerNames: (keyof typeof scripts)[]): Suite {
  return async function* (settings) {
    const args = [mixedCsv("binary", rows, settings), mixedFormula];
    const ours = await ourEntry(work, async () => {
      const { first, best } = timeCommand(["fit", ...args, ...flags], settings);
      return { first, best };
    });
    const peers: Entry[] = [];
    for (const name of peerNames) {
      const { runtime, file } = scripts[name];
      const run = async () => ({ best: timeProcess(runtime, [driverPath(file), ...args], settings.runs).best });
      peers.push(...(await peerEntries(work, name, settings, run)));
    }
    yield { work, ours, peers, target: 2 };
  };
}

/** Reading and fitting take most of the time. */
export const largeCsv = csvSuite("large CSV", 500_000, ["--inference", "coefficients"], ["statsmodels", "glm"]);
/** Starting takes most of the time. */
export const smallCsv = csvSuite("small CSV", 200, [], ["glm"]);
