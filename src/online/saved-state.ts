// A learner's state as JSON.
import * as v from "valibot";
import { finite, nonNegative, positive, wholeFrom } from "../core/schema.js";
import { LINK_NAMES } from "../families/links/registry.js";
import type { ModelParameters } from "../model/parameters.js";
import { savedLink } from "../model/saved-form.js";
import { checkSaved, refuseSaved } from "../model/saved-parameters.js";
import type { Evidence } from "./fitted.js";
import {
  BLOCK,
  BLOCK_COLUMNS,
  BlockLayout,
  COEFFICIENT,
  COLUMN,
  emptyState,
  integersOf,
  type LearnerState,
  MOST_COUNT,
  MOST_ORDERED_LEVELS,
  markRoles,
  RecordLayout,
  TOTALS,
} from "./state.js";

const KEY = "learner.state";
/** The version of the state. Version 0.3.0 wrote states without one. */
const VERSION = 2;
/** The steps of version 0.3.0 were longer than Newton's, so its coefficients rest on about this share of its rows. */
const EARLIER_MEMORY = 1 / 4;

/** A vector, with each run of n zeros written as [n]. */
type Packed = (number | [number])[];

function pack(values: Float64Array): Packed {
  const packed: Packed = [];
  for (let k = 0; k < values.length; ) {
    const first = k;
    while (values[k] === 0) k++;
    packed.push(k > first ? [k - first] : values[k++]);
  }
  return packed;
}

/** Writes a packed vector into one of zeros, whose length it must have. */
function unpack(packed: unknown[], values: Float64Array, key: string): Float64Array {
  let length = 0;
  for (const item of packed) {
    if (Array.isArray(item)) length += Number.isInteger(item[0]) && item[0] > 0 ? item[0] : NaN;
    else if (Number.isFinite(item)) values[length++] = item as number;
    else length = NaN;
  }
  if (length !== values.length) refuseSaved(`${KEY}.${key}`, `${values.length} finite numbers`);
  return values;
}

/** A copy of a state that JSON can hold. What the saved model says already is left out. */
export function packState(state: LearnerState): object {
  const { model, link, levels, needsOffset, columns, records, positions, blocks, ...rest } = state;
  const layout = RecordLayout.of(state);
  const integers = integersOf(state);
  const counted = records.slice();
  for (let j = 0; j < columns; j++) counted[j * layout.length + COLUMN.integers] = integers[layout.role(j) + 1];
  const parts = Object.entries(rest).map(([key, part]) => [
    key,
    part instanceof Float64Array ? pack(part) : structuredClone(part),
  ]);
  return {
    version: VERSION,
    kind: model,
    link,
    ...Object.fromEntries(parts),
    blocks: blocks.map(pack),
    records: pack(counted),
  };
}

const packed = v.custom<unknown[]>(Array.isArray, "a list");
const columnList = v.array(wholeFrom(0));
const outcomeSchema = { kind: v.string(), link: v.string(), event: v.picklist([0, 1]) };

const stateSchema = v.object({
  ...outcomeSchema,
  version: v.literal(VERSION),
  rows: nonNegative,
  nextCentring: positive,
  scaledRows: nonNegative,
  weightScale: positive,
  hasStart: v.boolean(),
  standardizes: v.boolean(),
  centred: columnList,
  joint: v.pipe(columnList, v.maxLength(BLOCK_COLUMNS)),
  thresholds: v.pipe(v.array(finite), v.maxLength(MOST_ORDERED_LEVELS - 1)),
  startCounts: v.array(v.array(nonNegative)),
  inferred: v.array(v.strictTuple([wholeFrom(0), v.string()])),
  totals: packed,
  centres: packed,
  means: packed,
  highest: packed,
  lowest: packed,
  blocks: v.array(packed),
  records: packed,
});

const earlierSchema = v.object({
  ...outcomeSchema,
  rows: wholeFrom(0),
  weight: nonNegative,
  lines: v.array(v.object({ prior: nonNegative })),
});

/** Whether a saved state is one of version 0.3.0. */
export function isEarlierState(saved: unknown): boolean {
  return Object(saved).version === undefined;
}

/** The learner's own model. One that has met a single class is saved as a softmax over that one. */
export function savedOutcome(
  saved: unknown,
  parameters: ModelParameters,
): Pick<LearnerState, "model" | "link" | "event"> {
  checkSaved(v.object(outcomeSchema), saved, KEY);
  checkSaved(v.picklist(LINK_NAMES), (saved as LearnerState).link, `${KEY}.link`);
  const { kind, link, event } = saved as LearnerState & { kind: LearnerState["model"] };
  if (kind !== parameters.model && !(kind === "binary" && parameters.levels.length === 1))
    refuseSaved(`${KEY}.kind`, `that of the model, ${parameters.model}`);
  return parameters.levels.length === 1
    ? { model: kind, link, event }
    : { model: kind, link: savedLink(parameters.family), event: parameters.event ?? event };
}

function refuseRows(): never {
  refuseSaved(
    `${KEY}.rows`,
    "the number of rows that it has learnt, which is above 0 unless it has just begun with a model",
  );
}

/** What the coefficients of a learner of version 0.3.0 rest on. It goes on from them as from a model. */
export function earlierEvidence(saved: unknown): Evidence {
  checkSaved(earlierSchema, saved, KEY);
  const { rows, weight, lines } = saved as v.InferOutput<typeof earlierSchema>;
  const fitRows = lines.reduce((most, { prior }) => Math.max(most, prior), 0);
  if (rows > 0 !== weight > 0 || !(rows + fitRows > 0)) refuseRows();
  return { rows: EARLIER_MEMORY * rows + fitRows, meanWeight: weight / rows || 1, dispersion: 1 };
}

/** A checked copy of a saved state. */
export function unpackState(given: unknown, parameters: ModelParameters): LearnerState {
  checkSaved(stateSchema, given, KEY);
  const saved = given as v.InferOutput<typeof stateSchema>;
  const { levels, needsOffset, columns, intercepts, family, design } = parameters;
  const {
    rows,
    nextCentring,
    scaledRows,
    weightScale,
    hasStart,
    standardizes,
    centred,
    joint,
    thresholds,
    inferred,
    startCounts,
  } = saved;
  for (const [key, list] of Object.entries({ centred, joint })) {
    if (new Set(list).size < list.length || list.some((column) => column >= columns))
      refuseSaved(`${KEY}.${key}`, `different columns below ${columns}`);
  }
  if (thresholds.length !== (family.hasThresholds ? intercepts.length : 0))
    refuseSaved(`${KEY}.thresholds`, "as many as the model has");
  if (saved.blocks.length !== family.predictors) refuseSaved(`${KEY}.blocks`, `${family.predictors} of them`);
  if (inferred.some(([index]) => !design?.variables[index])) refuseSaved(`${KEY}.inferred`, "variables of the design");
  if (startCounts.some(({ length }, k) => length > (hasStart ? (design?.variables[k]?.levels?.length ?? 0) : 0)))
    refuseSaved(`${KEY}.startCounts`, "those of the design's factors");
  const shape = {
    ...savedOutcome(saved, parameters),
    levels: [...levels],
    needsOffset,
    columns,
    hasStart,
    standardizes,
  };
  const state = emptyState(shape, family.hasThresholds ? thresholds : intercepts);
  Object.assign(
    state,
    { rows, nextCentring, scaledRows, weightScale },
    structuredClone({ centred, joint, inferred, startCounts }),
  );
  state.totals = unpack(saved.totals, new Float64Array(TOTALS.length), "totals");
  for (const key of ["centres", "means", "highest", "lowest"] as const)
    state[key] = unpack(saved[key], new Float64Array(centred.length), key);
  state.blocks = saved.blocks.map((block) => unpack(block, new Float64Array(BlockLayout.of(state).length), "blocks"));
  unpack(saved.records, state.records, "records");
  checkSums(state);
  restoreCounts(state);
  markRoles(state);
  return state;
}

/** Refuses sums that no rows could have made. */
function checkSums(state: LearnerState): void {
  const { rows, totals, hasStart, nextCentring } = state;
  const weight = totals[TOTALS.weight];
  if (!rows && !(hasStart && nextCentring === 1 && !totals[TOTALS.recentCurvature])) refuseRows();
  const hasWeight = rows ? weight > 0 : weight + totals[TOTALS.fitWeight] > 0;
  if (!hasWeight || totals.some((total) => total < 0) || !(totals[TOTALS.count] > 0 && totals[TOTALS.inflation] >= 1))
    refuseSaved(`${KEY}.totals`, "sums of weights and of rows that are above 0");
  const layout = BlockLayout.of(state);
  for (const block of state.blocks) {
    let least = Math.min(...block.subarray(BLOCK.isFitted, BLOCK.length));
    for (let j = 0; j < layout.size; j++)
      least = Math.min(least, block[layout.barriers + j], block[layout.variances + j]);
    if (least < 0) refuseSaved(`${KEY}.blocks`, "weights and variances from 0 up");
  }
}

/** Checks the records, and turns their counts back into integers. */
function restoreCounts(state: LearnerState): void {
  const { records, blocks } = state;
  const layout = RecordLayout.of(state);
  const integers = integersOf(state);
  for (let j = 0; j < state.columns; j++) {
    const count = records[j * layout.length + COLUMN.integers];
    let isValid =
      count >>> 0 === count &&
      count >>> 16 <= MOST_COUNT / 2 &&
      (count & 0xffff) <= MOST_COUNT &&
      records[j * layout.length + COLUMN.scale] >= 0;
    for (let c = 0; c < blocks.length; c++) isValid &&= records[layout.coefficient(j, c) + COEFFICIENT.precision] >= 0;
    if (!isValid) refuseSaved(`${KEY}.records`, "counts, scales and precisions from 0 up");
    if (!count) continue;
    integers[layout.role(j)] = 0;
    integers[layout.role(j) + 1] = count;
  }
}
