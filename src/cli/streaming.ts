// Fits a model to a streamed file, and says what that cannot give.
import { FastlogitError } from "../core/error.js";
import type { Warning } from "../core/warning.js";
import { specify } from "../design/formula/expansion.js";
import { fit, type Model } from "../index.js";
import { StreamRefusal, USE_LEARNER } from "../matrix/stream-refusal.js";
import type { FitOptions } from "../problem/options.js";
import type { Summary } from "../results/summary.js";
import type { Spooled } from "./input.js";
import { MOST_WHOLE } from "./opening.js";

const MOST_WHOLE_TEXT = `${MOST_WHOLE / 1e6} MB`;

/** The refusal of a job that cannot be done on a stream. */
export function needsAllRows(job: string, remedy: string): FastlogitError {
  return new FastlogitError(
    "limit",
    `${job} needs all rows at once, but the file is streamed. ${remedy}, or give a file of at most ${MOST_WHOLE_TEXT} without --stream.`,
  );
}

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
    if (!(error instanceof StreamRefusal)) throw error;
    if (mayLoad && fitsMemory) return fit(formula, table.whole(names), options);
    throw needsAllRows(error.job, error.remedy === USE_LEARNER ? "Leave it out" : error.remedy);
  }
}

/** The columns that a fit reads. Where it names an unknown one, they are all, so that the refusal can list them. */
function columnsUsed(formula: string, names: readonly string[], options: FitOptions): readonly string[] {
  const { scale, nominal, weights, cluster, cv, factors = [], labels = {}, reference } = options;
  let hasDot = false;
  const others = (): readonly string[] => {
    hasDot = true;
    return names;
  };
  const named = new Set([
    ...[...new Set([undefined, scale, nominal])].flatMap((side) => specify(formula, others, side).mentioned),
    ...[weights, cluster, cv?.group].filter((name) => typeof name === "string"),
    ...factors,
    ...Object.keys(labels),
    ...Object.keys(typeof reference === "object" ? reference : {}),
  ]);
  const used = names.filter((name) => named.has(name));
  return hasDot || used.length < named.size ? names : used;
}

/** Says what a fit has left out only because its file was streamed. */
export function streamingWarnings({ fitsMemory }: Spooled, summary: Summary, options: FitOptions): Warning[] {
  if (options.inference !== undefined || summary.inference !== "coefficients") return [];
  const remedy = fitsMemory ? "Give --no-stream to get them" : `They need a file of at most ${MOST_WHOLE_TEXT}`;
  const message = `The file is streamed, so the tests of the model and of its terms, and the measures of fit, are left out. ${remedy}.`;
  return [{ code: "left-out", message }];
}
