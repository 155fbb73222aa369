// Fits a model to a streamed file, and says what that cannot give.
import { FastlogitError } from "../core/error.js";
import { type Warning, warning } from "../core/warning.js";
import { useOption } from "../core/wording.js";
import { expandFormula } from "../design/formula/expansion.js";
import { ordersByColumn } from "../design/level-order.js";
import { subsetColumns } from "../design/subset.js";
import { fit, type Model } from "../index.js";
import type { FitOptions } from "../problem/options.js";
import { PASS_IN_MEMORY } from "../problem/stream-limits.js";
import type { Summary } from "../results/summary.js";
import type { Spooled } from "./input.js";

/** Fits pass by pass. A fit that needs all rows at once gets them, if `mayLoad` and the file could have been read whole. */
export async function fitSpooled(
  formula: string,
  { table, fitsMemory }: Spooled,
  options: FitOptions,
  mayLoad: boolean,
): Promise<Model> {
  const names = columnsUsed(formula, table.names, options);
  try {
    return await fit(formula, () => table.batches(names), options);
  } catch (error) {
    const needsAllRows = error instanceof FastlogitError && error.remedies.some(({ fix }) => fix && "inMemory" in fix);
    if (!(needsAllRows && mayLoad && fitsMemory)) throw error;
    return fit(formula, table.whole(names), options);
  }
}

/** The columns that a fit reads. Where it names an unknown one, they are all, so that the refusal can list them. */
function columnsUsed(formula: string, names: readonly string[], options: FitOptions): readonly string[] {
  const { scale, nominal, weights, cluster, cv, factors = [], labels = {}, reference, missingValues = [] } = options;
  let hasDot = false;
  const others = (): readonly string[] => {
    hasDot = true;
    return names;
  };
  const named = new Set([
    ...[...new Set([undefined, scale, nominal])].flatMap((side) => expandFormula(formula, others, side).mentioned),
    ...[weights, cluster, options.surveyStrata, cv?.group, cv?.time].filter((name) => typeof name === "string"),
    ...factors,
    ...(Array.isArray(missingValues) ? [] : Object.keys(missingValues)),
    ...(options.subset === undefined ? [] : subsetColumns(options.subset)),
    ...Object.keys(ordersByColumn(options.order)),
    ...Object.keys({ ...labels, ...options.variableLabels }),
    ...Object.keys(typeof reference === "object" ? reference : {}),
  ]);
  const used = names.filter((name) => named.has(name));
  return hasDot || used.length < named.size ? names : used;
}

/** Says what a fit has left out only because its file was streamed. */
export function streamingWarnings({ fitsMemory }: Spooled, summary: Summary, options: FitOptions): Warning[] {
  if (options.inference !== undefined || summary.inference !== "coefficients") return [];
  const problem =
    "The file is streamed, so the tests of the model and of its terms, and the measures of fit, are left out.";
  return [warning("left-out", problem, fitsMemory ? useOption("stream", false, "to get them") : PASS_IN_MEMORY)];
}
