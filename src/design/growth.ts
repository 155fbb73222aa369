// A design that is learnt batch by batch, as a learner's is. It reads cells by the same rules as a fit's.

import { nameFinder } from "../core/column-names.js";
import type { TableInput } from "../core/table.js";
import { option, phrase, quote } from "../core/wording.js";
import { labelsOf } from "./case-labels.js";
import { type Cases, selectCases } from "./cases.js";
import { recordColumns } from "./column-records.js";
import { openTable } from "./columns.js";
import type { Design, TermComponent } from "./design.js";
import { columnsOf } from "./expression.js";
import { bindFormula, tableNamesOf } from "./formula/binding.js";
import { refuseFormula } from "./formula/parser.js";
import type { DesignOptions } from "./options.js";
import { checkColumns } from "./table-names.js";
import { termOf } from "./terms/registry.js";
import { trainerFor, trainerOf } from "./trainers/registry.js";
import type { Extension, VariableSpec } from "./trainers/trainer.js";

/** A design that has not learnt a row yet. */
export interface StartedDesign {
  design: Design;
  intercept: boolean;
  /** What the formula asks of each variable, from which one that has been blank so far can start again. */
  specs: VariableSpec[];
}

/** The design that a formula starts with: no levels and no words yet. Every level gets a column, as any may come first. */
export function startDesign(formula: string, data: TableInput, given: DesignOptions): StartedDesign {
  const tableNames = tableNamesOf(data);
  const bound = bindFormula(formula, data, given, { ...tableNames, isPartial: true });
  const { outcome, variables, terms, offsets, intercept, options, names } = bound;
  if (bound.grouping) {
    refuseFormula(`A learner cannot fit ${quote(bound.grouping.printed)}, which needs all rows of a group at once.`, {
      advice: ["call fit"],
      fix: { call: "fit" },
    });
  }
  if (outcome.isTrials) {
    refuseFormula(
      "A learner does not take cbind(events, others).",
      phrase`give the events and the others a row each, with their counts in ${option("weights")}`,
      { advice: ["call fit"], fix: { call: "fit" } },
    );
  }
  const predictors = columnsOf([...variables, ...offsets]);
  // Row objects may bring a predictor's key later, but the first must have the outcome, the weights and some predictor.
  const isPartial = !!openTable(data, { names: bound.mentioned }).rowObjects && predictors.some(nameFinder(names));
  if (isPartial) {
    checkColumns(columnsOf([outcome]), names, "The formula");
    checkColumns([options.weights], names, phrase`Option ${option("weights")}`);
  } else bindFormula(formula, data, given, tableNames);
  const cases = selectCases(data, outcome, [...variables, ...offsets], options);
  const type = typeof labelsOf(outcome, cases)[0] as Design["outcome"]["type"];
  const design = {
    variables: variables.map((spec) => trainerFor(spec, cases, options).start(spec, cases, options)),
    terms: terms.map((term) => term.map((index): TermComponent => [index, -1])),
    offsets: offsets.map(({ name, value }) => ({ name, value })),
    outcome: { name: outcome.name, value: outcome.value, type },
    columns: recordColumns(cases, names),
  };
  return { design, intercept, specs: variables };
}

/** What a batch has added to a design. */
export interface DesignExtension {
  /** For each variable. Left out for one that never grows, whose data `read` gives. */
  extensions: (Extension | undefined)[];
  /** Takes all the additions out again. */
  undo(): void;
}

/** Adds a batch's new levels and words to a design, and what it shows of the columns. A refusal adds nothing. */
export function extendDesign(design: Design, cases: Cases): DesignExtension {
  const { columns } = design;
  const extensions: (Extension | undefined)[] = [];
  const undo = (): void => {
    for (const extension of extensions) extension?.undo?.();
    if (columns) design.columns = columns;
  };
  try {
    for (const variable of design.variables) extensions.push(trainerOf(termOf(variable)).extend?.(variable, cases));
  } catch (error) {
    undo();
    throw error;
  }
  if (columns?.some(({ span, isBlank }) => span || isBlank)) design.columns = recordColumns(cases);
  return { extensions, undo };
}
