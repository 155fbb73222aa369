import type { Diagnostic } from "fastlogit";
import { type Client, Refused } from "../client.js";
import { byId } from "../dom.js";
import type { Refusal } from "../messages.js";
import { type Fixer, noticeOf } from "../notice.js";
import type { Column, Data } from "../protocol.js";
import { TaskBar } from "../task-bar.js";
import type { ReadingForm } from "./reading-form.js";

/** The most columns whose faults are listed. A fit names any other that it uses. */
const MOST_FAULTS = 5;

/** The open file: reads it as the reading form says, and tells what came of that. */
export class FileCard {
  private readonly bar: TaskBar;
  private source: { id: number; file: File } | undefined;
  /** The columns of the last read, whose own types and codes the next one gets. */
  private names: string[] = [];

  constructor(
    private readonly client: Client,
    private readonly form: ReadingForm,
    private readonly fixer: Fixer,
  ) {
    this.bar = new TaskBar(byId("read-task"), client, byId("file"), fixer);
  }

  /** Takes a file in place of the one before, whose reading options hold only for a file of the same name. */
  take(file: File, ignored: readonly File[]): void {
    if (file.name !== this.source?.file.name) this.form.reset();
    this.source = { id: (this.source?.id ?? 0) + 1, file };
    byId("file-summary").textContent = file.name;
    byId("faults").replaceChildren();
    const others = ignored.map(({ name }) => name).join(", ");
    byId("ignored").textContent = others && `One file is analysed at a time, so these were not opened: ${others}.`;
  }

  /** Reads the file. It gives nothing if that was refused or cancelled. */
  read(): Promise<Data | undefined> {
    return this.bar.run("Reading", async () => {
      try {
        const before = JSON.stringify(this.request());
        let data = await this.readOnce();
        // The user may have made choices for columns that only this read has shown.
        if (JSON.stringify(this.request()) !== before) data = await this.readOnce();
        this.describe(data);
        return data;
      } catch (error) {
        if (error instanceof Refused) this.explain(error.refusal);
        throw error;
      }
    });
  }

  private request(): Pick<Data, "source" | "cleaning"> {
    const source = { ...(this.source as Data["source"]), reading: this.form.reading(this.names) };
    return { source, cleaning: this.form.cleaning(this.names) };
  }

  private async readOnce(): Promise<Data> {
    const request = this.request();
    const data = { ...request, ...(await this.client.run("read", request)) };
    this.names = data.columns.map(({ name }) => name);
    return data;
  }

  private describe({ source, rows, columns, notes }: Data): void {
    const count = (value: number): string => value.toLocaleString("en");
    byId("file-summary").textContent = `${source.file.name}: ${count(rows)} rows, ${count(columns.length)} columns`;
    const faults = faultsOf(columns);
    byId("faults").replaceChildren(...[...faults, ...notes].map((one) => noticeOf(one, "warning", this.fixer)));
    this.form.point(faults);
  }

  private explain(refusal: Refusal): void {
    byId("file-summary").textContent = this.source?.file.name ?? "";
    byId("faults").replaceChildren();
    if (refusal.sheets) this.form.offerSheets(refusal.sheets);
    this.form.point([refusal]);
  }
}

function faultsOf(columns: readonly Column[]): Diagnostic[] {
  const faults = columns.flatMap(({ diagnostic }) => diagnostic ?? []);
  if (faults.length <= MOST_FAULTS + 1) return faults;
  const rest = `${faults.length - MOST_FAULTS} more columns are unclear too. “Missing codes” applies to all columns at once.`;
  return [...faults.slice(0, MOST_FAULTS), { problem: [rest], remedies: [] }];
}
