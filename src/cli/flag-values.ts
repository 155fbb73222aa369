// Turns the text after a flag into the value that the option's schema asks for.
import * as v from "valibot";
import { isNumeral } from "../design/level-spelling.js";

/** What a flag's text can stand for. */
export type Form =
  | { kind: "number" | "text" | "boolean" | "other" }
  | { kind: "choice"; choices: readonly string[] }
  | { kind: "union"; alternatives: readonly v.GenericSchema[] }
  | { kind: "list"; item: v.GenericSchema }
  /** Any keys with like values, or else named fields. */
  | { kind: "record"; item?: v.GenericSchema; fields?: Record<string, v.GenericSchema> };

/** The members of valibot's schemas that say what they are made of. */
interface SchemaParts extends v.GenericSchema {
  pipe?: readonly (SchemaParts | { kind: "validation" | "metadata" | "transformation" })[];
  options: readonly never[];
  wrapped: v.GenericSchema;
  item: v.GenericSchema;
  value: v.GenericSchema;
  entries: Record<string, v.GenericSchema>;
}

/** The form of a schema, which in a pipe is that of its last. */
export function formOf(schema: v.GenericSchema): Form {
  const parts = schema as SchemaParts;
  const last = parts.pipe?.findLast((item) => item.kind === "schema");
  if (last) return formOf(last);
  switch (parts.type) {
    case "number":
    case "boolean":
      return { kind: parts.type };
    case "string":
      return { kind: "text" };
    case "picklist":
      return { kind: "choice", choices: parts.options };
    case "union":
      return { kind: "union", alternatives: parts.options };
    case "optional":
      return formOf(parts.wrapped);
    case "array":
      return { kind: "list", item: parts.item };
    case "record":
      return { kind: "record", item: parts.value };
    case "strict_object":
      return { kind: "record", fields: parts.entries };
    default:
      return { kind: "other" };
  }
}

/** The value that a flag's text stands for. Text that fits no form comes back as it is, for the schema to refuse. */
export function parseValue(schema: v.GenericSchema, text: string): unknown {
  const json = parseJson(text);
  return json !== undefined && v.is(schema, json) ? json : convert(schema, text);
}

/** What stands for the value in the help, such as `number|auto`. Empty where text cannot express one. */
export function placeholder(schema: v.GenericSchema): string {
  const form = formOf(schema);
  switch (form.kind) {
    case "choice":
      return form.choices.join("|");
    case "union": {
      const forms = form.alternatives.map(placeholder);
      return forms[0] === "text" && forms.length > 2 ? "text" : forms.filter(Boolean).join("|");
    }
    case "record":
      return form.item && formOf(form.item).kind === "record" ? "name:code=label" : "name=value";
    case "boolean":
    case "other":
      return "";
    default:
      return form.kind;
  }
}

function parseJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    // A level such as [0,10) begins like JSON.
    return undefined;
  }
}

function convert(schema: v.GenericSchema, text: string): unknown {
  const form = formOf(schema);
  if (form.kind === "number") return isNumeral(text) ? Number(text) : text;
  if (form.kind === "union") {
    return form.alternatives.map((other) => convert(other, text)).find((value) => v.is(schema, value)) ?? text;
  }
  if (form.kind === "list")
    return text.trim() === "" ? [] : splitList(text).map((part) => convert(form.item, part.trim()));
  if (form.kind !== "record" || !text.includes("=") || parseJson(text)) return parseJson(text) ?? text;
  const { item, fields = {} } = form;
  if (item && formOf(item).kind === "record") return nestedPairs(text);
  const convertPair = ([name, part]: [string, string]): [string, unknown] => {
    const partSchema = Object.hasOwn(fields, name) ? fields[name] : item;
    return [name, partSchema ? convert(partSchema, part) : part];
  };
  return Object.fromEntries(splitPairs(text).map(convertPair));
}

/** Splits at commas, full-width ones too if there are no others. */
function splitList(text: string): string[] {
  return text.split(text.includes(",") ? "," : "，");
}

/** Reads `a=1,b=2,3` as a = `1` and b = `2,3`: a part without a name continues the value before it. */
function splitPairs(text: string): [string, string][] {
  return text.split(/,(?=[^,]*=)/).map((pair) => {
    const [name, ...rest] = pair.split("=");
    return [name.trim(), rest.join("=").trim()];
  });
}

/** Reads `sex:1=male,2=female,arm:0=placebo`: a code without a column belongs to the column before it. */
function nestedPairs(text: string): unknown {
  const columns = new Map<string, [string, string][]>();
  let column: string | undefined;
  for (const [key, label] of splitPairs(text)) {
    const colon = key.indexOf(":");
    if (colon >= 0) column = key.slice(0, colon);
    if (column === undefined) return text;
    columns.set(column, [...(columns.get(column) ?? []), [key.slice(colon + 1), label]]);
  }
  return Object.fromEntries([...columns].map(([name, pairs]) => [name, Object.fromEntries(pairs)]));
}
