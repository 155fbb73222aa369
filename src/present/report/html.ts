// A report as one page that needs no other file, and runs nothing.
import { element, escapeMarkup } from "../svg/markup.js";
import type { Section } from "../tables/section.js";
import { keepTestsWhole, unbroken } from "./breaks.js";
import { markdownSections } from "./markdown.js";
import type { Gallery, Part, Report } from "./parts.js";

const STYLE = `
body { margin: 0 auto; padding: 24px 20px 64px; max-width: 960px; background: #fff; color: #222;
  font: 15px/1.5 Helvetica, Arial, sans-serif; overflow-wrap: break-word }
h1 { font-size: 26px; line-height: 1.25 }
h2 { font-size: 19px; margin: 40px 0 12px; padding-bottom: 4px; border-bottom: 1px solid #ddd }
h3 { font-size: 15px; margin: 24px 0 6px }
h2, h3 { break-after: avoid }
li { margin: 6px 0 }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 3px 10px; vertical-align: top }
thead th { border-bottom: 1px solid #222; vertical-align: bottom }
.scroll, pre { overflow-x: auto }
/* A shadow at the right edge shows that a table goes on, until the white that scrolls with it covers that. */
.scroll { background: linear-gradient(to left, #fff 40%, #fff0) right / 40px 100% no-repeat local,
  linear-gradient(to left, #0004, #0000) right / 12px 100% no-repeat scroll }
.plain tbody tr:nth-child(even) { background: #f6f6f6 }
.plain td[align=right] { white-space: nowrap }
.note, summary { color: #555; font-size: 13px; margin: 6px 0 }
.warnings { margin: 24px 0; padding: 4px 16px; border-left: 4px solid #d55e00; background: #fdf3ec }
.warnings h2 { margin: 8px 0 0; border: 0; font-size: 16px }
.gallery { display: flex; flex-wrap: wrap; gap: 16px; align-items: flex-start }
.gallery > svg { max-width: 100%; height: auto; break-inside: avoid }
pre { padding: 12px; background: #f6f6f6; font-size: 12px }
.paper td:first-child { min-width: 7em }
.narrow { display: none }
@media screen and (max-width: 620px) { .narrow { display: block } .narrow + svg { display: none } }
@media print { body { max-width: none; padding: 0 } details { display: none } .scroll { overflow: visible } }
`;

const RULE = "1px solid #000";
const SERIF = "font-family:'Times New Roman',serif";

function text(name: string, content: string, className?: string): string {
  return element(name, { class: className }, escapeMarkup(content));
}

function list(items: readonly string[]): string {
  return element("ul", {}, ...items.map((item) => text("li", keepTestsWhole(item))));
}

/** A table. `styleOf` gives the style of a row's cells, with -1 for the header. */
function table({ header, rows, textColumns }: Section, styleOf?: (row: number, column: number) => string): string {
  const cellsOf = (cells: string[], row: number): string[] =>
    cells.map((cell, column) => {
      const scope = row < 0 ? "col" : undefined;
      const attributes = { scope, align: column < textColumns ? "left" : "right", style: styleOf?.(row, column) };
      return element(
        scope ? "th" : "td",
        attributes,
        escapeMarkup(styleOf && column >= textColumns ? unbroken(cell) : cell),
      );
    });
  return element(
    "table",
    { style: styleOf && "border-collapse:collapse" },
    header ? element("thead", {}, element("tr", {}, ...cellsOf(header, -1))) : "",
    element("tbody", {}, ...rows.map((cells, row) => `${element("tr", {}, ...cellsOf(cells, row))}\n`)),
  );
}

function plainSection(section: Section): string {
  const { title, rows, notes } = section;
  return [
    title ? text("h3", title) : "",
    rows.length > 0 ? element("div", { class: "scroll plain" }, table(section)) : "",
    ...notes.map((note) => text("p", note, "note")),
  ].join("\n");
}

/** A word processor drops the page's style sheet, so each cell carries its own rules and font. */
function paperSection(section: Section): string {
  const { title = "", rows, notes, indented } = section;
  const styleOf = (row: number, column: number): string => {
    const above = row < 0 ? `;border-top:${RULE}` : "";
    const below = row < 0 || row === rows.length - 1 ? `;border-bottom:${RULE}` : "";
    const indent = column === 0 && indented?.[row] ? " 2pt 16pt" : "";
    return `${SERIF};font-size:10.5pt;padding:2pt 4pt${indent}${above}${below}`;
  };
  const paragraph = (content: string, style: string): string =>
    element("p", { style: `${SERIF};${style}` }, escapeMarkup(content));
  return [
    title && paragraph(title, "font-size:11pt;font-weight:bold;margin:14pt 0 4pt"),
    element("div", { class: "scroll" }, table(section, styleOf)),
    paragraph(notes.join(" "), "font-size:9.5pt;margin:4pt 0"),
  ].join("\n");
}

function gallery({ title, notes, pictures, narrow }: Gallery): string {
  const remarks = notes.map((note) => text("p", note, "note"));
  const shown = narrow ? [narrow.replace("<svg", '<svg class="narrow"'), ...pictures] : pictures;
  return [text("h2", title), ...remarks, element("div", { class: "gallery" }, shown.join("\n"))].join("\n");
}

/** The paper's tables as a fragment of HTML that keeps its look in a word processor. */
export function htmlPaper(sections: readonly Section[]): string {
  return sections.map(paperSection).join("\n");
}

function paperBlocks(paper: Section[]): string[] {
  const source = markdownSections(paper).split("\n").map(escapeMarkup).join("\n");
  return [
    element("div", { class: "paper" }, htmlPaper(paper)),
    element(
      "details",
      {},
      text("summary", "Copy the table into Word as it is, or open it as Markdown"),
      element("pre", {}, source),
    ),
  ];
}

function blocksOf(part: Part): string[] {
  if (part.kind === "plots") return part.galleries().map(gallery);
  const title = part.heading ? [text("h2", part.heading)] : [];
  if ("sections" in part) {
    return [...title, ...(part.kind === "paper" ? paperBlocks(part.sections) : part.sections.map(plainSection))];
  }
  const paragraphs = part.paragraphs.map((paragraph) => text("p", keepTestsWhole(paragraph)));
  const blocks = [...title, ...paragraphs, ...(part.items.length > 0 ? [list(part.items)] : [])];
  return part.kind === "warnings" ? [element("section", { class: "warnings" }, ...blocks)] : blocks;
}

/** The whole page. */
export function htmlReport({ title, parts }: Report): string {
  const body = [text("h1", title), ...parts.flatMap(blocksOf)];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${text("title", title)}
<style>${STYLE}</style>
</head>
<body>
<main>
${body.join("\n")}
</main>
</body>
</html>
`;
}
