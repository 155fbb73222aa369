// The flag --margins.
import { InvalidArgumentError } from "commander";
import type { TableInput } from "../core/table.js";
import { type Model, margins } from "../index.js";
import { refuseStream } from "../problem/stream-limits.js";
import type { Margins } from "../results/questions.js";
import type { Data, Spooled } from "./input.js";
import { cellOf } from "./typed-cells.js";

/** A column, and any values of it as they were typed. */
export interface MarginRequest {
  over: string;
  values: string[] | undefined;
}

/** Reads one `--margins COLUMN` or `--margins COLUMN=VALUE,VALUE`, and adds it to the earlier ones. */
export function addMargins(text: string, earlier: MarginRequest[] = []): MarginRequest[] {
  const [, over, values] = /^([^=]+)(?:=(.+))?$/s.exec(text) ?? [];
  if (over === undefined) throw new InvalidArgumentError("It takes COLUMN, or COLUMN=VALUE,VALUE.");
  return [...earlier, { over, values: values?.split(",") }];
}

/** The margins that were asked for, over the fitted rows. */
export async function marginsOfFit(
  model: Model,
  rows: Data | Spooled,
  requests: readonly MarginRequest[],
): Promise<Margins[]> {
  const results: Margins[] = [];
  for (const { over, values } of requests) {
    if ("table" in rows) refuseStream({ job: ["--margins"], remedy: "leave it out" });
    const at = values?.map((text) => cellOf(model, over, text));
    results.push(await margins(model, rows as TableInput, { over, at }));
  }
  return results;
}
