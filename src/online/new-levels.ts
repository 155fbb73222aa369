// A level that a fitted model never saw starts at the mean effect of that model's rows, as it is predicted. At 0 it
// would start at the reference level, which only the spelling chose.
import { withAverageLevels } from "../design/average-levels.js";
import { AVERAGE_LEVEL, type Design } from "../design/design.js";
import { indicesUnder } from "./layout.js";
import { COEFFICIENT, type LearnerState, RecordLayout } from "./state.js";

/** Gives the columns of levels that have come since the model, or may yet, their starts. */
export function startNewLevels(state: LearnerState, design: Design, room: number[]): void {
  const { startCounts, records, blocks } = state;
  const hasGrown = room.map((size, v) => size > (startCounts[v]?.length || Infinity));
  const variables = design.variables.map((variable, v) =>
    hasGrown[v] ? { ...variable, levels: startCounts[v], counts: startCounts[v] } : variable,
  );
  const inputs = hasGrown.map((isAveraged) => Float64Array.of(isAveraged ? AVERAGE_LEVEL : 0));
  const wider = withAverageLevels({ variables, terms: design.terms }, inputs);
  if (!wider) return;
  const layout = RecordLayout.of(state);
  const known = indicesUnder(
    design,
    wider.sizes.map((size, v) => (hasGrown[v] ? size - 1 : size)),
    room,
  );
  const sources = indicesUnder(design, room, wider.sizes, hasGrown);
  for (let c = 0; c < blocks.length; c++) {
    const startAt = (column: number): number => layout.coefficient(column, c) + COEFFICIENT.start;
    const starts = wider.widen(
      Float64Array.from(known, (column) => records[startAt(column)]),
      1,
    );
    for (const [column, source] of sources.entries()) if (source >= 0) records[startAt(column)] = starts[source];
  }
}
