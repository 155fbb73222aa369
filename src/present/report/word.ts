// A report as a Word file, without its plots. Import this file on demand only, since the library is large.

import {
  AlignmentType,
  BorderStyle,
  Document,
  HeadingLevel,
  Packer,
  PageOrientation,
  Paragraph,
  Table,
  TableBorders,
  TableCell,
  TableLayoutType,
  TableRow,
  VerticalAlignTable,
  WidthType,
} from "docx";
import { sum } from "../../core/vectors.js";
import { xmlCharacters } from "../svg/markup.js";
import { FONT_SIZE, widest } from "../svg/text.js";
import type { Section } from "../tables/section.js";
import { keepTestsWhole, unbroken } from "./breaks.js";
import type { Part, Report } from "./parts.js";

/** Lengths are in twips, twenty to a point. The page is A4, with margins of 2 cm. */
const PAGE = { short: 11906, long: 16838, margin: 1134 };
const CELL_MARGIN = 80;
const INDENT = 200;

/** In half points. */
const TABLE_FONT = 19;

/** Times New Roman is this much narrower than the font that `widest` allows for. */
const SERIF_WIDTH = 0.88;

/** Columns take this much more where there is room, which also allows for a reader who lacks the font. */
const MOST_STRETCH = 1.4;

/** A table with more rows than this may break across pages. */
const MOST_ROWS_KEPT_TOGETHER = 30;

const RULE = { style: BorderStyle.SINGLE, size: 6, color: "000000" };

const heading = (size: number, before: number) => ({
  run: { size, bold: true, color: "000000" },
  paragraph: { keepNext: true, spacing: { before, after: 100 } },
});

const STYLES = {
  default: {
    document: { run: { font: "Times New Roman", size: 22 }, paragraph: { spacing: { after: 120 } } },
    title: heading(32, 0),
    heading1: heading(26, 320),
    heading2: heading(22, 240),
  },
  paragraphStyles: [
    {
      id: "TableText",
      name: "Table Text",
      run: { size: TABLE_FONT },
      paragraph: { spacing: { before: 25, after: 25 } },
    },
    { id: "TableNote", name: "Table Note", run: { size: 18 }, paragraph: { spacing: { before: 80, after: 80 } } },
  ],
};

type Block = Paragraph | Table;

/** The cells as they are set, with the header first. */
function cellsOf({ header, rows, textColumns }: Section): string[][] {
  return [...(header ? [header] : []), ...rows].map((cells) =>
    cells.map((cell, column) => xmlCharacters(column < textColumns ? cell : unbroken(cell))),
  );
}

/** For each column: the width in which only its heading wraps, and that in which no word is broken. */
function columnWidths(section: Section): { wanted: number; least: number }[] {
  const cells = cellsOf(section);
  const twips = (texts: string[]): number =>
    Math.ceil((10 * TABLE_FONT * SERIF_WIDTH * widest(texts)) / FONT_SIZE) + 2 * CELL_MARGIN;
  return cells[0].map((_, index) => {
    const column = cells.map((row) => row[index]);
    const indent = index === 0 && section.indented ? INDENT : 0;
    const least = twips(column.flatMap((cell) => cell.split(" "))) + indent;
    return { least, wanted: Math.max(least, twips(section.header ? column.slice(1) : column) + indent) };
  });
}

/** A table that is too wide wraps its columns of words first, and then its numbers. */
function fittedWidths(section: Section, room: number): number[] {
  const columns = columnWidths(section);
  let widths = columns.map(({ wanted }) => wanted);
  for (const wrapped of [section.textColumns, columns.length]) {
    const slack = widths.map((width, index) => (index < wrapped ? width - columns[index].least : 0));
    const share = Math.max(0, Math.min(1, (sum(widths) - room) / (sum(slack) || 1)));
    widths = widths.map((width, index) => width - share * slack[index]);
  }
  return widths.map((width) => Math.floor(width * Math.min(MOST_STRETCH, room / sum(widths))));
}

/** Rules above and below the header, and below the last row. */
function tableOf(section: Section, room: number): Table {
  const cells = cellsOf(section);
  const widths = fittedWidths(section, room);
  const rows = cells.map((texts, row) => {
    const isHeader = row === 0 && !!section.header;
    const isLast = row === cells.length - 1;
    const keepNext = isLast ? section.notes.length > 0 : isHeader || cells.length <= MOST_ROWS_KEPT_TOGETHER;
    const children = texts.map((text, column) => {
      const alignment = column < section.textColumns ? AlignmentType.LEFT : AlignmentType.RIGHT;
      const indent = { left: column === 0 && section.indented?.[row - 1] ? INDENT : 0 };
      return new TableCell({
        children: [new Paragraph({ text, style: "TableText", alignment, indent, keepNext })],
        width: { size: widths[column], type: WidthType.DXA },
        verticalAlign: isHeader ? VerticalAlignTable.BOTTOM : VerticalAlignTable.TOP,
        borders: { ...(row === 0 && { top: RULE }), ...((isHeader || isLast) && { bottom: RULE }) },
      });
    });
    return new TableRow({ children, cantSplit: true, ...(isHeader && { tableHeader: true }) });
  });
  return new Table({
    rows,
    columnWidths: widths,
    width: { size: sum(widths), type: WidthType.DXA },
    layout: TableLayoutType.FIXED,
    borders: TableBorders.NONE,
    margins: { left: CELL_MARGIN, right: CELL_MARGIN },
  });
}

function paragraph(text: string, options: Exclude<ConstructorParameters<typeof Paragraph>[0], string> = {}): Paragraph {
  return new Paragraph({ text: xmlCharacters(keepTestsWhole(text)), ...options });
}

function sectionBlocks(section: Section, room: number): Block[] {
  const { title, rows, notes } = section;
  return [
    ...(title ? [paragraph(title, { heading: HeadingLevel.HEADING_2 })] : []),
    ...(rows.length > 0 ? [tableOf(section, room)] : []),
    ...(notes.length > 0 ? [paragraph(notes.join(" "), { style: "TableNote" })] : []),
  ];
}

function partBlocks(part: Part, room: number): Block[] {
  if (part.kind === "plots") return [];
  const title = part.heading ? [paragraph(part.heading, { heading: HeadingLevel.HEADING_1 })] : [];
  if ("sections" in part) return [...title, ...part.sections.flatMap((section) => sectionBlocks(section, room))];
  const items = part.items.map((item) => paragraph(item, { bullet: { level: 0 } }));
  return [...title, ...part.paragraphs.map((text) => paragraph(text)), ...items];
}

/** Whether a table for a paper would have to wrap its numbers on an upright page. */
function needsLandscape(part: Part): boolean {
  if (part.kind !== "paper") return false;
  const widthOf = (section: Section): number =>
    sum(columnWidths(section).map(({ least, wanted }, k) => (k < section.textColumns ? (least + wanted) / 2 : wanted)));
  return part.sections.some((section) => section.rows.length > 0 && widthOf(section) > PAGE.short - 2 * PAGE.margin);
}

/** The bytes of a `.docx` file. Up to the last wide table for a paper, its pages are turned on their side. */
export async function wordReport({ title, parts }: Report): Promise<Uint8Array<ArrayBuffer>> {
  const { short, long, margin } = PAGE;
  const turned = parts.findLastIndex(needsLandscape) + 1;
  const runs = [
    { orientation: PageOrientation.LANDSCAPE, width: long, parts: parts.slice(0, turned) },
    { orientation: PageOrientation.PORTRAIT, width: short, parts: parts.slice(turned) },
  ].filter((run) => run.parts.length > 0);
  const margins = { top: margin, right: margin, bottom: margin, left: margin };
  const sections = runs.map(({ orientation, width, parts }, k) => ({
    properties: { page: { size: { width: short, height: long, orientation }, margin: margins } },
    children: [
      ...(k === 0 ? [paragraph(title, { heading: HeadingLevel.TITLE })] : []),
      ...parts.flatMap((part) => partBlocks(part, width - 2 * margin)),
    ],
  }));
  const about = { title: xmlCharacters(title), creator: "fastlogit", lastModifiedBy: "fastlogit" };
  return new Uint8Array(await Packer.toArrayBuffer(new Document({ ...about, styles: STYLES, sections })));
}
