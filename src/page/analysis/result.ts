import type { Client } from "../client.js";
import { showCommand } from "../command-box.js";
import { byId, download } from "../dom.js";
import { exampleOf } from "../examples.js";
import { type Fixer, noticeOf } from "../notice.js";
import { TaskBar } from "../task-bar.js";
import type { Report, ReportRequest } from "../worker/analysis.js";
import { CaseForm } from "./case-form.js";
import { offerPlots } from "./plot-files.js";
import { frameOf } from "./report-frame.js";

/** The files that the worker writes on request, by their button. */
const FILES = {
  "save-word": ["report", "docx"],
  "save-markdown": ["report", "md"],
  "save-model": ["model", "json"],
} as const;

/** A fit's warnings, report, downloads and command. */
export class Result {
  private readonly card = byId("result");
  private readonly bar: TaskBar;
  private readonly caseForm: CaseForm;
  private fits = 0;

  constructor(
    private readonly client: Client,
    private readonly fixer: Fixer,
  ) {
    this.bar = new TaskBar(byId("save-task"), client, byId("result-title"));
    this.caseForm = new CaseForm(client);
  }

  show(request: ReportRequest, { html, warnings, caseFields }: Report): void {
    const { file } = request.analysis.source;
    const stem = file.name.replace(/\.[^.]*$/, "");
    byId("save-html").onclick = () => download(`${stem}-report.html`, html);
    for (const [id, [name, format]] of Object.entries(FILES)) {
      byId(id).onclick = async () => {
        const content = await this.bar.run("Writing", () => this.client.run("write", { ...request, format }));
        if (content) download(`${stem}-${name}.${format}`, content as BlobPart);
      };
    }
    offerPlots(html, stem, this.bar);
    this.caseForm.show(request.analysis, caseFields);
    this.bar.clear();
    byId("warnings").replaceChildren(...warnings.map((warning) => noticeOf(warning, "warning", this.fixer)));
    showCommand(byId("fit-command"), request.analysis, exampleOf(file) !== undefined);
    byId("report").replaceChildren(frameOf(html));
    byId("outdated").hidden = true;
    this.card.hidden = false;
    byId("result-title").focus();
  }

  /** Keeps the last result from being used during a fit, which any other job would end. */
  async whileBusy<T>(fit: () => Promise<T>): Promise<T> {
    this.fits++;
    this.card.inert = true;
    const result = await fit();
    this.card.inert = --this.fits > 0;
    return result;
  }

  /** Says that the form no longer matches the report. */
  markOutdated(): void {
    byId("outdated").hidden = false;
  }

  /** Takes away the report of a file that is no longer open. */
  clear(): void {
    byId("report").replaceChildren();
    this.card.hidden = true;
  }
}
