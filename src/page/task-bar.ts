import type { Progress } from "fastlogit";
import { Cancelled, type Client } from "./client.js";
import { button, create } from "./dom.js";

/** Shows how one task at a time is doing: its progress, a button that cancels it, and why it failed. */
export class TaskBar {
  private readonly status = create("span", { role: "status" });
  private readonly progress = create("progress", { hidden: true, ariaLabel: "Progress" });
  private readonly alert = create("p", { role: "alert", className: "refusal" });
  private readonly cancel: HTMLButtonElement;
  private turn = 0;

  /** `home` gets the focus if the cancel button has it when it goes away. */
  constructor(
    box: HTMLElement,
    private readonly client: Client,
    private readonly home: HTMLElement,
  ) {
    this.cancel = button("Cancel", () => client.cancel());
    this.cancel.hidden = true;
    box.append(create("div", { className: "actions" }, this.progress, this.cancel, this.status), this.alert);
  }

  /** Runs a task in place of any other. It gives nothing if it was refused or cancelled. */
  async run<T>(doing: string, task: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T | undefined> {
    this.client.cancel();
    const turn = ++this.turn;
    this.show(`${doing}…`, "", true);
    try {
      const result = await task(({ fraction }) => {
        this.progress.value = fraction;
      });
      this.show("", "");
      return result;
    } catch (error) {
      if (turn !== this.turn) return undefined;
      if (error instanceof Cancelled) this.show("Cancelled.", "");
      else this.refuse((error as Error).message);
      return undefined;
    }
  }

  /** Says why something cannot be done. An empty text clears the bar. */
  refuse(message: string): void {
    this.show("", message);
  }

  private show(status: string, refusal: string, isBusy = false): void {
    if (document.activeElement === this.cancel) this.home.focus();
    this.status.textContent = status;
    this.alert.textContent = refusal;
    this.progress.removeAttribute("value");
    this.progress.hidden = this.cancel.hidden = !isBusy;
  }
}
