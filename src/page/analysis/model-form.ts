import { isNameable } from "../../shell/column-names.js";
import { columnOptions } from "../column-text.js";
import { exposeHiddenChoices, setControl } from "../controls.js";
import { absorbSecondClick, byId, namedValues, selectFirstOf, showField } from "../dom.js";
import type { Example } from "../examples.js";
import type { Column, Data } from "../protocol.js";
import type { Choices, Role } from "./choices.js";
import { OutcomeFields } from "./outcome-fields.js";
import { Predictors } from "./predictors.js";
import { isInformative } from "./roles.js";
import type { FormContent } from "./specification.js";
import { confidenceOf } from "./typed-values.js";

/** The choice of outcome, predictors and options. */
export class ModelForm {
  private readonly form = byId<HTMLFormElement>("model-form");
  private readonly outcome = byId<HTMLSelectElement>("outcome");
  /** The lists that give a column a job other than a predictor's: the outcome, the weights and so on. */
  private readonly jobs = [...this.form.querySelectorAll<HTMLSelectElement>("select[data-columns]")];
  /** The column that the user gave each job. It is remembered while a misread file lacks it. */
  private readonly holders = new Map<HTMLSelectElement, string>();
  private readonly outcomeFields: OutcomeFields;
  private readonly predictors: Predictors;
  private columns: Column[] = [];

  constructor(
    private readonly choices: Choices,
    onSubmit: () => void,
    onChange: () => void,
  ) {
    this.outcomeFields = new OutcomeFields(choices);
    this.predictors = new Predictors(choices);
    const changed = (): void => {
      this.holders.set(this.outcome, this.outcome.value);
      this.refresh();
      onChange();
    };
    for (const select of this.jobs) select.onchange = () => this.holders.set(select, select.value);
    this.form.onchange = changed;
    this.form.onsubmit = (event) => {
      event.preventDefault();
      onSubmit();
    };
    absorbSecondClick(byId("fit"));
    const setRoles = (roleAfter: (role: Role | undefined) => Role | undefined): void => {
      for (const { name } of this.columns) choices.of(name).role = roleAfter(choices.of(name).role);
      changed();
    };
    // A column without a chosen role gets the obvious one.
    byId("use-all").onclick = () => setRoles((role) => role || undefined);
    byId("use-none").onclick = () => setRoles(() => "");
  }

  hide(): void {
    this.form.hidden = true;
  }

  /** Whether the model that the user has begun can be meant for some columns. */
  suits(columns: readonly Column[]): boolean {
    return columns.some(({ name }) => name === this.holders.get(this.outcome));
  }

  /** Forgets what belongs to no single column, and takes an example's choices. */
  reset(columns: readonly Column[], { outcome, predictors, model, order }: Partial<Example> = {}): void {
    this.form.reset();
    this.holders.clear();
    if (!outcome) return;
    this.holders.set(this.outcome, outcome);
    Object.assign(this.choices.of(outcome), { model, order, isOrderAgreed: order !== undefined });
    for (const { name } of columns) if (predictors?.includes(name) === false) this.choices.of(name).role = "";
  }

  /** Offers a file's columns, with the choices that the user has made for them. */
  show(columns: Column[], { weights }: Data): void {
    const nameable = columns.filter(({ name }) => isNameable(name));
    const lastUsable = nameable.findLast((column) => isInformative(column) && column.name !== weights);
    const defaults: Record<string, string | undefined> = { outcome: lastUsable?.name, weights };
    this.columns = columns;
    for (const select of this.jobs) {
      const none = select === this.outcome ? [] : [new Option(select.required ? "Choose…" : "None", "")];
      const offered = select.dataset.columns === "numbers" ? nameable.filter(({ kind }) => kind !== "text") : nameable;
      select.replaceChildren(...none, ...columnOptions(offered));
      selectFirstOf(select, this.holders.get(select), defaults[select.name || select.id]);
    }
    this.predictors.set(columns);
    this.form.hidden = false;
    this.refresh();
  }

  /** Gives an option a value, or with none its default. Says whether the form has a control for it. */
  setOption(option: string, value: unknown): boolean {
    const isPenalty = option === "l1" || option === "l2";
    const [name, setting] = isPenalty ? ["penalty", value && option] : [option, value];
    if (!setControl(this.form, name, setting)) return false;
    this.form.querySelector(`[name="${name}"]`)?.dispatchEvent(new Event("change", { bubbles: true }));
    return true;
  }

  /** A column's role, or nothing if it is no predictor. */
  roleOf(name: string): Role | undefined {
    return this.predictors.used.find(({ column }) => column.name === name)?.role;
  }

  setRole(name: string, role: Role): void {
    this.choices.of(name).role = role;
    this.form.dispatchEvent(new Event("change"));
  }

  /** What the form holds. If a field is invalid, the user is shown that instead. */
  content(): FormContent | undefined {
    const outcome = this.outcomeColumn;
    if (this.form.hidden || !this.form.reportValidity() || !outcome) return undefined;
    const { baseLevel: base, levelOrder: order } = this.outcomeFields;
    const fields = namedValues(this.form) as unknown as FormContent["fields"];
    return { outcome, base, order, predictors: this.predictors.used, fields };
  }

  private get outcomeColumn(): Column | undefined {
    return this.columns.find(({ name }) => name === this.outcome.value);
  }

  /** Shows the fields that go with the choices so far. */
  private refresh(): void {
    const isSpss = byId<HTMLSelectElement>("style").value === "spss";
    const isPenalized = byId<HTMLSelectElement>("penalty").value !== "";
    const outcome = this.outcomeColumn;
    if (outcome) this.outcomeFields.show(outcome, isSpss);
    for (const field of this.form.querySelectorAll<HTMLElement>("[data-models], [data-unpenalized]")) {
      const { models, unpenalized } = field.dataset;
      const suitsModel = models?.split(" ").includes(this.outcomeFields.kind) ?? true;
      showField(field, suitsModel && !(unpenalized !== undefined && isPenalized));
    }
    showField(byId("weight-kind"), byId<HTMLSelectElement>("weights").value !== "");
    const taken = this.jobs.filter(({ disabled }) => !disabled).map(({ value }) => value);
    this.predictors.refresh(taken, isSpss);
    for (const select of this.jobs) {
      const isOutcomeToo = select !== this.outcome && select.value === this.outcome.value;
      select.setCustomValidity(isOutcomeToo ? "This column is the outcome. Choose another." : "");
    }
    const confidence = byId<HTMLInputElement>("confidence");
    const isLevel = confidence.value === "" || confidenceOf(confidence.value) > 0;
    confidence.setCustomValidity(isLevel ? "" : "Type a level from 50 to below 100, such as 95.");
    exposeHiddenChoices(this.form);
  }
}
