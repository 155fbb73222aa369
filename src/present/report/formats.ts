import { htmlReport } from "./html.js";
import { markdownReport } from "./markdown.js";
import type { Report } from "./parts.js";

/** The ways to write a report. */
export const FORMATS = {
  html: htmlReport,
  markdown: markdownReport,
  docx: async (report: Report): Promise<Uint8Array<ArrayBuffer>> => (await import("./word.js")).wordReport(report),
};
