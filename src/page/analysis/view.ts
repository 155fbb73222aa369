import { Client } from "../client.js";
import { controlsIn } from "../controls.js";
import { button, byId } from "../dom.js";
import { EXAMPLES, exampleOf } from "../examples.js";
import type { Analysis, Column, Data } from "../protocol.js";
import { TaskBar } from "../task-bar.js";
import { Choices } from "./choices.js";
import { showData } from "./data-view.js";
import { FileCard } from "./file-card.js";
import { formFixer } from "./form-fixer.js";
import { ModelForm } from "./model-form.js";
import { ReadingForm } from "./reading-form.js";
import { Result } from "./result.js";
import { blameTypedFields, checkFactors } from "./slips.js";
import { columnsMentioned, type FormContent, specificationOf } from "./specification.js";

/** The most columns that the page lists. Others can still be written among the further terms. */
const MOST_COLUMNS = 1000;

/** The first view: from a file, through the choice of a model, to its report. */
export class AnalysisView {
  private readonly client = new Client();
  private readonly choices = new Choices();
  private readonly reading = new ReadingForm(this.choices, () => this.read());
  private readonly form = new ModelForm(
    this.choices,
    () => this.fit(),
    () => this.changed(),
  );
  /** A fix from a fit's refusal or warning is followed by another fit. One from reading the file is not. */
  private readonly fitFixer = formFixer(this.form, this.reading, () => this.fit());
  private readonly card = new FileCard(this.client, this.reading, formFixer(this.form, this.reading));
  private readonly fitBar = new TaskBar(byId("fit-task"), this.client, byId("fit"), this.fitFixer);
  private readonly result = new Result(this.client, this.fitFixer);
  private data: Promise<Data | undefined> = Promise.resolve(undefined);
  private isNewFile = false;
  private changes = 0;
  /** The number of changes that the running fit has seen, if one is running. */
  private running: number | undefined;

  /** `onData` hears of each file that has been read. */
  constructor(private readonly onData: (data: Data) => void) {
    this.client.prepare();
    const input = byId<HTMLInputElement>("file");
    input.onchange = () => {
      if (input.files?.[0]) this.open(input.files[0]);
      // Otherwise choosing the same file again, after correcting it, would be no change.
      input.value = "";
    };
    byId("examples").append(...EXAMPLES.map(({ title, file }) => button(title, () => this.open(file))));
    byId("data").onchange = () => this.read();
  }

  /** Reads a file in place of the one before. The user is told of others that came with it. */
  open(file: File, ignored: readonly File[] = []): void {
    if (exampleOf(file)) this.choices.clear();
    this.isNewFile = true;
    this.card.take(file, ignored);
    this.hideData();
    this.result.clear();
    this.read();
  }

  private changed(): void {
    this.changes++;
    this.fitBar.clear();
    this.result.markOutdated();
  }

  private read(): void {
    this.changed();
    const reading = this.card.read().then((data) => {
      if (reading !== this.data) return undefined;
      if (data) this.show(data);
      else this.hideData();
      return data;
    });
    this.data = reading;
  }

  private hideData(): void {
    this.form.hide();
    byId("data").hidden = true;
    byId("no-result").hidden = false;
  }

  private show(data: Data): void {
    const columns = listed(data.columns);
    const unlisted = data.columns.length - columns.length;
    const example = exampleOf(data.source.file);
    if (this.isNewFile) {
      if (example || !this.form.suits(columns)) this.form.reset(columns, example);
      byId<HTMLDetailsElement>("data").open = true;
    }
    this.isNewFile = false;
    this.fitBar.clear();
    this.form.show(columns, data);
    byId("unlisted").textContent = unlisted > 0 ? `${unlisted} more columns are not listed, and not used.` : "";
    showData(columns, this.choices);
    byId("data").hidden = false;
    byId("no-result").hidden = true;
    this.onData(data);
  }

  private async fit(): Promise<void> {
    // Leaving a field to press the button may have begun another read.
    const data = await this.data;
    const content = data && this.form.content();
    const { changes } = this;
    if (!content || this.running === changes) return;
    this.running = changes;
    const shown = await this.result.whileBusy(() =>
      this.fitBar.run(
        "Fitting",
        async (onProgress) => {
          checkFactors(content.predictors);
          const request = { analysis: this.analysisOf(content, data), controls: controlsIn(byId("analysis")) };
          const job = this.client.run("analyse", request, onProgress);
          return { request, report: await job.catch((error) => blameTypedFields(error, content)) };
        },
        stagesOf(content),
      ),
    );
    if (this.running === changes) this.running = undefined;
    if (!shown) return;
    byId<HTMLDetailsElement>("data").open = false;
    this.result.show(shown.request, shown.report);
    if (changes !== this.changes) this.result.markOutdated();
  }

  private analysisOf(content: FormContent, data: Data): Analysis {
    const { formula, options, resamples, coded } = specificationOf(content, data);
    const names = data.columns.map(({ name }) => name);
    const { weights, cluster, surveyStrata, matched, random } = content.fields;
    const mentioned = columnsMentioned(names, formula, content);
    const cleaning = this.reading.cleaning(mentioned, [weights, cluster, surveyStrata, matched, random]);
    const source = { ...data.source, reading: this.reading.reading(names, coded) };
    return { source, formula, options: { ...options, ...cleaning }, resamples };
  }
}

/** The stages that the worker will report for a model, in order. */
function stagesOf({ fields: { penalty, interval, resamples } }: FormContent): string[] {
  const fitting = penalty ? ["cross-validation", "fit"] : ["fit", ...(interval ? ["profile"] : []), "inference"];
  return [...fitting, ...(resamples ? ["validation"] : []), "report"];
}

/** The first columns, and the last, which is often the outcome. */
function listed(columns: Column[]): Column[] {
  return columns.filter((_, index) => index < MOST_COLUMNS - 1 || index === columns.length - 1);
}
