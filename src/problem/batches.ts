// One batch of a source, through the checks and the encoder that data in memory go through.
import type { Cell, Label } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { seededRandom } from "../core/random.js";
import type { Table, TableInput } from "../core/table.js";
import { sum, tabulate } from "../core/vectors.js";
import { quote } from "../core/wording.js";
import { checkColumns, labelsOf, namesOf, plainType, selectCases, sumOffsets } from "../design/cases.js";
import { openTable } from "../design/columns.js";
import type { Design } from "../design/design.js";
import { evaluate } from "../design/expression.js";
import { specifyRoles } from "../design/formula/roles.js";
import { inputOf } from "../design/inputs.js";
import { buildMatrix } from "../design/matrix.js";
import { isDeclaredFactor } from "../design/predictors.js";
import { toMatrix } from "../matrix/input.js";
import { productsSync } from "../matrix/passes.js";
import { USE_LEARNER } from "../matrix/stream-refusal.js";
import type { Dataset } from "../objectives/dataset.js";
import type { Summary } from "../results/summary.js";
import { type Arrays, checkKeys, cleanRows, scanPredictors } from "./arrays.js";
import type { FitOptions } from "./options.js";

/** The usable rows of a batch. They may borrow its arrays. */
export interface Batch {
  /** The rows that it came with, usable or not. */
  length: number;
  cases: Summary["cases"];
  y: ArrayLike<Label>;
  weights: Float64Array | undefined;
  offsets: Float64Array | undefined;
  /** The number of values in its usable rows. */
  stored: number;
  /** Columns that change if any used value does. */
  columns: ArrayLike<Cell>[];
  /** The used columns in which it has no value at all. */
  blank?: string[];
  /** A term that must be learnt from all rows at once, and what to do without it. */
  obstacle?: [term: string, remedy?: string] | undefined;
  /** Checks each variable of the formula, and gives its labels if it may be a factor. */
  factors?(): (ArrayLike<Label | null> | undefined)[];
  /** A copy of one row, for `join`. */
  valuesOf(row: number): unknown[];
  encode(design: Design): Pick<Dataset, "matrix" | "inputs">;
}

/** How the batches of one source are read. */
export interface BatchReader<T> {
  /** Gives nothing for a batch without rows. Errors count rows from the batch's first. */
  read(data: T): Batch | undefined;
  /** Copied rows as data in memory. */
  join(rows: unknown[][]): T;
}

/** Makes a check that each named thing keeps the form that it first had. */
function formCheck(): (name: string, form: string) => void {
  const forms = new Map<string, string>();
  return (name, form) => {
    const earlier = forms.get(name) ?? form;
    if (form !== earlier)
      refuseData(`The batch from row 1 has ${quote(name)} as ${form}, not ${earlier} as before; keep one form.`);
    forms.set(name, form);
  };
}

/** For batches of `{ x, y, weights, offset }`. */
export function arrayReader({ missing }: FitOptions): BatchReader<Arrays> {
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
      const usable = cleanRows(data, given, missing, scan, [], true);
      const { matrix, y, weights, offsets } = usable;
      checkForm("weights", weights ? "given" : "absent");
      checkForm("offset", offsets ? "given" : "absent");
      if (y.length) checkForm("y", typeof y[0]);
      const { read, values, indices } = matrix.reader();
      return {
        ...usable,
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
      return { x: indices ? { ...x, indices: indices.flat(), indptr } : x, y, weights, offset };
    },
  };
}

/** For batches of tables. The first that has rows says what the columns are. */
export function tableReader(formula: string, options: FitOptions): BatchReader<TableInput> {
  const checkForm = formCheck();
  const group = options.cv?.group as string | undefined;
  const frameOptions = { ...options, group, cluster: options.cluster as string | undefined };
  let specification: ReturnType<typeof specifyRoles>;
  let names: readonly string[];
  let used: string[];
  let info: Table["info"];
  return {
    read(data) {
      const own = namesOf(data);
      const length = openTable(data).rows;
      if (!length) return;
      names ??= own;
      specification ??= specifyRoles(formula, data, frameOptions);
      if (formula.includes(".")) checkColumns(own, names, "The batch from row 1");
      const { outcome, sources, offsets } = specification;
      const cases = selectCases(data, outcome, [...sources, ...offsets], frameOptions);
      const { table } = cases;
      used = group === undefined ? cases.names : [...cases.names, group];
      info ??= table.info;
      const columns = used.map(table.cells);
      const isNumber = (source: typeof outcome): boolean => {
        if (source.kind !== "plain" || isDeclaredFactor(source, options.factors)) return source.kind === "poly";
        const type = plainType(source, cases);
        if (type !== "empty" && table.rows) checkForm(source.name, type);
        return type === "number";
      };
      isNumber(outcome);
      const learnt = sources.find(({ kind, isRaw }) => kind === "text" || (kind === "poly" && !isRaw));
      return {
        length,
        cases: cases.counts,
        y: labelsOf(outcome, cases) as ArrayLike<Label>,
        weights: cases.weights,
        offsets: sumOffsets(offsets, table),
        stored: table.rows * used.length,
        columns,
        blank: cases.names.filter((name) => cases.typeOf(name) === "empty"),
        obstacle: learnt && [quote(learnt.name), learnt.degree ? "Add raw = TRUE" : USE_LEARNER],
        factors: () =>
          sources.map((source) => {
            if (isNumber(source)) evaluate(source, table);
            else if (source.kind !== "text") return labelsOf(source, cases);
            return undefined;
          }),
        valuesOf: (row) => columns.map((column) => column[row]),
        encode(design) {
          const inputs = design.variables.map((variable) => inputOf(variable, table, true, "zero"));
          return { matrix: buildMatrix(design, inputs, { count: table.rows, place: table.place }), inputs };
        },
      };
    },
    join: (rows) =>
      ({
        names,
        info,
        rows: rows.length,
        columns: Object.fromEntries(used.map((name, k) => [name, rows.map((row) => row[k])])),
      }) as Table,
  };
}
