import type { FitOptions } from "fastlogit";
import { inFormula, isNameable } from "../../shell/column-names.js";
import { byId, namedValues, optionsOf, showField } from "../dom.js";
import { exampleOf } from "../examples.js";
import type { Analysis, Column, Data } from "../protocol.js";
import { LevelOrder } from "./level-order.js";
import { Predictors } from "./predictors.js";

/** The most columns that the form lists. Others can still be written among the further terms. */
const MOST_COLUMNS = 1000;

/** The choice of outcome, predictors and options. A control with a name holds the option of that name. */
export class ModelForm {
  private readonly form = byId<HTMLFormElement>("model-form");
  private readonly outcome = byId<HTMLSelectElement>("outcome");
  private readonly model = byId<HTMLSelectElement>("model");
  private readonly base = byId<HTMLSelectElement>("base");
  private readonly penalty = byId<HTMLSelectElement>("penalty");
  private readonly order = new LevelOrder();
  private readonly predictors = new Predictors();
  private data: Data | undefined;

  constructor(onSubmit: (analysis: Analysis) => void, onChange: () => void) {
    const changed = (): void => {
      this.refresh();
      onChange();
    };
    this.outcome.onchange = () => this.takeOutcome();
    this.form.onchange = changed;
    this.form.onsubmit = (event) => {
      event.preventDefault();
      if (this.data) onSubmit(this.analysisOf(this.data));
    };
    for (const [id, isWanted] of Object.entries({ "use-all": true, "use-none": false })) {
      byId(id).onclick = () => {
        this.predictors.use(() => isWanted);
        changed();
      };
    }
  }

  /** Starts afresh with a file's columns, or goes away if there are none. */
  set(data: Data | undefined): void {
    this.data = data;
    this.form.hidden = !data;
    if (!data) return;
    const example = exampleOf(data.source.file);
    const all = data.columns;
    const columns = all.filter((_, place) => place < MOST_COLUMNS - 1 || place === all.length - 1);
    const names = columns.map(({ name }) => name).filter(isNameable);
    byId("unlisted").textContent =
      all.length > columns.length ? `${all.length - columns.length} more columns are not listed, and not used.` : "";
    this.outcome.replaceChildren(...optionsOf(names));
    for (const select of this.form.querySelectorAll("select[data-columns]")) {
      select.replaceChildren(new Option("None", ""), ...optionsOf(names));
    }
    this.form.reset();
    this.outcome.value = names.find((name) => name === example?.outcome) ?? names.at(-1) ?? "";
    this.predictors.set(columns, example?.predictors);
    this.takeOutcome();
    if (example?.order && this.outcome.value === example.outcome) this.order.set(example.order, true);
    if (example?.model) this.model.value = example.model;
    this.refresh();
  }

  private takeOutcome(): void {
    const column = this.data?.columns.find(({ name }) => name === this.outcome.value);
    const levels = column?.levels ?? [];
    this.model.value = column ? obviousModel(column) : "";
    this.order.set(levels, column?.isOrdered ?? false);
    this.base.replaceChildren(new Option("Default", ""), ...optionsOf(levels));
    const positive = byId<HTMLSelectElement>("positive");
    positive.replaceChildren(...optionsOf(levels));
    positive.selectedIndex = levels.length - 1;
  }

  private refresh(): void {
    const kind = this.model.value;
    for (const field of this.form.querySelectorAll<HTMLElement>("[data-models], [data-unpenalized]")) {
      const { models, unpenalized } = field.dataset;
      const fitsModel = models?.split(" ").includes(kind) ?? true;
      showField(field, fitsModel && !(unpenalized !== undefined && this.penalty.value));
    }
    this.order.setVisible(kind === "ordinal" && this.order.levels.length > 0);
    const { weights, cluster } = namedValues(this.form);
    this.predictors.refresh([this.outcome.value, weights, cluster]);
  }

  private analysisOf({ source }: Data): Analysis {
    const outcome = this.outcome.value;
    const options: FitOptions = namedValues(this.form);
    const references = this.predictors.references;
    if (!this.base.disabled && this.base.value) references.push([outcome, this.base.value]);
    if (references.length > 0) options.reference = Object.fromEntries(references);
    if (options.model === "ordinal" && this.order.levels.length > 0) options.order = [...this.order.levels];
    if (this.penalty.value) options[this.penalty.value as "l1" | "l2"] = "auto";
    // A leading plus would be doubled, and the command refuses that as a gap.
    const further = byId<HTMLInputElement>("terms").value.replace(/^\s*\+/, "");
    const terms = [...this.predictors.terms, further.trim()].filter(Boolean);
    return { source, formula: `${inFormula(outcome)} ~ ${terms.join(" + ") || "1"}`, options };
  }
}

/** Three or more whole numbers may be classes, ranks or amounts, so there the user has to choose. */
function obviousModel({ kind, levels }: Column): string {
  if (levels && levels.length <= 2) return "binary";
  return { text: "multinomial", decimal: "linear", whole: "" }[kind];
}
