// A design as a saved model holds it, and its check.

import * as v from "valibot";
import { finite, label, wholeFrom } from "../core/schema.js";
import { limitsOf } from "./bands.js";
import type { Design } from "./design.js";
import { isBands, type Named, OPERATIONS, usesIn } from "./expression.js";
import { cellOptions } from "./options.js";
import { TERMS, termOf } from "./terms/registry.js";

/** Deeper than any formula can nest, and shallow enough for the stack. */
const DEEPEST_EXPRESSION = 999;

const cellTest = v.union([
  v.strictObject({ column: v.string(), isMissing: v.literal(true) }),
  v.strictObject({
    column: v.string(),
    isIn: v.union([v.pipe(v.array(v.string()), v.nonEmpty()), v.pipe(v.array(finite), v.nonEmpty())]),
  }),
]);

const join = v.strictObject({ joins: v.pipe(v.array(v.string()), v.nonEmpty()) });

const bands = v.pipe(
  v.strictObject({
    of: v.unknown(),
    breaks: v.pipe(v.array(v.nullable(finite)), v.minLength(2)),
    labels: v.array(v.string()),
    isLeftClosed: v.optional(v.literal(true)),
    holdsEnd: v.optional(v.literal(true)),
  }),
  v.check(({ breaks, labels }) => {
    const limits = limitsOf(breaks);
    return labels.length === limits.length - 1 && limits.every((limit, k) => k === 0 || limit > limits[k - 1]);
  }),
);

function isExpression(value: unknown, depth = 0): boolean {
  if (typeof value !== "object") return typeof value === "string" || Number.isFinite(value);
  if (!Array.isArray(value))
    return (
      v.is(cellTest, value) || (depth === 0 && (v.is(join, value) || (v.is(bands, value) && isExpression(value.of, 1))))
    );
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
  holdsLists: v.optional(v.literal(true)),
  fill: v.optional(v.nullable(finite)),
  lookalikes: v.optional(v.array(v.string())),
  isBlank: v.optional(v.literal(true)),
});

const component = v.strictTuple([wholeFrom(0), wholeFrom(-1)]);

const grouping = v.object({
  kind: v.picklist(["sets", "random"]),
  printed: v.string(),
  columns: v.pipe(v.array(v.string()), v.nonEmpty()),
});

const random = v.pipe(
  v.object({
    name: v.string(),
    value: v.string(),
    levels: v.array(label),
    modes: v.array(finite),
    isDate: v.optional(v.literal(true)),
    similarLevels: v.optional(cellOptions.similarLevels.schema),
  }),
  v.check(({ levels, modes }) => levels.length === modes.length, "a mode for each group"),
);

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
    outcome: v.pipe(
      v.object({
        ...named.entries,
        similarLevels: v.optional(cellOptions.similarLevels.schema),
        isTrials: v.optional(v.literal(true)),
      }),
      v.check(({ isTrials, value }) => !isTrials || (Array.isArray(value) && value[0] === "+"), "two counts"),
    ),
    grouping: v.optional(grouping),
    random: v.optional(random),
    columns: v.optional(v.array(columnRecord)),
    subset: v.optional(v.string()),
  }),
  v.check((design) => hasValidComponents(design as Design), "terms of its own variables and levels"),
);

/** What a saved model holds of a design. It may share parts with it. */
export function savedDesign(design: Design): Design {
  return { ...design, variables: design.variables.map((variable) => termOf(variable).save?.(variable) ?? variable) };
}

/** Whether a reader of formats 1 and 2 would score a design's rows otherwise. */
export function isNewFormat(
  { variables, offsets, outcome, columns = [], grouping }: Design,
  fillsZeros: boolean,
): boolean {
  const isArithmetic = ({ value }: Named): boolean =>
    !isBands(value) && usesIn(value).every((use) => typeof use === "string");
  return (
    !!(outcome.isTrials || grouping) ||
    ![outcome, ...variables, ...offsets].every(isArithmetic) ||
    variables.some((variable) => termOf(variable).isNewFormat?.(variable, fillsZeros)) ||
    columns.some(({ missingValues, fill }) => missingValues?.length || fill !== undefined)
  );
}
