// Reads a source whose batches are tables.

import type { Label } from "../core/data.js";
import { refuseOption } from "../core/error.js";
import { present } from "../core/present.js";
import { isList } from "../core/rows.js";
import type { Table, TableInput } from "../core/table.js";
import { column, omitOption, option, phrase, quote, rowAt, useOption } from "../core/wording.js";
import { cellLabelsOf, labelsOf, plainType } from "../design/case-labels.js";
import { type Cases, selectCases } from "../design/cases.js";
import { recordColumns } from "../design/column-records.js";
import type { ColumnType } from "../design/column-scan.js";
import type { ColumnRecord } from "../design/column-types.js";
import { isTable, openTable } from "../design/columns.js";
import type { Design } from "../design/design.js";
import { DroppedRows } from "../design/dropped-rows.js";
import { readInputs, sumOffsets } from "../design/encoder.js";
import { evaluateExpression } from "../design/expression.js";
import { type BoundFormula, tableNamesOf } from "../design/formula/binding.js";
import { hasDot } from "../design/formula/parser.js";
import { bindWithRoles } from "../design/formula/roles.js";
import type { Match } from "../design/matches.js";
import { buildMatrix } from "../design/matrix.js";
import { withFills } from "../design/means.js";
import { subsetColumns } from "../design/subset.js";
import { checkColumns, namesOf } from "../design/table-names.js";
import { trainerFor } from "../design/trainers/registry.js";
import type { TermTrainer, VariableSpec } from "../design/trainers/trainer.js";
import { type BatchReader, formCheck } from "./batches.js";
import type { FitOptions } from "./options.js";
import { designOptionsOf, tableRows } from "./rows.js";
import { refuseStream, type UnsupportedJob } from "./stream-limits.js";

/** A source may write its next batch into the same arrays. */
const copyOfCell = (cell: unknown): unknown => (isList(cell) ? Array.from(cell) : cell);

/** The first variable or option that one pass over batches cannot learn. */
function unsupportedTerm(
  variables: VariableSpec[],
  trainers: TermTrainer[],
  { missing, rareLevels }: FitOptions,
): UnsupportedJob | undefined {
  if (missing === "mean")
    return { job: phrase`Option ${option("missing", missing)}`, remedy: useOption("missing", "zero") };
  if (rareLevels) return { job: phrase`Option ${option("rareLevels")}`, remedy: omitOption("rareLevels") };
  for (const [k, spec] of variables.entries()) {
    const remedy = trainers[k].needsAllRows?.(spec);
    if (remedy) return { job: [quote(spec.name)], remedy };
  }
  return undefined;
}

/** Groups, a survey's units and the two parts of a row of trials are all made from the whole table. */
function checkStreamedDesign({ outcome, grouping, options }: BoundFormula): void {
  if (grouping) refuseStream({ job: [quote(grouping.printed)], remedy: "leave it out" });
  if (options.surveyStrata !== undefined)
    refuseStream({ job: phrase`Option ${option("surveyStrata")}`, remedy: omitOption("surveyStrata") });
  if (outcome.isTrials) {
    const remedy = phrase`give the events and the others a row each, with their counts in ${option("weights")}`;
    refuseStream({ job: ["cbind(events, others)"], remedy });
  }
}

/** What the weights are must be known before the first batch, so a file's own cannot be taken from it. */
function checkFileWeights(data: TableInput, { weights }: FitOptions): void {
  if (weights !== undefined || !isTable(data) || data.weights === undefined) return;
  refuseOption(
    phrase`The batches have the weight variable ${column(data.weights)}.`,
    useOption("weights", data.weights),
    useOption("weights", false, "to ignore it"),
  );
}

/** The texts of conditions that neither a batch nor those before it have had. `earlier` is left out for the first. */
function stillUnmatched(earlier: Match<string>[] | undefined, cases: Cases): Match<string>[] {
  if (!earlier) return cases.unmatched();
  if (earlier.length === 0) return earlier;
  const keys = new Set(earlier.map((match) => JSON.stringify(match)));
  return cases.unmatched().filter((match) => keys.has(JSON.stringify(match)));
}

/** For batches of tables. The first that has rows says what the columns are. */
export function tableReader(formula: string, options: FitOptions, isSingleFit = true): BatchReader<TableInput> {
  const checkForm = formCheck();
  const takesAllColumns = hasDot(formula);
  let expanded: ReturnType<typeof bindWithRoles>;
  let used: string[];
  let info: Table["info"];
  /** What the batches so far have shown of the columns, so that a later one cannot change a unit. */
  let records: ColumnRecord[] | undefined;
  /** The rows that the first pass leaves out. Undefined once `join` has ended that pass. */
  let dropped: DroppedRows | undefined = new DroppedRows();
  /** The texts of conditions that no batch has had. */
  let unmatched: Match<string>[] | undefined;
  const names = new Set<string>();
  return {
    read(data) {
      const batchNames = namesOf(data);
      const length = openTable(data).rows;
      if (!length) return;
      checkFileWeights(data, options);
      // Without a dot, row objects may bring a column's key in any batch.
      const isPartial = Array.isArray(data) && !takesAllColumns;
      expanded ??= bindWithRoles(formula, data, designOptionsOf(options), { ...tableNamesOf(data), isPartial });
      checkStreamedDesign(expanded);
      if (takesAllColumns) checkColumns(batchNames, expanded.names, phrase`The batch from ${rowAt(0)}`);
      for (const name of takesAllColumns ? expanded.names : batchNames) names.add(name);
      const { outcome, variables, offsets, options: designOptions } = expanded;
      const { group, time } = designOptions;
      const cases = selectCases(
        data,
        outcome,
        [...variables, ...offsets],
        designOptions,
        records && { columns: records },
      );
      const { table } = cases;
      used = [...new Set([...cases.names, ...present([group, time])])];
      info ??= table.info;
      if (dropped) {
        records = recordColumns(cases, batchNames);
        dropped.add(cases.dropped);
        unmatched = stillUnmatched(unmatched, cases);
      }
      const columns = used.map(table.cells);
      /** The type of a bare column or of arithmetic, which must be the same in every batch. */
      const checkedType = (spec: VariableSpec): ColumnType | undefined => {
        if (spec.term) return undefined;
        const type = plainType(spec, cases);
        if (type !== "empty" && table.rows) checkForm(spec.name, type);
        return type;
      };
      checkedType(outcome);
      const trainers = variables.map((spec) => trainerFor(spec, cases, designOptions));
      return {
        length,
        cases: cases.counts,
        y: labelsOf(outcome, cases) as ArrayLike<Label>,
        weights: cases.weights,
        weightKind: cases.weightKind,
        offsets: sumOffsets(offsets, table),
        stored: table.rows * used.length,
        columns,
        blankColumns: cases.names.filter((name) => cases.typeOf(name) === "empty"),
        unsupported: unsupportedTerm(variables, trainers, options),
        factorLabels: () =>
          variables.map((spec, k) => {
            // A column that is empty so far may yet be a factor.
            const mayBeFactor =
              (checkedType(spec) ?? "number") !== "number" && trainers[k].term.variation === "numeric";
            const variation = mayBeFactor ? "levels" : trainers[k].term.variation;
            // A gap has no mean yet. All rows are then held, and are checked later.
            if (variation === "numeric" && options.missing !== "mean") evaluateExpression(spec, table);
            return variation === "levels" ? cellLabelsOf(spec, cases) : undefined;
          }),
        valuesOf: (row) => columns.map((cells) => copyOfCell(cells[row])),
        encode(design: Design) {
          const inputs = readInputs(design, table, { fillsZeros: true, unseenLevels: "average" });
          return { matrix: buildMatrix(design, inputs, { count: table.rows, locate: table.locate }), inputs };
        },
      };
    },
    join(rows) {
      const columns = Object.fromEntries(used.map((name, k) => [name, rows.map((row) => row[k])]));
      const table = { names: [...names], info, rows: rows.length, columns } as Table;
      if (options.subset !== undefined)
        checkColumns(subsetColumns(options.subset), table.names, phrase`Option ${option("subset")}`);
      const ofBatches = dropped && { dropped, unmatched: () => unmatched ?? [] };
      const held = tableRows(formula, table, { ...options, subset: undefined }, isSingleFit, ofBatches);
      dropped = undefined;
      // The held rows have neither every date nor the columns that are not used.
      const design = held.encoding?.design as Design;
      if (options.subset !== undefined) design.subset = options.subset;
      design.columns = withFills(
        records ?? [],
        design.columns?.flatMap(({ name, fill }) =>
          fill === undefined ? [] : [[name, fill] as [string, number | null]],
        ) ?? [],
      );
      return held;
    },
  };
}
