// A report as GitHub's Markdown, which has no way to hold a picture.

import { present } from "../../core/present.js";
import { printable } from "../../core/wording.js";
import { indentedRows, type Section } from "../tables/section.js";
import type { Part, Report } from "./parts.js";

/** What could begin emphasis, code, a link, mathematics, an entity or a new cell. An underscore within a word cannot. */
const ACTIVE = /[\\`*[\]|~&$@#^{]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu;

/** Text that stays text within a line of Markdown. */
function escapeMarkdown(text: string): string {
  return printable(text)
    .replace(ACTIVE, "\\$&")
    .replace(/<(?![\d ])/g, "&lt;");
}

/** Text at the start of a line must not begin a list, a quotation or a rule either. */
function paragraph(text: string): string {
  return escapeMarkdown(text.trim()).replace(/^[-+>=:]|(?<=^\d+)[.)](?= |$)/, "\\$&");
}

function list(items: readonly string[]): string {
  return items.map((item) => `- ${paragraph(item)}`).join("\n");
}

function table(section: Section): string {
  const { header, textColumns } = section;
  // Markdown drops plain spaces at the start of a cell, but keeps an em space.
  const rows = indentedRows(section, "\u2003");
  if (rows.length === 0) return "";
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  return [
    line((header ?? rows[0].map(() => "")).map(escapeMarkdown)),
    line(rows[0].map((_, column) => (column < textColumns ? "---" : "---:"))),
    ...rows.map((cells) => line(cells.map(escapeMarkdown))),
  ].join("\n");
}

/** Sections, each under a heading of the third level. */
export function markdownSections(sections: readonly Section[]): string {
  const blocks = sections.flatMap((section) => [
    section.title && `### ${escapeMarkdown(section.title)}`,
    table(section),
    ...section.notes.map(paragraph),
  ]);
  return present(blocks).join("\n\n");
}

function blocksOf(part: Part): string[] {
  if (part.kind === "plots") return [];
  const body =
    "sections" in part ? [markdownSections(part.sections)] : [...part.paragraphs.map(paragraph), list(part.items)];
  return present([part.heading && `## ${escapeMarkdown(part.heading)}`, ...body]);
}

/** The whole report, without its plots. */
export function markdownReport({ title, parts }: Report): string {
  return `${[`# ${escapeMarkdown(title)}`, ...parts.flatMap(blocksOf)].join("\n\n")}\n`;
}
