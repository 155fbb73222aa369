import type { Diagnostic, Fix } from "fastlogit";
import { isNameable } from "../../shell/column-names.js";
import { Cancelled, Client } from "../client.js";
import { showCommand } from "../command-box.js";
import { setControl } from "../controls.js";
import { byId, create, namedValues, optionsOf, showField } from "../dom.js";
import { exampleOf, POINTS } from "../examples.js";
import { type Fixer, noticeOf } from "../notice.js";
import type { Cleaning, Data, Source } from "../protocol.js";
import { TaskBar } from "../task-bar.js";
import type { AscentRequest, AscentResult, Frame } from "../worker/ascent.js";
import { METHODS } from "./methods.js";
import { Player } from "./player.js";

const EXAMPLE: Source = { id: 0, file: POINTS, reading: {} };
/** In less room than this, a picture is drawn at this width and scaled down. */
const LEAST_WIDTH = 320;
/** The options that the user sets by number. */
const STEPS = ["rate", "decay", "epochs"] as const;

/** The second view: gradient ascent on two predictors, update by update. */
export class AscentView {
  private readonly form = byId<HTMLFormElement>("ascent-form");
  private readonly which = byId<HTMLSelectElement>("ascent-data");
  private readonly columns = ["ascent-outcome", "ascent-across", "ascent-up"].map((id) => byId<HTMLSelectElement>(id));
  private readonly client = new Client();
  private readonly bar = new TaskBar(byId("ascent-task"), this.client, byId("run"));
  private readonly player = new Player((frame) => this.draw(frame));
  private readonly fixer: Fixer = {
    root: this.form,
    canApply: (fix) => "set" in fix && Object.keys(fix.set).every((name) => this.form.elements.namedItem(name)),
    apply: (fix) => this.applyFix(fix),
  };
  private userData: Data | undefined;
  private isCurrent = false;
  /** Whether the form's rate was chosen, or typed, for the present method and columns. */
  private hasRate = false;
  private bestLoss: number | undefined;

  constructor() {
    byId("methods").onchange = () => this.takeMethod();
    this.form.oninput = ({ target }) => {
      const { name } = target as HTMLInputElement;
      if (name !== "epochs") this.hasRate = name === "rate" || name === "decay";
    };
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
  offer(data: Data): void {
    const { source, columns } = data;
    const usable = columns.filter(({ name, diagnostic }) => isNameable(name) && !diagnostic);
    const outcomes = usable.filter(({ levels }) => levels?.length === 2).map(({ name }) => name);
    const numbers = usable
      .filter(({ name, kind }) => kind !== "text" && name !== outcomes.at(-1))
      .map(({ name }) => name);
    if (this.which.value === "own") this.isCurrent = this.hasRate = false;
    this.userData = outcomes.length > 0 && numbers.length > 1 && source.file !== POINTS ? data : undefined;
    this.which.length = 1;
    if (this.userData) this.which.append(new Option(source.file.name, "own"));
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

  private get methodName(): string {
    return (byId("methods").querySelector(":checked") as HTMLInputElement).value;
  }

  private takeMethod(): void {
    const { account, options } = METHODS[this.methodName];
    byId("method-account").textContent = account;
    for (const name of STEPS) setControl(this.form, name, options[name]);
    showField(byId("decay-field"), options.decay !== undefined);
  }

  private showColumns(): void {
    showField(byId("ascent-columns"), this.which.value === "own");
  }

  private request(): AscentRequest {
    const userData = this.which.value === "own" ? this.userData : undefined;
    const columns = userData ? this.columns.map(({ value }) => value) : ["y", "x1", "x2"];
    const { method, standardize, epochs, ...rates } = namedValues(this.form);
    return {
      source: userData?.source ?? EXAMPLE,
      columns,
      cleaning: userData ? cleaningOf(userData.cleaning, columns) : {},
      method: this.methodName,
      // Weights of 1 could be ever so far from those that suit the user's units.
      steps: { epochs: Number(epochs), ...(this.hasRate && rates), ...(userData && { init: 0 }) },
      standardize: Boolean(standardize),
    };
  }

  private async run(): Promise<void> {
    this.isCurrent = true;
    this.player.pause();
    this.showColumns();
    const request = this.request();
    const stage = byId("stage");
    stage.inert = true;
    const run = await this.bar.run("Running", async (onProgress) => {
      if (new Set(request.columns).size < 3) throw new Error("Choose three different columns.");
      return this.client.run("ascend", request, onProgress);
    });
    if (!run) return;
    const { analysis } = run;
    if (!this.hasRate)
      for (const name of ["rate", "decay"] as const) setControl(this.form, name, analysis.options[name]);
    this.hasRate = true;
    this.bestLoss = run.bestLoss;
    stage.inert = stage.hidden = false;
    this.showVerdict(run);
    showCommand(byId("ascent-command"), analysis, exampleOf(request.source.file) !== undefined);
    this.player.load(run.frames);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches && !byId("ascent").hidden) this.player.play();
  }

  /** Says how the run ends, with a button for each remedy. */
  private showVerdict({ isConverged, warnings }: AscentResult): void {
    const notes = warnings.map((warning) => noticeOf(inViewTerms(warning), "warning", this.fixer));
    if (isConverged)
      notes.unshift(
        create("p", { className: "reached" }, "The run reaches the maximum: it ends within 0.1% of the best loss."),
      );
    byId("ascent-notes").replaceChildren(...notes);
  }

  private async applyFix(fix: Fix): Promise<void> {
    if (!("set" in fix)) return;
    for (const [name, value] of Object.entries(fix.set)) setControl(this.form, name, value);
    if (fix.set.standardize) this.hasRate = false;
    await this.run();
    // The button that had the focus is gone.
    byId("play").focus({ preventScroll: true });
  }

  private async draw(frame: number): Promise<void> {
    try {
      const width = Math.max(LEAST_WIDTH, byId("plot-boundary").clientWidth);
      const drawn = await this.client.run("draw", { frame, width });
      if (drawn) showFrame(drawn, this.bestLoss);
    } catch (error) {
      if (error instanceof Cancelled) return;
      this.player.pause();
      this.bar.refuse((error as Error).message);
    }
  }
}

/** The codes for missing values in some columns alone, so that the command names no other column. */
function cleaningOf({ missingValues, ...rest }: Cleaning, columns: string[]): Cleaning {
  if (!missingValues) return rest;
  if (Array.isArray(missingValues)) return { ...rest, missingValues };
  const codes = Object.entries(missingValues).filter(([name]) => columns.includes(name));
  return codes.length > 0 ? { ...rest, missingValues: Object.fromEntries(codes) } : rest;
}

/** The library standardises the columns where it is given no rate. Here they have a control, and the rate stays in view. */
function inViewTerms({ problem, remedies }: Diagnostic): Diagnostic {
  const standardize = { advice: ["standardise the columns"], fix: { set: { standardize: true } } };
  const omitsRate = (fix: Fix): boolean => "omit" in fix && fix.omit.includes("rate") && !fix.omit.includes("solver");
  return {
    problem,
    remedies: remedies.flatMap((remedy) => (!remedy.fix ? [] : omitsRate(remedy.fix) ? standardize : remedy)),
  };
}

function showFrame({ point: { epoch, update, weights, loss }, plots }: Frame, bestLoss: number | undefined): void {
  // The plots are markup from fastlogit/report, which escapes the user's text.
  for (const [name, svg] of Object.entries(plots)) byId(`plot-${name}`).innerHTML = svg;
  const count = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: 1 });
  const position = `Epoch ${count(epoch)}, update ${count(update)}`;
  byId("position").setAttribute("aria-valuetext", position);
  byId("now-place").textContent = position;
  byId("now-weights").textContent = `Weights ${weights.map((weight) => weightText(weight)).join(", ")}`;
  byId("now-loss").textContent =
    `Loss ${loss.toFixed(4)}${bestLoss === undefined ? "" : ` (best ${bestLoss.toFixed(4)})`}`;
}

/** The weight of a column in large units would show as 0.000. */
function weightText(weight: number): string {
  return weight !== 0 && Math.abs(weight) < 0.01 ? weight.toPrecision(2) : weight.toFixed(3);
}
