// One batch of a source, through the checks and the encoder that data in memory go through.
import type { Cell, Label } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { seededRandom } from "../core/random.js";
import type { Table, TableInput } from "../core/table.js";
import { sum, tabulate } from "../core/vectors.js";
import { phrase, quote, rowAt } from "../core/wording.js";
import { type ColumnType, checkColumns, labelsOf, namesOf, plainType, selectCases } from "../design/cases.js";
import { openTable } from "../design/columns.js";
import type { Design } from "../design/design.js";
import { readInputs, sumOffsets } from "../design/encoder.js";
import { evaluateExpression } from "../design/expression.js";
import { bindWithRoles } from "../design/formula/roles.js";
import { buildMatrix } from "../design/matrix.js";
import { isDeclaredFactor } from "../design/terms/factor.js";
import type { VariableSpec } from "../design/terms/term.js";
import { toMatrix } from "../matrix/input.js";
import type { Matrix } from "../matrix/matrix.js";
import { productsSync } from "../matrix/passes.js";
import type { Dataset } from "../objectives/dataset.js";
import type { CaseCounts } from "../results/summary.js";
import { type Arrays, checkKeys, cleanRows, scanPredictors } from "./arrays.js";
import type { FitOptions } from "./options.js";
import type { CheckedRows } from "./problem.js";
import { arrayRows, designOptionsOf, tableRows, weightKindOf } from "./rows.js";
import type { UnsupportedJob } from "./stream-limits.js";

/** The usable rows of a batch. They may borrow its arrays. */
export interface Batch {
  /** The rows that it came with, usable or not. */
  length: number;
  cases: CaseCounts;
  y: ArrayLike<Label>;
  weights: Float64Array | undefined;
  /** As stated, or as all of its weights imply. */
  weightKind: CheckedRows["weightKind"];
  offsets: Float64Array | undefined;
  /** The number of values in its usable rows. */
  stored: number;
  /** Columns that change if any used value does. */
  columns: ArrayLike<Cell>[];
  /** The used columns in which it has no value at all. */
  blankColumns?: string[];
  /** A term that must be learnt from all rows at once, and what to do without it. */
  unsupported?: UnsupportedJob | undefined;
  /** Checks each variable of the formula, and gives its labels if it may be a factor. */
  factorLabels?(): (ArrayLike<Label | null> | undefined)[];
  /** A copy of one row, for `join`. */
  valuesOf(row: number): unknown[];
  /** Its predictors. A table needs the design that the first pass has learnt. */
  encode(design: Design | undefined): Pick<Dataset<Matrix>, "matrix" | "inputs">;
}

/** How the batches of one source are read. */
export interface BatchReader<T> {
  /** Gives nothing for a batch without rows. Errors count rows from the batch's first. */
  read(data: T): Batch | undefined;
  /** Copied rows as checked rows in memory. */
  join(rows: unknown[][]): CheckedRows;
}

/** Makes a check that each named thing keeps the form that it first had. */
function formCheck(): (name: string, form: string) => void {
  const forms = new Map<string, string>();
  return (name, form) => {
    const earlier = forms.get(name) ?? form;
    if (form !== earlier)
      refuseData(
        phrase`The batch from ${rowAt(0)} has ${quote(name)} as ${form}, not ${earlier} as before.`,
        "keep one form",
      );
    forms.set(name, form);
  };
}

/** For batches of `{ x, y, weights, offset }`. */
export function arrayReader(options: FitOptions): BatchReader<Arrays> {
  const { missing } = options;
  const checkForm = formCheck();
  let probe: Float64Array;
  let kind: Float32ArrayConstructor | Float64ArrayConstructor;
  return {
    read(data) {
      checkKeys(data);
      const given = toMatrix(data.x);
      const { rows: length, columns, isSparse, valueBytes } = given;
      if (!length && !data.y?.length) return;
      checkForm("x", `${columns} ${isSparse ? "CSR " : ""}f${8 * valueBytes} columns`);
      kind = valueBytes === 4 ? Float32Array : Float64Array;
      // One product stands for a whole row, and shows far sooner than a scan whether all its values are finite.
      probe ??= tabulate(columns, seededRandom(1));
      const products = productsSync(given, probe);
      const scan = Number.isFinite(sum(products)) ? undefined : scanPredictors(given);
      const usable = cleanRows(data, given, { missing, scan });
      const { matrix, y, weights, offsets } = usable;
      checkForm("weights", weights ? "given" : "absent");
      checkForm("offset", offsets ? "given" : "absent");
      if (y.length) checkForm("y", typeof y[0]);
      const { read, values, indices } = matrix.reader();
      return {
        ...usable,
        weightKind: weightKindOf(data, options),
        length,
        stored: matrix.stored,
        columns: [
          matrix === given ? products : y.length ? productsSync(matrix, probe) : [],
          y,
          weights ?? [],
          offsets ?? [],
        ],
        valuesOf(row) {
          const count = read(row);
          return [
            y[row],
            weights?.[row],
            offsets?.[row],
            [...values.subarray(0, count)],
            indices && [...indices.subarray(0, count)],
          ];
        },
        encode: () => ({ matrix }),
      };
    },
    join(rows) {
      const [y, weights, offset, values, indices] = rows[0].map((first, k) =>
        first === undefined ? first : rows.map((row) => row[k]),
      ) as [Label[], number[], number[], number[][], number[][] | undefined];
      const indptr = [0];
      for (const [i, row] of values.entries()) indptr.push(indptr[i] + row.length);
      const x = { data: new kind(values.flat()), rows: rows.length, columns: probe.length };
      const data = { x: indices ? { ...x, indices: indices.flat(), indptr } : x, y, weights, offset };
      return arrayRows(data, toMatrix(data.x), options);
    },
  };
}

/** The first variable that one pass over batches cannot learn. */
function unsupportedTerm(variables: VariableSpec[]): UnsupportedJob | undefined {
  for (const spec of variables) {
    const remedy = spec.term?.needsAllRows?.(spec);
    if (remedy) return { job: [quote(spec.name)], remedy };
  }
  return undefined;
}

/** For batches of tables. The first that has rows says what the columns are. */
export function tableReader(formula: string, options: FitOptions): BatchReader<TableInput> {
  const checkForm = formCheck();
  const designOptions = designOptionsOf(options);
  const { group } = designOptions;
  let expanded: ReturnType<typeof bindWithRoles>;
  let names: readonly string[];
  let used: string[];
  let info: Table["info"];
  return {
    read(data) {
      const batchNames = namesOf(data);
      const length = openTable(data).rows;
      if (!length) return;
      names ??= batchNames;
      expanded ??= bindWithRoles(formula, data, designOptions);
      if (formula.includes(".")) checkColumns(batchNames, names, phrase`The batch from ${rowAt(0)}`);
      const { outcome, variables, offsets } = expanded;
      const cases = selectCases(data, outcome, [...variables, ...offsets], designOptions);
      const { table } = cases;
      used = group === undefined ? cases.names : [...cases.names, group];
      info ??= table.info;
      const columns = used.map(table.cells);
      /** The type of a bare column or of arithmetic, which must be the same in every batch. */
      const checkedType = (spec: VariableSpec): ColumnType | undefined => {
        if (spec.term || isDeclaredFactor(spec, options.factors)) return undefined;
        const type = plainType(spec, cases);
        if (type !== "empty" && table.rows) checkForm(spec.name, type);
        return type;
      };
      checkedType(outcome);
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
        unsupported: unsupportedTerm(variables),
        factorLabels: () =>
          variables.map((spec) => {
            // A column that is empty so far may yet be a factor.
            const variation = spec.term?.variation ?? (checkedType(spec) === "number" ? "numeric" : "levels");
            if (variation === "numeric") evaluateExpression(spec, table);
            return variation === "levels" ? labelsOf(spec, cases) : undefined;
          }),
        valuesOf: (row) => columns.map((column) => column[row]),
        encode(design: Design) {
          const inputs = readInputs(design, table, { fillsZeros: true, unseenLevels: "zero" });
          return { matrix: buildMatrix(design, inputs, { count: table.rows, locate: table.locate }), inputs };
        },
      };
    },
    join(rows) {
      const columns = Object.fromEntries(used.map((name, k) => [name, rows.map((row) => row[k])]));
      return tableRows(formula, { names, info, rows: rows.length, columns } as Table, options);
    },
  };
}
