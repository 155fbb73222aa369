import { formatSummary } from "../../tables/text.js";
import type { Flags } from "../flags.js";
import { readModel } from "../input.js";
import { printWarnings } from "../messages.js";
import { print, printJson } from "../output.js";

/** `fastlogit summary`. */
export async function runSummary(modelFile: string, flags: Flags): Promise<void> {
  const summary = readModel(modelFile).summary();
  if (flags.json) await printJson(summary);
  else await print([`${formatSummary({ ...summary, warnings: [] })}\n`]);
  printWarnings(summary.warnings);
}
