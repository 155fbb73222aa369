// What the columns of one file share when their types are inferred.
import type { DateOrder, DecimalMark } from "../../core/table.js";
import { type Mention, rowAt } from "../../core/wording.js";
import type { ReadOptions } from "../options.js";
import { shownDateOrders } from "./dates.js";
import { shownDecimalMark } from "./numbers.js";

/** How a file writes its cells, as far as the options, its format and its first rows tell. */
export interface FileConventions {
  options: ReadOptions;
  /** The decimal mark that unambiguous cells show. */
  shownMark: DecimalMark | undefined;
  /** The decimal mark to assume where no cell shows one. */
  defaultMark: DecimalMark | undefined;
  /** The orders that unambiguous dates show. They only ever overrule the option `formats`, and are not sought without it. */
  shownDateOrders: ReadonlySet<DateOrder>;
  /** The format has a null of its own, so the text `NA` among other texts is a value. */
  hasNull: boolean;
}

/** A file's conventions, and where its rows stand. */
export interface FileContext extends FileConventions {
  /** The line or row of the file that holds the row of the table at an index. */
  locate(row: number): Mention;
}

/** The conventions of a file, from the cells of its first rows. Only those that are text show any. */
export function findConventions(
  sample: readonly unknown[],
  options: ReadOptions,
  format: Pick<FileConventions, "defaultMark" | "hasNull">,
): FileConventions {
  const texts = sample.filter((cell) => typeof cell === "string").map((text) => text.trim());
  return {
    ...format,
    options,
    shownMark: shownDecimalMark(texts),
    shownDateOrders: options.formats ? shownDateOrders(texts) : new Set(),
  };
}

/** The context of a format that declares its columns' types, and whose rows are simply counted. */
export function typedFileContext(options: ReadOptions): FileContext {
  return { ...findConventions([], options, { defaultMark: ".", hasNull: true }), locate: rowAt };
}

/** The decimal mark that a column most likely has, before any of its cells are seen. */
export function likelyMark({ options, shownMark, defaultMark }: FileConventions): DecimalMark | undefined {
  return options.decimal ?? shownMark ?? defaultMark;
}
