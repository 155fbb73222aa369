// Turns the text after a flag into the value that the option's schema asks for.
import { type GenericSchema, is } from "valibot";

/** The parts of a Valibot schema that tell its shape. */
export interface Shape extends GenericSchema {
  options?: readonly (Shape | string)[];
  literal?: string;
  wrapped?: Shape;
  item?: Shape;
  value?: Shape;
  entries?: Record<string, Shape>;
}

/** The value that a flag's text stands for. Text that fits no form comes back as it is, for the schema to refuse. */
export function parseValue(shape: Shape, text: string): unknown {
  const json = parseJson(text);
  return json !== undefined && is(shape, json) ? json : convert(shape, text);
}

/** What stands for the value in the help, such as `number|auto`. */
export function placeholder(shape: Shape): string {
  if (shape.wrapped) return placeholder(shape.wrapped);
  if (shape.options) {
    const forms = shape.options.map((option) => (typeof option === "string" ? option : placeholder(option)));
    return forms[0] === "text" && shape.options.length > 2 ? "text" : forms.filter(Boolean).join("|");
  }
  if (shape.item) return "list";
  if (shape.value?.value) return "name:code=label";
  if (shape.value || shape.entries) return "name=value";
  return shape.literal ?? { string: "text", number: "number" }[shape.type] ?? "";
}

function parseJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    // A level such as [0,10) begins like JSON.
    return undefined;
  }
}

function convert(shape: Shape, text: string): unknown {
  const { wrapped, item, value, entries } = shape;
  if (wrapped) return convert(wrapped, text);
  if (shape.type === "number") return isNumeral(text) ? Number(text) : text;
  if (shape.type === "union") {
    const values = (shape.options as Shape[]).map((option) => convert(option, text));
    return values.find((candidate) => is(shape, candidate)) ?? text;
  }
  if (item) return splitList(text).map((part) => convert(item, part.trim()));
  if (!(value || entries) || !text.includes("=") || parseJson(text)) return parseJson(text) ?? text;
  if (value?.value) return nestedPairs(text);
  return Object.fromEntries(
    splitPairs(text).map(([name, part]) => {
      const inner = value ?? (entries && Object.hasOwn(entries, name) ? entries[name] : undefined);
      return [name, inner ? convert(inner, part) : part];
    }),
  );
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

/** Whether a text is a decimal number. */
export function isNumeral(text: string): boolean {
  return /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i.test(text.trim());
}
