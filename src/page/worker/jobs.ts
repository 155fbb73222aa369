import { fit, type Progress } from "fastlogit";
import { reportHtml, reportMarkdown } from "fastlogit/report";
import type { Analysis, Data, Source } from "../protocol.js";
import { ascend, draw } from "./ascent.js";
import { describeColumn } from "./columns.js";
import { tableOf } from "./tables.js";

/** The three files that a fit gives. */
export interface Report {
  html: string;
  markdown: string;
  model: string;
}

async function read(source: Source): Promise<Omit<Data, "source">> {
  const table = await tableOf(source);
  return { rows: table.rows, columns: table.names.map((name) => describeColumn(table, name)) };
}

async function analyse(
  { source, formula, options }: Analysis,
  onProgress: (progress: Progress) => void,
): Promise<Report> {
  const table = await tableOf(source);
  const model = await fit(formula, table, { ...options, onProgress });
  return {
    html: await reportHtml(model, table),
    markdown: await reportMarkdown(model, table),
    model: JSON.stringify(model),
  };
}

/** All that the page asks of its worker. The rows stay there. */
export const jobs = { read, analyse, ascend, draw };

/** The jobs' signatures, for the page's side. */
export type Jobs = typeof jobs;
