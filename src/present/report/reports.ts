import { refuseOption } from "../../core/error.js";
import { omitOption, option, phrase } from "../../core/wording.js";
import type { Data } from "../inputs/observations.js";
import type { Traced } from "../inputs/predictor.js";
import { refuseWithoutEffects } from "../inputs/view.js";
import { composeReport, type ReportOptions } from "./document.js";
import { FORMATS } from "./formats.js";
import { htmlPaper, htmlReport } from "./html.js";
import { markdownReport, markdownSections } from "./markdown.js";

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

/** What `reportHtml` gives, without the plots, as the bytes of a Word file. */
export async function reportDocx(
  model: Traced,
  data?: Data,
  options?: ReportOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  return FORMATS.docx(await composeReport(model, data, options));
}

/** The report's table of counts and of crude and adjusted effects, as Markdown and as HTML that pastes into Word. */
export async function paperTable(
  model: Traced,
  data?: Data,
  options?: Omit<ReportOptions, "title">,
): Promise<{ html: string; markdown: string }> {
  if ((options as ReportOptions | undefined)?.title !== undefined) {
    refuseOption(phrase`Option ${option("title")} is for a whole report.`, omitOption("title"));
  }
  const { parts } = await composeReport(model, data, options);
  const paper = parts.flatMap((part) => (part.kind === "paper" ? part.sections : []));
  if (paper.length === 0) refuseWithoutEffects();
  return { html: htmlPaper(paper), markdown: `${markdownSections(paper)}\n` };
}
