// The flag --margins.
import { InvalidArgumentError } from "commander";
import type { TableInput } from "../core/table.js";
import { type MarginOptions, type Model, margins } from "../index.js";
import { refuseStream } from "../problem/stream-limits.js";
import type { Margins } from "../results/questions.js";
import { cellOf } from "./flag-values.js";
import type { Data, Spooled } from "./input.js";

/** Reads one `--margins COLUMN` or `--margins COLUMN=VALUE,VALUE`, and adds it to the earlier ones. */
export function addMargins(text: string, earlier: MarginOptions[] = []): MarginOptions[] {
  const [, over, values] = /^([^=]+)(?:=(.+))?$/s.exec(text) ?? [];
  if (over === undefined) throw new InvalidArgumentError("It takes COLUMN, or COLUMN=VALUE,VALUE.");
  const at = values?.split(",").map(cellOf);
  return [...earlier, { over, at }];
}

/** The margins that were asked for, over the fitted rows. */
export async function marginsOfFit(
  model: Model,
  rows: Data | Spooled,
  requests: readonly MarginOptions[],
): Promise<Margins[]> {
  const results: Margins[] = [];
  for (const request of requests) {
    if ("table" in rows) refuseStream({ job: ["--margins"], remedy: "leave it out" });
    results.push(await margins(model, rows as TableInput, request));
  }
  return results;
}
