import { Client, Refused } from "../client.js";
import { button, byId } from "../dom.js";
import { EXAMPLES } from "../examples.js";
import type { Analysis, Data } from "../protocol.js";
import { TaskBar } from "../task-bar.js";
import { ModelForm } from "./model-form.js";
import { ReadingForm } from "./reading-form.js";
import { clearResult, markOutdated, showResult } from "./result.js";

/** The first view: from a file, through the choice of a model, to its report. */
export class AnalysisView {
  private readonly client = new Client();
  private readonly readBar = new TaskBar(byId("read-task"), this.client, byId("file"));
  private readonly fitBar = new TaskBar(byId("fit-task"), this.client, byId("fit"));
  private readonly reading = new ReadingForm(() => this.read());
  private readonly form = new ModelForm(
    (analysis) => this.fit(analysis),
    () => {
      this.changes++;
      markOutdated();
    },
  );
  private file: File | undefined;
  private reads = 0;
  private changes = 0;

  /** `onData` hears of each file that has been read. */
  constructor(private readonly onData: (data: Data) => void) {
    const input = byId<HTMLInputElement>("file");
    input.onchange = () => {
      if (input.files?.[0]) this.open(input.files[0]);
      // Otherwise choosing the same file again, after correcting it, would be no change.
      input.value = "";
    };
    byId("examples").append(...EXAMPLES.map(({ title, file }) => button(title, () => this.open(file))));
  }

  /** Reads a file in place of the one before. */
  open(file: File): void {
    this.file = file;
    this.reading.reset();
    this.read();
  }

  private async read(): Promise<void> {
    if (!this.file) return;
    const source = { id: ++this.reads, file: this.file, reading: this.reading.options };
    const { name } = source.file;
    this.form.set(undefined);
    clearResult();
    byId("file-summary").textContent = name;
    let unsettled: readonly string[] = [];
    const content = await this.readBar.run("Reading", () =>
      this.client.run("read", source).catch((error: unknown) => {
        if (error instanceof Refused && error.sheets.length > 0) this.reading.offerSheets(error.sheets);
        if (error instanceof Refused) unsettled = error.options;
        throw error;
      }),
    );
    const data = content && { ...content, source };
    if (source.id !== this.reads) return;
    this.fitBar.refuse("");
    this.reading.show(unsettled, data?.columns ?? []);
    if (!data) return;
    byId("file-summary").textContent =
      `${name}: ${data.rows.toLocaleString("en")} rows, ${data.columns.length.toLocaleString("en")} columns`;
    this.form.set(data);
    this.onData(data);
  }

  private async fit(analysis: Analysis): Promise<void> {
    const changes = this.changes;
    const report = await this.fitBar.run("Fitting", (onProgress) => this.client.run("analyse", analysis, onProgress));
    if (!report) return;
    showResult(analysis, report);
    if (changes !== this.changes) markOutdated();
  }
}
