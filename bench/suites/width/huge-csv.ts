import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Summary } from "fastlogit";
import { runFolder } from "../../data/datasets.js";
import { mixedCsv, mixedFormula } from "../../data/tables.js";
import { timeCommand } from "../../race/driver.js";
import { compiledDriver } from "../../race/runtimes.js";
import type { Settings } from "../../settings.js";
import type { Suite } from "../suite.js";

/** The command line's peak memory on a 4 GB file. That repeats the rows of a smaller one, whose estimates it must give. */
export const hugeCsv: Suite = async function* (settings) {
  const source = mixedCsv("binary", 500_000, settings);
  const expected = fitFile(source, settings).summary;
  const path = join(runFolder(settings), "huge.csv");
  // With a listener, an interrupt ends only the fit, and the file is still removed.
  const onInterrupt = () => process.exit(130);
  process.once("SIGINT", onInterrupt);
  try {
    const copies = repeatRows(source, path, 4e9 * settings.scale);
    const { summary, peak, best } = fitFile(path, settings);
    const isSame = expected.coefficients.every(
      ({ estimate, se = 0 }, index) => Math.abs(summary.coefficients[index].estimate - estimate) <= se / 100,
    );
    if (!isSame || summary.cases.used !== copies * expected.cases.used) {
      throw new Error("The fit of the repeated rows is not that of the rows themselves.");
    }
    const note = `${summary.cases.used.toLocaleString("en-US")} rows in ${(best / 1000).toFixed(1)} s`;
    yield { work: `${4 * settings.scale} GB CSV, peak memory`, value: peak / 1e6, unit: "MB", limit: 400, note };
  } finally {
    rmSync(path, { force: true });
    process.off("SIGINT", onInterrupt);
  }
};

/** Writes the source's header, and then its rows until there are `bytes` of them. Returns the number of copies. */
function repeatRows(source: string, target: string, bytes: number): number {
  const content = readFileSync(source);
  const start = content.indexOf("\n") + 1;
  const copies = Math.ceil(bytes / (content.length - start));
  writeFileSync(target, content.subarray(0, start));
  for (let copy = 0; copy < copies; copy++) appendFileSync(target, content.subarray(start));
  return copies;
}

function fitFile(path: string, settings: Settings) {
  const args = ["fit", path, mixedFormula, "--inference", "coefficients", "--json"];
  const flags = ["--import", pathToFileURL(compiledDriver("report-peak")).href];
  const { best, result } = timeCommand(args, { ...settings, runs: 1 }, flags);
  const lines = result.trim().split("\n");
  const peak = Number(lines.pop());
  const summary: Summary = JSON.parse(lines.join("\n"));
  return { summary, peak, best };
}
