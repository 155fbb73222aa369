import * as v from "valibot";
import type { Label } from "../core/data.js";
import { FastlogitError } from "../core/error.js";
import type { Summary } from "../core/summary.js";
import type { Parameters } from "../scoring/parameters.js";
import { parseSaved, refuseSaved, restoreParameters, type SavedModel, saveParameters } from "../scoring/saved.js";
import { Scorer } from "../scoring/scorer.js";
import { formatSummary } from "../tables/text.js";
import type { FitRecord, TracePoint } from "./record.js";
import { summaryOf } from "./rows.js";

/** A fitted model. Everything on it is synchronous, and works the same after `loadModel`. */
export class Model<L extends Label = Label> extends Scorer<L> {
  readonly #record: FitRecord;

  constructor(parameters: Parameters, record: FitRecord) {
    super(parameters);
    this.#record = record;
  }

  /** With the `trace` option: the weights and the loss along the way. */
  get trace(): readonly TracePoint[] | undefined {
    return this.#record.trace;
  }

  /** Estimates, statistics and warnings, as plain data. */
  summary(): Summary {
    return summaryOf(this.parameters, this.#record);
  }

  /** The printed tables. */
  override toString(): string {
    return formatSummary(this.summary());
  }

  /** The saved model. It holds no training rows. */
  toJSON(): SavedModel & FitRecord {
    return { ...saveParameters(this.parameters), ...structuredClone(this.#record) };
  }
}

const numbers = v.array(v.number());
const RECORD = v.object({
  summary: v.looseObject({
    model: v.string(),
    outcome: v.string(),
    status: v.picklist(["converged", "separated", "stopped"]),
    objective: v.optional(v.number()),
    confidence: v.optional(v.pipe(v.number(), v.gtValue(0), v.ltValue(1))),
    dfResidual: v.optional(v.pipe(v.number(), v.gtValue(0))),
    cases: v.looseObject({ used: v.number(), dropped: v.number() }),
    textTerms: v.optional(v.array(v.string())),
    warnings: v.array(v.object({ code: v.string(), message: v.string() })),
  }),
  hasIntercept: v.boolean(),
  aliasedColumns: numbers,
  errors: v.optional(v.array(v.nullable(v.number()))),
  spreads: v.optional(numbers),
  trace: v.optional(v.array(v.object({ epoch: v.number(), update: v.number(), weights: numbers, loss: v.number() }))),
});

/** Opens what `toJSON()` gave, as text or as an object. Nothing in it is ever run. */
export function loadModel<L extends Label = Label>(source: string | object): Model<L> {
  const saved = parseSaved(source);
  if ("learner" in saved) {
    throw new FastlogitError(
      "invalid-model",
      "This is a saved learner. Resume it with createLearner, or score with loadModel from fastlogit/predict.",
    );
  }
  const parameters = restoreParameters(saved);
  const { success, output, issues } = v.safeParse(RECORD, saved);
  if (!success) refuseSaved(v.getDotPath(issues[0]) ?? "summary");
  return new Model(parameters, structuredClone(output) as unknown as FitRecord);
}
