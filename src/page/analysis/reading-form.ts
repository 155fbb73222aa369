import type { Diagnostic } from "fastlogit";
import type { ReadOptions } from "fastlogit/io";
import { exposeHiddenChoices, setControl } from "../controls.js";
import { button, byId, namedValues } from "../dom.js";
import type { Cleaning } from "../protocol.js";
import { optionsIn } from "../vocabulary.js";
import type { Choices } from "./choices.js";
import { codesOf, textOfCodes } from "./typed-values.js";

/** How a file is read, and what its cells mean. The view of the data has the controls for single columns. */
export class ReadingForm {
  private readonly details = byId<HTMLDetailsElement>("reading");
  private readonly form = byId<HTMLFormElement>("reading-form");

  constructor(
    private readonly choices: Choices,
    private readonly onChange: () => void,
  ) {
    this.form.onchange = onChange;
    this.form.onsubmit = (event) => event.preventDefault();
  }

  /** The options of `readTable`, for a file with some columns. Those that are `coded` are read as numbers. */
  reading(names: readonly string[], coded: readonly string[] = []): ReadOptions {
    const { missingValues, similarLevels, ...options } = namedValues(this.form);
    const types = [...this.choices.collect("type", names), ...coded.map((name) => [name, "number"])];
    return { ...options, ...(types.length > 0 && { types: Object.fromEntries(types) }) };
  }

  /** The options that say what the cells of some columns mean. The codes for all columns spare those that are `exempt`. */
  cleaning(names: readonly string[], exempt: readonly unknown[] = []): Cleaning {
    const { missingValues = "", similarLevels } = namedValues(this.form);
    const common = codesOf(String(missingValues));
    const columnCodes = new Map(this.choices.collect("missingCodes", names));
    // The option is one list or a list for each column, so beside a column's own codes the common ones are repeated.
    const byColumn = names.flatMap((name) => {
      const codes = columnCodes.get(name);
      if (codes?.length === 0 || exempt.includes(name)) return codes ? [[name, codes]] : [];
      return codes || common ? [[name, [...new Set([...(common ?? []), ...(codes ?? [])])]]] : [];
    });
    return {
      missingValues: columnCodes.size > 0 ? Object.fromEntries(byColumn) : common,
      similarLevels: similarLevels as Cleaning["similarLevels"],
    };
  }

  /** Gives options their values, and has the file read again if any is this form's. */
  setOptions(options: [name: string, value: unknown][]): void {
    if (options.filter(([option, value]) => this.setOption(option, value)).length > 0) this.onChange();
  }

  /** Gives an option a value, or with none its default. Says whether it is an option of reading. */
  private setOption(option: string, value: unknown): boolean {
    if (Array.isArray(value)) return setControl(this.form, option, textOfCodes(value));
    if (typeof value !== "object" || !["types", "missingValues"].includes(option))
      return setControl(this.form, option, value);
    for (const [name, columnValue] of Object.entries(value as object)) {
      const chosen = this.choices.of(name);
      if (option === "types") chosen.type = columnValue;
      else
        chosen.missingCodes =
          columnValue.length > 0 ? [...new Set([...(chosen.missingCodes ?? []), ...columnValue.map(String)])] : [];
    }
    return true;
  }

  /** Forgets what was set for another file. */
  reset(): void {
    this.form.reset();
    this.details.hidden = this.details.open = false;
    byId("sheets").replaceChildren();
  }

  /** Marks the fields that a read's diagnostics mention, and opens the form if there are any. A fix has its own button. */
  point(diagnostics: readonly Diagnostic[]): void {
    const phrases = diagnostics.flatMap(({ problem, remedies }) => [
      problem,
      ...remedies.map(({ advice, fix }) => (fix ? [] : advice)),
    ]);
    const named = phrases.flatMap(optionsIn);
    for (const field of this.form.querySelectorAll<HTMLInputElement>("[name]")) {
      const isNamed = named.includes(field.name);
      field.closest("label")?.classList.toggle("named", isNamed);
      if (isNamed) this.details.open = true;
    }
    exposeHiddenChoices(this.form);
  }

  /** Shows a button for each sheet of a workbook. They stay until another file is opened. */
  offerSheets(names: readonly string[]): void {
    const choose = (name: string): void => this.setOptions([["sheet", name]]);
    byId("sheets").replaceChildren(...names.map((name) => button(`Sheet ${name}`, () => choose(name))));
  }
}
