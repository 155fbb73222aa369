// A model's columns and expressions in SQL, with its rules for missing values.

import type { Label } from "../core/data.js";
import { DATE_UNIT, parseIsoDate } from "../core/dates.js";
import { NO_BAND } from "../design/bands.js";
import type { ColumnRecord } from "../design/column-types.js";
import { type Bands, type Expression, isBands, isGapTest, isJoin, type OPERATIONS } from "../design/expression.js";
import { isTextMatch, type Match } from "../design/matches.js";
import type { ModelParameters } from "../model/parameters.js";
import { caseOf, literal } from "./arithmetic.js";
import { asDouble, asText, type Dialect } from "./dialects.js";

const truth = (condition: string): string => asDouble(`CAST(${condition} AS integer)`);

/** The number that a code for a missing value stands for, or NaN. */
const numberOf = (code: Label): number => (String(code).trim() ? Number(code) : NaN);

const SQL_OPERATIONS: Record<keyof typeof OPERATIONS, (a: string, b: string) => string> = {
  "+": (a, b) => `(${a} + ${b})`,
  "-": (a, b) => `(${a} - ${b})`,
  "*": (a, b) => `(${a} * ${b})`,
  "/": (a, b) => `(${a} / ${b})`,
  "<": (a, b) => truth(`${a} < ${b}`),
  "==": (a, b) => truth(`${a} = ${b}`),
  "^": (a, b) => `power(${a}, ${b})`,
  abs: (a) => `abs(${a})`,
  exp: (a) => `exp(${a})`,
  log: (a) => `ln(${a})`,
};

/** How a column's cells are compared with labels: by the value of `subject`, which has one of `keysOf` for each label. */
export interface LabelReading {
  /** NULL where the cell is missing. */
  subject: string;
  keysOf(label: Label): string[];
}

/** Reads the columns of the table that a model is applied to. */
export class SqlCells {
  private readonly records: Map<string, ColumnRecord>;

  constructor(
    readonly dialect: Dialect,
    private readonly parameters: ModelParameters,
  ) {
    this.records = new Map(parameters.design?.columns?.map((record) => [record.name, record]));
  }

  /** An expression's value as a double, or NULL where it is missing. */
  value(expression: Expression, fillsGaps = this.parameters.fillsZeros): string {
    if (typeof expression === "number") return literal(expression);
    if (typeof expression === "string") {
      const { fill = 0 } = this.records.get(expression) ?? {};
      const value = this.number(expression);
      return fillsGaps && fill !== null ? `COALESCE(${value}, ${literal(fill)})` : value;
    }
    if (isBands(expression)) return this.band(expression);
    if (isGapTest(expression)) return truth(`${this.present(expression.column)} IS NULL`);
    if (isJoin(expression)) return "NULL";
    if (!Array.isArray(expression)) return this.match(expression, fillsGaps);
    const [left, right] = (expression.slice(1) as Expression[]).map((operand) => this.value(operand, fillsGaps));
    return SQL_OPERATIONS[expression[0]](left, right);
  }

  /** How to tell which of some labels a column's cell is. With `ignoresCase`, a last full stop does not count either. */
  labels(name: string, labels: readonly Label[], { isDate = false, ignoresCase = false } = {}): LabelReading {
    const { text } = this.dialect;
    if (isDate) return { subject: this.number(name, true), keysOf: (label) => [literal(parseIsoDate(String(label)))] };
    if (labels.every((label) => typeof label === "number"))
      return { subject: this.number(name), keysOf: (label) => [literal(label as number)] };
    const cell = this.text(name);
    if (labels.every((label) => typeof label === "boolean"))
      return {
        subject: `lower(${cell})`,
        keysOf: (label) => [String(label), `${Number(label)}`, `${Number(label)}.0`].map(text),
      };
    // Spaces are ignored, unless they could stand between digits, or they alone tell two levels apart (as in version 0.3.0).
    const unspaced = (label: Label): string => String(label).replaceAll(" ", "");
    const ignoresSpaces =
      new Set(labels.map(unspaced)).size === labels.length && !labels.some((label) => /\d *\d/.test(String(label)));
    const folded = (key: string): string => (ignoresCase ? `lower(rtrim(${key}, '.'))` : key);
    const codes = new Map(this.records.get(name)?.valueLabels?.map(({ code, label }) => [label as Label, code]));
    return {
      subject: folded(ignoresSpaces ? `replace(${cell}, ' ', '')` : cell),
      keysOf: (label) =>
        [label, codes.get(label) ?? []]
          .flat()
          .map((key) => folded(text(ignoresSpaces ? unspaced(key) : String(key).trim()))),
    };
  }

  /** The index of the band that a value is in, or `NO_BAND`. A gap is never filled. */
  private band({ of, breaks, isLeftClosed, holdsEnd }: Bands): string {
    const value = this.value(of, false);
    const last = breaks.length - 1;
    const cases = breaks.map((limit, k): [string, string] => {
      const isHeldEnd = holdsEnd && k === (isLeftClosed ? last : 0);
      const sign = !isLeftClosed !== !!isHeldEnd ? "<=" : "<";
      const isBelow = limit === null ? `${value} IS NOT NULL` : `${value} ${sign} ${literal(limit)}`;
      return [isBelow, literal(k === 0 ? NO_BAND : k - 1)];
    });
    return caseOf([...cases.slice(Number(breaks[0] === null)), [`${value} IS NOT NULL`, literal(NO_BAND)]]);
  }

  /** 1 where a cell is one of some values, and 0 elsewhere. */
  private match(match: Match, fillsGaps: boolean): string {
    const { column, isIn } = match;
    if (!isTextMatch(match))
      return truth(`${this.value(column, fillsGaps)} IN (${(isIn as number[]).map(literal).join(", ")})`);
    const ignoresCase = this.parameters.design?.outcome.similarLevels === "merge";
    const { subject, keysOf } = this.labels(column, isIn, { ignoresCase });
    const isMatch = truth(`${subject} IN (${isIn.flatMap(keysOf).join(", ")})`);
    return fillsGaps ? `COALESCE(${isMatch}, ${literal(0)})` : isMatch;
  }

  /** Something that is NULL exactly where a cell is missing, whatever the column's type. */
  private present(name: string): string {
    const { fill, unit, missingValues = [] } = this.records.get(name) ?? {};
    if (fill !== undefined || unit === DATE_UNIT) return this.number(name);
    const text = `NULLIF(${this.text(name)}, 'NaN')`;
    const codes = missingValues.filter((code) => Number.isFinite(numberOf(code)));
    if (codes.length === 0) return text;
    // A column of reals or decimals writes -9 as -9.0 or -9.00, and PostgreSQL cannot cast just any text to a number.
    const unpadded = caseOf([[`${text} LIKE '%.%'`, `rtrim(rtrim(${text}, '0'), '.')`]], text);
    return codes.reduce((sql: string, code) => `NULLIF(${sql}, ${this.dialect.text(String(code))})`, unpadded);
  }

  /** A column as text, with NULL where it is blank. */
  private text(name: string): string {
    return `NULLIF(trim(${asText(this.cell(name))}), '')`;
  }

  /** A column, with NULL for the texts that mean missing. */
  private cell(name: string): string {
    const column = this.dialect.name(name);
    const codes = this.records.get(name)?.missingValues?.map((code) => this.dialect.text(String(code))) ?? [];
    return caseOf(codes.length > 0 ? [[`trim(${asText(column)}) IN (${codes.join(", ")})`, "NULL"]] : [], column);
  }

  /** A column as a double, with NULL for the numbers that mean missing. */
  private number(name: string, isDate = this.records.get(name)?.unit === DATE_UNIT): string {
    const value = isDate ? this.dialect.days(this.cell(name)) : this.dialect.number(this.cell(name));
    const codes = this.records.get(name)?.missingValues ?? [];
    return codes
      .map((code) => (isDate ? parseIsoDate(String(code)) : numberOf(code)))
      .filter(Number.isFinite)
      .reduce((sql, code) => `NULLIF(${sql}, ${literal(code)})`, value);
  }
}
