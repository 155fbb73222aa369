// The jobs of the first view.

import { reportDocx, reportHtml, reportMarkdown } from "fastlogit/report";
import type { Analysis, Controls, Data, Notice } from "../protocol.js";
import { vocabularyOf } from "../vocabulary.js";
import { type CaseField, caseFieldsOf } from "./case.js";
import { factsOf } from "./columns.js";
import { fitted, type OnProgress } from "./models.js";
import { noticesOf } from "./notices.js";
import { tableOf } from "./tables.js";

/** An analysis, and the controls that its report's warnings name. */
export interface ReportRequest {
  analysis: Analysis;
  controls: Controls;
}

/** What the page shows of a fit. */
export interface Report {
  html: string;
  warnings: Notice[];
  caseFields: CaseField[];
}

/** Reads a file, and describes its columns. */
export async function read({ source, cleaning }: Pick<Data, "source" | "cleaning">): Promise<Omit<Data, "source">> {
  const table = await tableOf(source);
  const { rows, names, weights, notes } = table;
  const columns = names.map((name) => factsOf(table, name, cleaning).column);
  return { cleaning, rows, columns, weights, notes: noticesOf(notes) };
}

/** Fits, and writes the report. */
export async function analyse({ analysis, controls }: ReportRequest, onProgress: OnProgress): Promise<Report> {
  const { model, validation, table } = await fitted(analysis, onProgress);
  onProgress({ stage: "report", iteration: 0, objective: undefined, fraction: 0 });
  return {
    html: await reportHtml(model, table, { validation, vocabulary: vocabularyOf(controls) }),
    warnings: noticesOf([...model.summary().warnings, ...(validation?.warnings ?? [])]),
    caseFields: caseFieldsOf(model, table, analysis),
  };
}

/** A file of a fit that the page does not show, and so writes only when it is asked for. */
export async function write(
  { analysis, controls, format }: ReportRequest & { format: "md" | "docx" | "json" },
  onProgress: OnProgress,
): Promise<string | Uint8Array> {
  const { model, validation, table } = await fitted(analysis, onProgress);
  if (format === "json") return `${JSON.stringify(model)}\n`;
  const writeReport = format === "md" ? reportMarkdown : reportDocx;
  return writeReport(model, table, { validation, vocabulary: vocabularyOf(controls) });
}
