// A design as a saved model holds it, and its check.

import * as v from "valibot";
import { finite, label, wholeFrom } from "../core/schema.js";
import type { Design } from "./design.js";
import { OPERATIONS } from "./expression.js";
import { cellOptions } from "./options.js";
import { TERMS, termOf } from "./terms/registry.js";

/** Deeper than any formula can nest, and shallow enough for the stack. */
const DEEPEST_EXPRESSION = 999;

function isExpression(value: unknown, depth = 0): boolean {
  if (!Array.isArray(value)) return typeof value === "string" || Number.isFinite(value);
  const [name, ...operands] = value;
  return (
    depth < DEEPEST_EXPRESSION &&
    typeof name === "string" &&
    Object.hasOwn(OPERATIONS, name) &&
    operands.length === OPERATIONS[name as keyof typeof OPERATIONS].length &&
    operands.every((operand) => isExpression(operand, depth + 1))
  );
}

const named = v.object({ name: v.string(), value: v.custom(isExpression, "an expression") });

/** A variable has the key of at most one kind of term, and what that kind saves. */
const variable = v.lazy((given) => {
  const kinds = TERMS.filter(({ key }) => Object(given)[key as string] !== undefined);
  if (kinds.length > 1) return v.never("a variable of one kind");
  return kinds.length === 0
    ? named
    : v.pipe(
        v.custom((value) => v.is(named, value), "a name and a value"),
        kinds[0].schema,
      );
});

const columnRecord = v.object({
  name: v.string(),
  unit: v.optional(v.string()),
  span: v.optional(v.strictTuple([finite, finite])),
  decimal: v.optional(v.picklist([".", ","])),
  dateOrder: v.optional(v.picklist(["dmy", "mdy", "ymd"])),
  valueLabels: v.optional(v.array(v.object({ code: v.union([finite, v.string()]), label: v.string() }))),
  missingValues: v.optional(v.array(label)),
  lookalikes: v.optional(v.array(v.string())),
  isBlank: v.optional(v.literal(true)),
});

const component = v.strictTuple([wholeFrom(0), wholeFrom(-1)]);

function hasValidComponents({ variables, terms }: Design): boolean {
  return terms
    .flat()
    .every(([index, omitted]) => index < variables.length && omitted < (variables[index].levels?.length ?? 0));
}

/** The schema of a design. */
export const designSchema = v.pipe(
  v.object({
    variables: v.array(variable),
    terms: v.array(v.pipe(v.array(component), v.nonEmpty())),
    offsets: v.array(named),
    outcome: v.object({ ...named.entries, similarLevels: v.optional(cellOptions.similarLevels.schema) }),
    columns: v.optional(v.array(columnRecord)),
  }),
  v.check((design) => hasValidComponents(design as Design), "terms of its own variables and levels"),
);

/** What a saved model holds of a design. It may share parts with it. */
export function savedDesign(design: Design): Design {
  return { ...design, variables: design.variables.map((variable) => termOf(variable).save?.(variable) ?? variable) };
}

/** Whether a reader of formats 1 and 2 would score a design's rows otherwise. */
export function isNewFormat({ variables, columns = [] }: Design, fillsZeros: boolean): boolean {
  return (
    variables.some((variable) => termOf(variable).isNewFormat?.(variable, fillsZeros)) ||
    columns.some(({ missingValues }) => missingValues?.length)
  );
}
