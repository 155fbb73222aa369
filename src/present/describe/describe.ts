import { refuseData } from "../../core/error.js";
import { checkOptions } from "../../core/options.js";
import type { TableInput } from "../../core/table.js";
import { columnList, option, phrase } from "../../core/wording.js";
import { FORMATS } from "../report/formats.js";
import { htmlPaper } from "../report/html.js";
import { markdownSections } from "../report/markdown.js";
import { type Report, tablesPart } from "../report/parts.js";
import { formatSections } from "../tables/text.js";
import { descriptivesOf } from "./descriptives.js";
import { type DescribeOptions, describeOptions } from "./options.js";
import type { Descriptives } from "./results.js";
import { descriptiveTable } from "./table.js";

/** A paper's first table: its numbers, and the table in each format. */
export interface Description extends Descriptives {
  /** For a fixed-width font. */
  text: string;
  markdown: string;
  /** A fragment that keeps its look in a word processor. */
  html: string;
  /** The bytes of a Word file. */
  docx(): Promise<Uint8Array<ArrayBuffer>>;
}

/** A paper's first table: counts, means or medians, missing cells and standardised differences, by group. */
export function describe(table: TableInput, options?: DescribeOptions): Description {
  const descriptives = descriptivesOf(table, checkOptions(describeOptions, options));
  const { variables, skipped } = descriptives;
  if (variables.length === 0) {
    const reason =
      skipped.length > 0 ? phrase` ${columnList(skipped)} cannot be read as numbers or a few categories.` : [];
    refuseData(phrase`There is no column to describe.${reason}`, phrase`name one in ${option("columns")}`);
  }
  const sections = descriptiveTable(descriptives);
  return {
    ...descriptives,
    text: formatSections(sections),
    markdown: `${markdownSections(sections)}\n`,
    html: htmlPaper(sections),
    docx: () => FORMATS.docx(descriptionReport(descriptives)),
  };
}

/** @internal The table as a report of its own. */
export function descriptionReport(descriptives: Descriptives): Report {
  const [{ title = "", ...table }] = descriptiveTable(descriptives);
  return { title, parts: tablesPart("paper", undefined, [table]) };
}
