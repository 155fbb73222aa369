import type { FitOptions } from "fastlogit";
import { inFormula, isNameable } from "../../shell/column-names.js";
import { Cancelled, Client } from "../client.js";
import { showCommand } from "../command-box.js";
import { byId, create, namedValues, optionsOf, showField } from "../dom.js";
import { exampleOf, POINTS } from "../examples.js";
import type { Analysis, Data, Source } from "../protocol.js";
import { TaskBar } from "../task-bar.js";
import type { Frame } from "../worker/ascent.js";
import { METHODS, type Method } from "./methods.js";
import { Player } from "./player.js";

const EXAMPLE: Source = { id: 0, file: POINTS, reading: {} };
/** In less room than this, a picture is drawn at this width and scaled down. */
const LEAST_WIDTH = 320;

/** The second view: gradient ascent on two predictors, update by update. */
export class AscentView {
  private readonly form = byId<HTMLFormElement>("ascent-form");
  private readonly which = byId<HTMLSelectElement>("ascent-data");
  private readonly columns = ["ascent-outcome", "ascent-across", "ascent-up"].map((id) => byId<HTMLSelectElement>(id));
  private readonly client = new Client();
  private readonly bar = new TaskBar(byId("ascent-task"), this.client, byId("run"));
  private readonly player = new Player((frame) => this.draw(frame));
  private own: Source | undefined;
  private isCurrent = false;

  constructor() {
    byId("methods").onchange = () => this.takeMethod();
    this.form.onchange = () => this.form.requestSubmit();
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.run();
    };
    window.addEventListener("resize", () => byId("stage").offsetParent && this.player.redraw());
    this.takeMethod();
    this.showColumns();
  }

  /** Lets the user choose a file of their own, if it has two columns of numbers and one of two classes. */
  offer({ source, columns }: Data): void {
    const usable = columns.filter(({ name, diagnostic }) => isNameable(name) && !diagnostic);
    const outcomes = usable.filter(({ levels }) => levels?.length === 2).map(({ name }) => name);
    const numbers = usable
      .filter(({ name, kind }) => kind !== "text" && name !== outcomes.at(-1))
      .map(({ name }) => name);
    if (this.which.value === "own") this.isCurrent = false;
    this.own = outcomes.length > 0 && numbers.length > 1 && source.file !== POINTS ? source : undefined;
    this.which.length = 1;
    if (this.own) this.which.append(new Option(source.file.name, "own"));
    const [outcome, across, up] = this.columns;
    outcome.replaceChildren(...optionsOf(outcomes.reverse()));
    across.replaceChildren(...optionsOf(numbers));
    up.replaceChildren(...optionsOf(numbers));
    up.selectedIndex = 1;
    this.showColumns();
  }

  /** The first sight of the view starts a run, and leaving it pauses. */
  setVisible(isVisible: boolean): void {
    if (!isVisible) this.player.pause();
    else if (!this.isCurrent) this.run();
  }

  private get method(): Method {
    return METHODS[(byId("methods").querySelector(":checked") as HTMLInputElement).value];
  }

  private takeMethod(): void {
    const { account, options } = this.method;
    byId("method-account").textContent = account;
    for (const name of ["rate", "decay", "epochs"] as const)
      byId<HTMLInputElement>(name).value = `${options[name] ?? ""}`;
    showField(byId("decay-field"), options.decay !== undefined);
  }

  private showColumns(): void {
    showField(byId("ascent-columns"), this.which.value === "own");
  }

  private async run(): Promise<void> {
    this.isCurrent = true;
    this.player.pause();
    this.showColumns();
    const own = this.which.value === "own" ? this.own : undefined;
    const names = own ? this.columns.map(({ value }) => inFormula(value)) : ["y", "x1", "x2"];
    const { method: _, ...steps } = namedValues(this.form);
    const options: FitOptions = { ...this.method.options, ...steps };
    const analysis: Analysis = { source: own ?? EXAMPLE, formula: `${names[0]} ~ ${names[1]} + ${names[2]}`, options };
    const stage = byId("stage");
    stage.inert = true;
    const run = await this.bar.run("Running", async (onProgress) => {
      if (new Set(names).size < 3) throw new Error("Choose three different columns.");
      return this.client.run("ascend", analysis, onProgress);
    });
    if (!run) return;
    stage.inert = stage.hidden = false;
    byId("ascent-notes").replaceChildren(...run.notes.map((note) => create("p", { className: "hint" }, note)));
    showCommand(byId("ascent-command"), analysis, exampleOf(analysis.source.file) !== undefined);
    this.player.load(run.frames);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches && !byId("ascent").hidden) this.player.play();
  }

  private async draw(frame: number): Promise<void> {
    try {
      const width = Math.max(LEAST_WIDTH, byId("plot-boundary").clientWidth);
      const drawn = await this.client.run("draw", { frame, width });
      if (drawn) showFrame(drawn);
    } catch (error) {
      if (error instanceof Cancelled) return;
      this.player.pause();
      this.bar.refuse((error as Error).message);
    }
  }
}

function showFrame({ point: { epoch, update, weights, loss }, plots }: Frame): void {
  // The plots are markup from fastlogit/report, which escapes the user's text.
  for (const [name, svg] of Object.entries(plots)) byId(`plot-${name}`).innerHTML = svg;
  const count = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: 1 });
  const place = `Epoch ${count(epoch)}, update ${count(update)}`;
  byId("position").setAttribute("aria-valuetext", place);
  byId("now-place").textContent = place;
  byId("now-weights").textContent = `Weights ${weights.map((weight) => weight.toFixed(3)).join(", ")}`;
  byId("now-loss").textContent = `Loss ${loss.toFixed(4)}`;
}
