import type { Diagnostic, Progress } from "fastlogit";
import { Cancelled, type Client, Refused } from "./client.js";
import { button, create } from "./dom.js";
import { type Fixer, noticeOf } from "./notice.js";

/** What the user is told of each stage that a job may report. */
const STAGE_NAMES: Record<string, string> = {
  "cross-validation": "Choosing the penalty",
  fit: "Fitting",
  profile: "Profiling the likelihood",
  inference: "Computing standard errors and tests",
  validation: "Validating",
  report: "Writing the report",
};

/** Shows how one task at a time is doing: its progress, a button that cancels it, and why it failed. */
export class TaskBar {
  private readonly status = create("span", { role: "status" });
  private readonly progress = create("progress", { hidden: true, ariaLabel: "Progress" });
  private readonly alert = create("div", { role: "alert" });
  private readonly cancel: HTMLButtonElement;
  private turn = 0;

  /** `home` gets the focus if a button of the bar has it when it goes away. `fixer` applies a refusal's fixes. */
  constructor(
    private readonly box: HTMLElement,
    private readonly client: Client,
    private readonly home: HTMLElement,
    private readonly fixer?: Fixer,
  ) {
    this.cancel = button("Cancel", () => client.cancel());
    this.cancel.hidden = true;
    box.append(create("div", { className: "task" }, this.status, this.cancel, this.progress), this.alert);
  }

  /**
   * Runs a task in place of any other. It gives nothing if it was refused or cancelled. Each of the `stages` has an equal
   * part of the bar, which never runs back.
   */
  async run<T>(
    doing: string,
    task: (onProgress: (progress: Progress) => void) => Promise<T>,
    stages = ["fit"],
  ): Promise<T | undefined> {
    this.client.cancel();
    const turn = ++this.turn;
    this.show(`${doing}…`, true);
    try {
      const result = await task((progress) => this.advance(progress, stages));
      this.show("");
      return result;
    } catch (error) {
      if (turn !== this.turn) return undefined;
      if (error instanceof Cancelled) this.show("Cancelled.");
      else this.refuse(error instanceof Refused ? error.refusal : (error as Error).message);
      return undefined;
    }
  }

  /** Says why something cannot be done, where the user can see it. */
  refuse(reason: string | Diagnostic): void {
    this.show("");
    const diagnostic = typeof reason === "string" ? { problem: [reason], remedies: [] } : reason;
    this.alert.append(noticeOf(diagnostic, "refusal", this.fixer));
    this.alert.scrollIntoView({ block: "nearest" });
  }

  /** Takes away what the last task left. One that is running goes on. */
  clear(): void {
    if (this.progress.hidden) this.show("");
  }

  private advance({ stage, fraction }: Progress, stages: string[]): void {
    const index = stages.indexOf(stage);
    const done = (index + fraction) / stages.length;
    // A search for a penalty begins with a small fit, which is not the later stage of that name.
    const isEarly = index > 0 && !this.progress.hasAttribute("value");
    if (index < 0 || isEarly || done < this.progress.value) return;
    this.progress.value = done;
    const status = `Step ${index + 1} of ${stages.length}: ${STAGE_NAMES[stage]}…`;
    // A screen reader would repeat the same words.
    if (stages.length > 1 && this.status.textContent !== status) this.status.textContent = status;
  }

  private show(status: string, isBusy = false): void {
    if (this.box.contains(document.activeElement)) this.home.focus();
    this.status.textContent = status;
    this.alert.replaceChildren();
    this.progress.removeAttribute("value");
    this.progress.hidden = this.cancel.hidden = !isBusy;
  }
}
