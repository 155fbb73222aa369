// A learner's state as JSON, and the state that a saved learner or a fitted model starts from.
import { FastlogitError } from "../core/error.js";
import { checkOptions } from "../core/options.js";
import type { Summary } from "../core/summary.js";
import type { Design } from "../scoring/design.js";
import type { Parameters } from "../scoring/parameters.js";
import { isArrayOf, parseSaved, refuseSaved, restoreParameters, type SavedModel } from "../scoring/saved.js";
import { MOST_WHITENED } from "./moments.js";
import { type LearnerOptions, learnerOptions } from "./options.js";
import { emptyLine, emptyMoments, emptyState, type State } from "./state.js";

/** A saved model that `createLearner` can also resume. Before the first row it holds only `format` and `learner`. */
export interface SavedLearner extends Partial<SavedModel> {
  format: SavedModel["format"];
  learner: { options: LearnerOptions; state?: unknown };
}

/** Where a learner begins. */
export interface Start {
  options: LearnerOptions;
  state?: State | undefined;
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

const refuseState = (): never => refuseSaved("learner state");

function unpack(packed: unknown, values: Float64Array): void {
  let length = 0;
  for (const item of Array.isArray(packed) ? packed : refuseState()) {
    if (Number.isFinite(item)) values[length++] = item;
    else length += Array.isArray(item) && Number.isInteger(item[0]) && item[0] > 0 ? item[0] : refuseState();
  }
  if (length !== values.length) refuseState();
}

/** Fills the numbers and vectors of a blank, whose shapes the saved ones must have. */
function fill<T extends object>(blank: T, saved: unknown): T {
  const parts = blank as Record<string, unknown>;
  for (const [key, part] of Object.entries(parts)) {
    const value = (saved as Record<string, unknown> | undefined)?.[key];
    if (part instanceof Float64Array) unpack(value, part);
    else if (typeof part === "number") parts[key] = Number.isFinite(value) ? value : refuseState();
  }
  return blank;
}

function resumedState(
  saved: State,
  { kind, link, levels, columns, needsOffset }: Parameters,
  hasLasso: boolean,
): State {
  const lineCount = saved.kind === "multinomial" ? levels.length : 1;
  const dense = saved.moments?.columns;
  const isColumn = (column: number, k: number): boolean =>
    Number.isInteger(column) && column >= 0 && column < columns && !(column <= dense[k - 1]);
  const isWhitened = saved.moments?.factor?.length > 0;
  const isKind = saved.kind === kind || (saved.kind === "binary" && levels.length === 1);
  if (!isKind || !isArrayOf(dense, isColumn) || !isArrayOf(saved.lines, Boolean, lineCount)) refuseState();
  if (isWhitened && dense.length > MOST_WHITENED) refuseState();
  const state = fill(emptyState(saved.kind, columns), saved);
  state.moments = fill(emptyMoments([...dense], isWhitened), saved.moments);
  state.lines = saved.lines.map((line) =>
    fill({ ...emptyLine(columns, hasLasso), start: new Float64Array(line.prior > 0 ? columns : 0) }, line),
  );
  const amounts = [
    [state.rows, state.weight, state.time, state.stored, state.stretchCurvature],
    state.counts,
    state.squares,
    state.moments.variances,
    ...state.lines.flatMap((line) => [[line.curvature, line.prior], line.curvatures]),
  ];
  const { factor } = state.moments;
  if (amounts.some((values) => values.some((value) => value < 0)) || ![0, 1].includes(state.event)) refuseState();
  if (isWhitened && dense.some((_, k) => !(factor[k * dense.length + k] > 0))) refuseState();
  return { ...state, link, levels: [...levels], needsOffset };
}

function fittedStart(parameters: Parameters, { summary, hasIntercept }: Fitted): Start {
  const { kind, link, levels, event, columns, intercepts, coefficients, needsOffset, design } = parameters;
  if (kind === "ordinal") {
    throw new FastlogitError("invalid-model", "A learner cannot go on from an ordinal model; fit a multinomial one.");
  }
  const rows = summary?.cases?.used ?? 0;
  if (!summary || !(rows > 0 && rows < Infinity) || typeof hasIntercept !== "boolean") refuseSaved("summary");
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
    return { ...emptyLine(columns, Boolean(options.l1)), intercept, slopes: start.slice(), start, prior: rows };
  });
  const state = { ...emptyState(kind, columns), link, levels: [...levels], needsOffset, lines };
  return { options, state: { ...state, event: kind === "binary" ? event : 1 } };
}

/** Reads a saved learner, or a fitted model or its saved form. Nothing of the source is shared with the result. */
export function startFrom(source: unknown): Start {
  const saved: SavedModel & Partial<SavedLearner> & Fitted = parseSaved(source);
  const { learner } = saved;
  const options = checkOptions(learnerOptions, learner?.options);
  if (learner && !learner.state && saved.kind === undefined) return { options };
  const parameters = restoreParameters(saved);
  const start = learner
    ? { options, state: resumedState((learner.state ?? refuseState()) as State, parameters, Boolean(options.l1)) }
    : fittedStart(parameters, saved);
  if ((start.options.formula === undefined) !== (parameters.design === undefined)) refuseSaved("formula");
  return { ...start, design: structuredClone(parameters.design) };
}
