import { refuseOption } from "../../core/error.js";
import type { Traced } from "../plots/trace.js";
import { composeReport, type ReportOptions } from "./document.js";
import { htmlPaper, htmlReport } from "./html.js";
import { markdownReport, markdownSections } from "./markdown.js";
import type { Data } from "./observations.js";

/**
 * One self-contained page: the warnings, the table for a paper, a sentence for each effect, the plots and all tables.
 * `data` is what the model was fitted to. Without it there are no crude estimates, and no plots of rows.
 */
export async function reportHtml(model: Traced, data?: Data, options?: ReportOptions): Promise<string> {
  return htmlReport(await composeReport(model, data, options));
}

/** What `reportHtml` gives, without the plots, as Markdown. */
export async function reportMarkdown(model: Traced, data?: Data, options?: ReportOptions): Promise<string> {
  return markdownReport(await composeReport(model, data, options));
}

/** The report's table of counts and of crude and adjusted effects, as Markdown and as HTML that pastes into Word. */
export async function paperTable(
  model: Traced,
  data?: Data,
  options?: Omit<ReportOptions, "title">,
): Promise<{ html: string; markdown: string }> {
  if ((options as ReportOptions | undefined)?.title !== undefined) {
    refuseOption("Option title is for a whole report; leave it out.");
  }
  const { paper } = await composeReport(model, data, options);
  if (paper.length === 0) refuseOption("The model has no slopes to list, the words of text() aside. Add a predictor.");
  return { html: htmlPaper(paper), markdown: `${markdownSections(paper)}\n` };
}
