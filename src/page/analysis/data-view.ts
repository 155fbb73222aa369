// The data as they were read: each column's type and missing cells, the controls that change them, and the first rows.
import { contentOf } from "../column-text.js";
import { byId, create, redraw } from "../dom.js";
import type { Column } from "../protocol.js";
import type { Choices, ColumnChoices } from "./choices.js";
import { codesOf, textOfCodes } from "./typed-values.js";

/** Shows some columns. A change of a control goes into the choices before it bubbles up to `#data`. */
export function showData(columns: readonly Column[], choices: Choices): void {
  const line = (heading: string, cellOf: (column: Column) => Node | string): HTMLElement =>
    create(
      "tr",
      {},
      create("th", { scope: "row" }, heading),
      ...columns.map((column) => create("td", {}, cellOf(column))),
    );
  const names = columns.map(({ name, label }) =>
    create("th", { scope: "col" }, create("bdi", {}, name), create("small", {}, label ?? "")),
  );
  const rows = columns[0].firstCells.map((_, row) =>
    line(`Row ${row + 1}`, ({ firstCells }) => firstCells[row] ?? create("span", { className: "blank" }, "missing")),
  );
  redraw(byId("data-table"), [
    create("thead", {}, create("tr", {}, create("th", { scope: "col" }, "Column"), ...names)),
    create(
      "tbody",
      {},
      line("Type", contentOf),
      line("Missing cells", ({ missing }) => missing.toLocaleString("en")),
      line("Read as", ({ name }) => typeControl(name, choices.of(name))),
      line("Missing codes", ({ name }) => codesControl(name, choices.of(name))),
    ),
    create("tbody", {}, ...rows),
  ]);
}

function typeControl(name: string, chosen: ColumnChoices): HTMLElement {
  const types = [new Option("As found", ""), new Option("Text", "text"), new Option("Numbers", "number")];
  const select = create("select", { ariaLabel: `Read ${name} as` }, ...types);
  select.value = chosen.type ?? "";
  select.onchange = () => {
    chosen.type = (select.value || undefined) as ColumnChoices["type"];
  };
  return select;
}

function codesControl(name: string, chosen: ColumnChoices): HTMLElement {
  const { missingCodes } = chosen;
  const input = create("input", { ariaLabel: `Missing codes of ${name}`, value: textOfCodes(missingCodes) });
  if (missingCodes?.length === 0) input.placeholder = "none";
  input.onchange = () => {
    chosen.missingCodes = codesOf(input.value);
  };
  return input;
}
