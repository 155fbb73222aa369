import { present } from "../../core/present.js";
import { cellWidth } from "../../core/text-width.js";
import { printable } from "../../core/wording.js";
import { indentedRows, type Section } from "./section.js";

const NOTE_WIDTH = 100;
/** One very long name must not push every row's numbers off the screen. */
const WIDEST_PADDING = 60;

/** Sections as text for a fixed-width font, without a final line break. */
export function formatSections(sections: readonly Section[]): string {
  return sections
    .map((section) =>
      present([
        section.title && printable(section.title),
        ...tableLines(section),
        ...section.notes.flatMap((note) => wrap(printable(note), section.title ? "  " : "")),
      ]).join("\n"),
    )
    .join("\n\n");
}

function tableLines(section: Section): string[] {
  const { header, textColumns } = section;
  const rows = indentedRows(section, "  ");
  const columns = (rows[0] ?? []).map((_, index) => {
    const isText = index < textColumns;
    const cells = rows.map((row) => printable(row[index]));
    const column = isText ? cells : alignPoints(cells);
    if (header) column.unshift(printable(header[index]));
    const width = Math.min(widest(column), WIDEST_PADDING);
    if (header) column.splice(1, 0, "-".repeat(width));
    return column.map((cell) => (isText ? cell + padding(cell, width) : padding(cell, width) + cell));
  });
  return (columns[0] ?? []).map((_, line) => `  ${columns.map((column) => column[line]).join("  ")}`.trimEnd());
}

/** Pads numbers on the right, so that their decimal points line up once they are flush right. */
function alignPoints(cells: string[]): string[] {
  const tails = cells.map((cell) => /[.(].*/.exec(cell)?.[0] ?? "");
  const width = widest(tails);
  return cells.map((cell, row) => cell + padding(tails[row], width));
}

function widest(cells: string[]): number {
  return Math.max(...cells.map(cellWidth));
}

function padding(cell: string, width: number): string {
  return " ".repeat(Math.max(0, width - cellWidth(cell)));
}

function wrap(text: string, indent: string): string[] {
  const lines: string[] = [];
  // `p < 0.001` and `sex = male` stay on one line.
  for (const word of text.split(/(?<! [=<>]) (?![=<>] )/)) {
    const last = lines.length - 1;
    if (last >= 0 && cellWidth(`${lines[last]} ${word}`) <= NOTE_WIDTH) lines[last] += ` ${word}`;
    else lines.push(indent + word);
  }
  return lines;
}
