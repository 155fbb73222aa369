// The flag --contrast.
import { type Command, InvalidArgumentError } from "commander";
import * as v from "valibot";
import { recordOf, text } from "../core/schema.js";
import type { Model } from "../index.js";
import type { Estimate } from "../results/summary.js";
import { parseValue } from "./flag-values.js";
import type { Flags } from "./flags.js";
import { cellsOf } from "./typed-cells.js";

const HELP = 'Compare two rows, as in "bmi=30,sex=male vs bmi=22,sex=male"; may be repeated.';
const rowSchema = recordOf(text);

/** Two rows, and how they were written. */
interface ContrastRequest {
  name: string;
  rows: Record<string, string>[];
}

/** Gives a command the flag. */
export function addContrastFlag(command: Command): void {
  command.option("--contrast <rows>", HELP, (name, earlier: ContrastRequest[] = []) => {
    const rows = name.split(/\s+vs\s+/).map((side) => parseValue(rowSchema, side));
    if (rows.length === 2 && v.is(v.array(rowSchema), rows)) return [...earlier, { name, rows }];
    throw new InvalidArgumentError('It takes two rows around "vs", in quotes, as in "stage=III vs stage=II".');
  });
}

/** The contrasts that the flags ask for, each under the name by which it was asked. Nothing if there are none. */
export function contrastsOf(model: Model, flags: Flags): Estimate[] | undefined {
  return (flags.contrast as ContrastRequest[] | undefined)?.flatMap(({ name, rows: [a, b] }) =>
    [model.contrast<Estimate | Estimate[]>(cellsOf(model, a), cellsOf(model, b))]
      .flat()
      .map((row) => ({ ...row, term: row.term.startsWith("scale(") ? `scale(${name})` : name })),
  );
}
