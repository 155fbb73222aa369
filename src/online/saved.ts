// A learner's state as JSON, and the state that a saved learner or a fitted model starts from.
import * as v from "valibot";
import { refuse } from "../core/error.js";
import { checkOptions } from "../core/options.js";
import { quoteList } from "../core/wording.js";
import type { Design } from "../design/design.js";
import type { FamilyName } from "../families/registry.js";
import type { ModelParameters } from "../model/parameters.js";
import { type SavedModel, savedLink } from "../model/saved-form.js";
import { parseSaved, refuseSaved, restoreParameters } from "../model/saved-parameters.js";
import type { Summary } from "../results/summary.js";
import { MOST_WHITENED } from "./moments.js";
import { LEARNER_MODELS, type LearnerOptions, learnerOptions } from "./options.js";
import { emptyMoments, emptyPredictor, emptyState, type LearnerState } from "./state.js";

/** A saved model that `createLearner` can also resume. Before the first row it holds only `format` and `learner`. */
export interface SavedLearner extends Partial<SavedModel> {
  format: number;
  learner: { options: LearnerOptions; state?: unknown };
}

/** Where a learner begins. */
export interface LearnerStart {
  options: LearnerOptions;
  state?: LearnerState | undefined;
  design?: Design | undefined;
}

/** What a fitted model saves beside its parameters, as far as a learner reads it. */
interface Fitted {
  summary?: Partial<Summary>;
  hasIntercept?: boolean;
}

/** A vector, with each run of n zeros written as [n]. */
function pack(values: Float64Array): (number | [number])[] {
  const packed: (number | [number])[] = [];
  for (const value of values) {
    const last = packed.at(-1);
    if (value !== 0) packed.push(value);
    else if (Array.isArray(last)) last[0]++;
    else packed.push([1]);
  }
  return packed;
}

/** A copy of a state, or of a part of it, that JSON can hold. */
export function packState(part: unknown): unknown {
  if (part instanceof Float64Array) return pack(part);
  if (Array.isArray(part)) return part.map(packState);
  if (typeof part !== "object" || !part) return typeof part === "number" ? part + 0 : part;
  return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, packState(value)]));
}

const refuseState = (): never => refuseSaved("learner.state", "the state of a learner with these columns and levels");

/** Writes a packed vector into one of zeros, whose length it must have. */
function unpack(packed: unknown, values: Float64Array, checked: (value: unknown) => number): void {
  let length = 0;
  for (const item of Array.isArray(packed) ? packed : refuseState()) {
    if (Array.isArray(item)) length += Number.isInteger(item[0]) && item[0] > 0 ? item[0] : refuseState();
    else values[length++] = checked(item);
  }
  if (length !== values.length) refuseState();
}

/** The parts of a state that may be negative. All others are counts, or sums of weights or squares. */
const SIGNED = ["intercept", "slopes", "start", "applied", "means", "covariances", "factor"];

/** Fills the numbers and vectors of a blank, whose shapes the saved ones must have. */
function fill<T extends object>(blank: T, saved: T): T {
  const parts = blank as Record<string, unknown>;
  for (const [key, part] of Object.entries(parts)) {
    const value = (saved as Record<string, unknown>)[key];
    const least = SIGNED.includes(key) ? -Infinity : 0;
    const checked = (item: unknown): number =>
      Number.isFinite(item) && (item as number) >= least ? (item as number) : refuseState();
    if (part instanceof Float64Array) unpack(value, part, checked);
    else if (typeof part === "number") parts[key] = checked(value);
  }
  return blank;
}

const isLearnable = (model: FamilyName): model is LearnerState["kind"] =>
  (LEARNER_MODELS as readonly string[]).includes(model);

function resumedState(
  saved: LearnerState,
  { model: kind, family, levels, columns, needsOffset }: ModelParameters,
  hasLasso: boolean,
): LearnerState {
  const dense = saved.moments?.columns;
  const isColumn = (column: number, k: number): boolean =>
    Number.isInteger(column) && column >= 0 && column < columns && !(column <= dense[k - 1]);
  const isWhitened = saved.moments?.factor?.length > 0;
  if (
    !(saved.kind === kind || (saved.kind === "binary" && levels.length === 1)) ||
    !v.is(v.pipe(v.array(v.object({})), v.length(saved.kind === "multinomial" ? levels.length : 1)), saved.lines) ||
    !(Array.isArray(dense) && dense.every(isColumn)) ||
    (isWhitened && dense.length > MOST_WHITENED) ||
    ![0, 1].includes(saved.event)
  ) {
    refuseState();
  }
  const moments = fill(emptyMoments([...dense], isWhitened), saved.moments);
  if (isWhitened && dense.some((_, k) => !(moments.factor[k * dense.length + k] > 0))) refuseState();
  const lines = saved.lines.map((line) => fill(emptyPredictor(columns, hasLasso, line.prior > 0), line));
  return {
    ...fill(emptyState(saved.kind, columns), saved),
    link: savedLink(family),
    levels: [...levels],
    needsOffset,
    lines,
    moments,
  };
}

function fittedStart(parameters: ModelParameters, { summary, hasIntercept }: Fitted): LearnerStart {
  const { model: kind, family, levels, event = 1, columns, intercepts, coefficients, needsOffset, design } = parameters;
  if (!isLearnable(kind))
    refuse(
      "invalid-model",
      `A learner cannot go on from this ${kind} model.`,
      `fit one of ${quoteList(LEARNER_MODELS)}`,
    );
  const rows = summary?.cases?.used ?? 0;
  if (!summary || !(rows > 0 && rows < Infinity) || typeof hasIntercept !== "boolean")
    refuseSaved("summary", "that of a fit, with the number of its rows");
  const { formula, penalty, weights, classWeights } = summary;
  const options = checkOptions(learnerOptions, {
    ...penalty,
    formula,
    model: kind === "binary" ? undefined : kind,
    intercept: hasIntercept,
    weights: design && weights?.name,
    classWeights: classWeights && Object.fromEntries(levels.map((level, c) => [level, classWeights[c]])),
    missing: parameters.fillsZeros ? "zero" : undefined,
  });
  const lines = Array.from(intercepts, (intercept, c) => {
    const start = coefficients.slice(c * columns, (c + 1) * columns);
    return { ...emptyPredictor(columns, Boolean(options.l1)), intercept, slopes: start.slice(), start, prior: rows };
  });
  const state = {
    ...emptyState(kind, columns),
    link: savedLink(family),
    levels: [...levels],
    needsOffset,
    lines,
    event,
  };
  return { options, state };
}

/** Reads a saved learner, or a fitted model or its saved form. Nothing of the source is shared with the result. */
export function startFrom(source: unknown): LearnerStart {
  const saved: SavedModel & Partial<SavedLearner> & Fitted = parseSaved(source);
  const { learner } = saved;
  const options = checkOptions(learnerOptions, learner?.options);
  if (learner && !learner.state && saved.kind === undefined) return { options };
  const parameters = restoreParameters(saved);
  const start = learner
    ? {
        options,
        state: resumedState((learner.state ?? refuseState()) as LearnerState, parameters, Boolean(options.l1)),
      }
    : fittedStart(parameters, saved);
  if ((start.options.formula === undefined) !== (parameters.design === undefined))
    refuseSaved("design", "one exactly if there is a formula");
  return { ...start, design: parameters.design };
}
