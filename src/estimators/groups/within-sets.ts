// The rows of matched sets as the conditional likelihood takes them: the sets that have a contrast, with their events first,
// and with each row measured from one of its own set.

import { refuse, refuseData } from "../../core/error.js";
import { groupingTerm, phrase, useColumn } from "../../core/wording.js";
import type { Grouping } from "../../design/membership.js";
import { Dense } from "../../matrix/dense.js";
import type { Matrix } from "../../matrix/matrix.js";
import { inMemory } from "../../matrix/streamed.js";
import { GlmObjective } from "../../objectives/glm.js";
import { type SortedSets, statesOf } from "../../objectives/groups/matched-sets.js";
import type { Problem } from "../../problem/problem.js";
import type { MatchedSets } from "../../results/designs.js";
import { inFormula } from "../../shell/column-names.js";

/** The recursion keeps two numbers for each state of a set. This many are a set of 8,000 rows, half of them events. */
const MOST_STATES_IN_SET = 2 ** 24;

/** The states of all sets, and the values of their dense rows: a gigabyte of each. */
const MOST_VALUES = 2 ** 27;

/** Matched sets, ready for their likelihood. */
export interface WithinSets {
  /** On the differences, which have the user's units. Its mean is over all of the problem's cases. */
  objective: GlmObjective;
  sets: SortedSets;
  /** Each column's largest value before it was differenced, and after. */
  sizes: Float64Array;
  spreads: Float64Array;
  facts: MatchedSets;
}

/** A row with a frequency is repeated. Where events are the majority of a set, the two outcomes and η's sign are exchanged. */
export function withinSets(problem: Problem, grouping: Grouping): WithinSets {
  const { objective } = problem;
  const { sets, signs, facts } = informativeSets(problem, grouping);
  const { order, starts, events } = sets;
  const { offsets, matrix } = objective.dataset;
  const { differences, sizes, spreads } = differencesOf(inMemory(matrix), sets, signs);
  const outcomes = new Uint8Array(order.length);
  const signedOffsets = offsets && new Float64Array(order.length);
  for (let set = 0; set < events.length; set++) {
    for (let i = starts[set]; i < starts[set] + events[set]; i++) outcomes[i] = 1;
    for (let i = starts[set]; signedOffsets && i < starts[set + 1]; i++)
      signedOffsets[i] = signs[set] * offsets[order[i]];
  }
  const dataset = { matrix: differences, outcomes, offsets: signedOffsets };
  const totals = { ...objective.totals, weight: problem.weighting.cases, leastWeight: 1 };
  return { objective: new GlmObjective(dataset, objective.settings, totals), sets, sizes, spreads, facts };
}

function informativeSets(
  { objective, weighting }: Problem,
  grouping: Grouping,
): { sets: SortedSets; signs: Int8Array; facts: MatchedSets } {
  const { codes, levels, name } = grouping;
  const { outcomes } = objective.dataset;
  const repeats = weighting.ofRows;
  // For each set, its other cases and its events.
  const counts = new Float64Array(2 * levels.length);
  for (let row = 0; row < codes.length; row++) counts[2 * codes[row] + outcomes[row]] += repeats ? repeats[row] : 1;

  const starts = [0];
  const events: number[] = [];
  const signs: number[] = [];
  const next = new Int32Array(counts.length).fill(-1);
  const facts = { name, count: 0, events: 0, others: 0, withoutEvents: 0, withOnlyEvents: 0 };
  let states = 0;
  for (let set = 0; set < levels.length; set++) {
    const others = counts[2 * set];
    const eventCount = counts[2 * set + 1];
    if (eventCount === 0) facts.withoutEvents++;
    else if (others === 0) facts.withOnlyEvents++;
    if (eventCount === 0 || others === 0) continue;
    const fewer = Math.min(eventCount, others);
    const start = facts.events + facts.others;
    const leading = Number(eventCount <= others);
    next[2 * set + leading] = start;
    next[2 * set + 1 - leading] = start + fewer;
    starts.push(start + eventCount + others);
    events.push(fewer);
    signs.push(2 * leading - 1);
    facts.count++;
    facts.events += eventCount;
    facts.others += others;
    states += statesOf(eventCount + others, fewer);
    if (statesOf(eventCount + others, fewer) > MOST_STATES_IN_SET || states > MOST_VALUES)
      refuseLargeSets(grouping, eventCount, others);
  }
  if (facts.count === 0) {
    refuseData(
      phrase`No set of ${groupingTerm(grouping)} has both an event and another outcome, so there is nothing to compare.`,
      "name the column that a case shares with its controls",
    );
  }
  const rows = facts.events + facts.others;
  if (rows * objective.layout.columns > MOST_VALUES)
    refuse("limit", `Matched sets are limited to ${MOST_VALUES} cases × columns.`, "use fewer terms or levels");

  const order = new Int32Array(rows);
  for (let row = 0; row < codes.length; row++) {
    const part = 2 * codes[row] + outcomes[row];
    if (next[part] >= 0) for (let k = repeats ? repeats[row] : 1; k > 0; k--) order[next[part]++] = row;
  }
  const sets = { order, starts: Int32Array.from(starts), events: Int32Array.from(events) };
  return { sets, signs: Int8Array.from(signs), facts };
}

function refuseLargeSets(grouping: Grouping, events: number, others: number): never {
  const { columns } = grouping;
  const factors = columns.map((name) => `factor(${inFormula(name)})`).join(":");
  const advice = `write ${factors} in its place, which gives nearly the same estimates for large sets`;
  refuse(
    "limit",
    phrase`The sets of ${groupingTerm(grouping)} are too large for the exact conditional likelihood: one has ${events} events and ${others} other cases.`,
    columns.length === 1 ? useColumn(columns[0], "factor", advice) : advice,
  );
}

/**
 * Each row less a central one of its set. A column that is constant within sets then is exactly 0, linear relations
 * within sets become plain ones, and one wild value costs the others no digits.
 */
function differencesOf(
  matrix: Matrix,
  { order, starts }: SortedSets,
  signs: Int8Array,
): Pick<WithinSets, "sizes" | "spreads"> & { differences: Matrix } {
  const { columns } = matrix;
  const data = new Float64Array(order.length * columns);
  const { read, values, indices } = matrix.reader();
  const sizes = new Float64Array(columns);
  const spreads = new Float64Array(columns);
  const origin = new Float64Array(columns);
  const distances = new Float64Array(order.length);
  for (let set = 0; set < signs.length; set++) {
    const first = starts[set] * columns;
    const end = starts[set + 1] * columns;
    for (let i = starts[set], start = first; start < end; i++, start += columns) {
      const count = read(order[i]);
      if (indices) for (let k = 0; k < count; k++) data[start + indices[k]] = values[k];
      else for (let k = 0; k < count; k++) data[start + k] = values[k];
    }
    const central = end - first > 2 * columns ? centralRow(data, columns, first, end, distances) : first;
    for (let j = 0; j < columns; j++) {
      origin[j] = data[central + j];
      sizes[j] = Math.max(sizes[j], Math.abs(origin[j]));
    }
    const sign = signs[set];
    for (let start = first; start < end; start += columns) {
      for (let j = 0; j < columns; j++) {
        const difference = sign * (data[start + j] - origin[j]);
        data[start + j] = difference;
        if (Math.abs(difference) > spreads[j]) spreads[j] = Math.abs(difference);
      }
    }
  }
  return { differences: Dense.fromFlat(data, order.length, columns), sizes, spreads };
}

/** Where the row starts that has the least share of the columns' absolute deviations from their means in a set. */
function centralRow(data: Float64Array, columns: number, first: number, end: number, distances: Float64Array): number {
  const rows = (end - first) / columns;
  for (let i = 0; i < rows; i++) distances[i] = 0;
  for (let top = first; top < first + columns; top++) {
    let mean = 0;
    for (let k = top; k < end; k += columns) mean += data[k];
    mean /= rows;
    let total = 0;
    for (let k = top; k < end; k += columns) total += Math.abs(data[k] - mean);
    const share = total > 0 ? 1 / total : 0;
    for (let i = 0, k = top; k < end; i++, k += columns) distances[i] += share * Math.abs(data[k] - mean);
  }
  let central = 0;
  for (let i = 1; i < rows; i++) if (distances[i] < distances[central]) central = i;
  return first + central * columns;
}
