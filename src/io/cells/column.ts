// Infers whether a column holds numbers, booleans or text. Whole and streamed files both come here.
import { rowAt } from "../../core/wording.js";
import { forcedType } from "../options.js";
import type { NamedColumn } from "../table.js";
import { isEmptyOrNa, type RawCell, readBoolean, UncalculatedFormula } from "./cell.js";
import { CellCollector, NumberCollector } from "./collectors.js";
import { type ColumnFacts, type ColumnParser, parseCells } from "./column-parser.js";
import { type FileContext, type FileConventions, likelyMark } from "./context.js";
import { readNumeric } from "./numeric-column.js";
import { type ColumnSample, cellProblem } from "./problem.js";
import { textParser, textWithoutNa } from "./text-column.js";
import { countTypes, favoursNumbers } from "./type-counts.js";

/** A column's sample, and what only the counts of all its rows tell. */
export interface CountedSample extends ColumnSample {
  isMeantAsNumbers(): boolean;
}

/** The parser for a column. A file that declares a column as text is believed, unless the options force numbers. */
export function inferParser(sample: CountedSample, conventions: FileConventions, isDeclaredText = false): ColumnParser {
  const { name, cells } = sample;
  const formula = cells.findIndex((cell) => cell instanceof UncalculatedFormula);
  if (formula >= 0) {
    const remedy = "open the workbook in a spreadsheet program, recalculate it and save it";
    return {
      ...textWithoutNa,
      info: cellProblem(sample, formula, "a formula that was saved without its result", remedy),
    };
  }
  const type = forcedType(conventions.options, name) ?? (isDeclaredText ? "text" : undefined);
  if (type === "text") return textParser(sample, conventions, true);
  if (holdsBooleans(cells)) {
    if (type === "number") return { number: (cell) => Number(readBoolean(cell) ?? Number.NaN) };
    return { label: (cell) => readBoolean(cell) ?? null };
  }
  if (type !== "number" && !sample.isMeantAsNumbers()) return textParser(sample, conventions, false);
  const result = readNumeric(sample, conventions);
  if ("problem" in result) return { ...textWithoutNa, info: result };
  const { numbers, notation, info, assumption } = result;
  // The notation fits every cell but the missing ones.
  return { number: (cell) => notation.read(cell)?.value ?? Number.NaN, sampleNumbers: numbers, info, assumption };
}

function holdsBooleans(cells: readonly RawCell[]): boolean {
  return !cells.every(isEmptyOrNa) && cells.every((cell) => isEmptyOrNa(cell) || readBoolean(cell) !== undefined);
}

/**
 * The facts of a column that was collected as plain numbers. Undefined if its decimal mark proves wrong or doubtful, in
 * which case its cells must be collected as they are written.
 */
export function plainNumberFacts(
  name: string,
  { mark, confirmsMark, ambiguousExample, wholeExample }: NumberCollector,
  conventions: FileConventions,
): ColumnFacts | undefined {
  if (confirmsMark) return { info: { decimal: mark } };
  if (ambiguousExample === undefined) return {};
  // The location serves only a problem, which is dropped here and found again among all the cells.
  const result = readNumeric({ name, cells: [ambiguousExample, wholeExample ?? null], locate: rowAt }, conventions);
  if ("problem" in result || result.info.decimal !== mark) return undefined;
  return { info: result.info, assumption: result.assumption };
}

/** The column of cells that were collected as plain numbers, or undefined as for `plainNumberFacts`. */
export function numberColumn(name: string, collector: NumberCollector, context: FileContext): NamedColumn | undefined {
  const facts = plainNumberFacts(name, collector, context);
  return facts && { name, values: collector.numbers.view(), ...facts };
}

/** The column of cells that were collected as they are written. */
export function cellColumn(
  name: string,
  collector: CellCollector,
  context: FileContext,
  isDeclaredText = false,
): NamedColumn {
  const { cells } = collector;
  const codes = collector.codes.view();
  const sample: CountedSample = {
    name,
    cells,
    isMeantAsNumbers: () => favoursNumbers(countTypes(cells, codes)),
    locate: (index) => context.locate(codes.indexOf(index)),
  };
  const parser = inferParser(sample, context, isDeclaredText);
  return { name, values: parseCells(parser, cells, codes), info: parser.info, assumption: parser.assumption };
}

/** Types a column whose cells are all at hand. */
export function readColumn(
  name: string,
  cells: readonly RawCell[],
  context: FileContext,
  isDeclaredText = false,
): NamedColumn {
  if (!isDeclaredText && forcedType(context.options, name) !== "text") {
    const numbers = new NumberCollector(likelyMark(context));
    const column = cells.every((cell) => numbers.add(cell)) && numberColumn(name, numbers, context);
    if (column) return column;
  }
  const collector = new CellCollector();
  for (const cell of cells) collector.add(cell);
  return cellColumn(name, collector, context, isDeclaredText);
}
